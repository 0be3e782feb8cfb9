#pragma once

#include <cstdint>

#include "base/platform/processor.h"

namespace rl::ops::quantized {

/// The floats in a vector of PyTorch's x86 kernels on this processor, on which some of their
/// results depend. Zero if they have none.
inline int64_t pytorch_lanes() {
  return platform::processor().avx512 ? 16 : platform::processor().avx2 ? 8 : 0;
}

}  // namespace rl::ops::quantized
