#pragma once

#include <cstdint>
#include <string>

// How many cores this process may use, and which.
namespace rl {

/// What `MKL_NUM_THREADS` or else `OMP_NUM_THREADS` asks for, as in libtorch. Without them, the
/// cores that the affinity masks and the cgroup quotas allow. Threads that were pinned may since
/// have been let go, which is looked into now and then, or at once if `afresh`.
int default_thread_count(bool afresh = false);

/// For a worker, which has the mask of whichever thread started it. Cheap if nothing has changed.
void run_on_any_allowed_core();

/// The one that this thread is on, found without a system call.
int current_core();
/// Moves this thread to another core, if it is on that one. It may come back later.
void move_off_core(int core);

/// The tightest CPU quota of this process's cgroups and those above them, in cores. Zero if there
/// is none. `root` goes before every path.
int64_t cgroup_cores(const std::string& root = "");

}  // namespace rl
