#pragma once

namespace rl {

/// What `MKL_NUM_THREADS` or else `OMP_NUM_THREADS` asks for, as in libtorch. Without them,
/// `platform::allowed_cores`, which explains `afresh`.
int default_thread_count(bool afresh = false);

}  // namespace rl
