#include "base/cores.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "base/platform/platform.h"

namespace rl {
namespace {

constexpr int kNotRead = -1;
constinit std::atomic<int> requested_count{kNotRead};

/// A child is often given an environment of its own.
[[maybe_unused]] const bool is_read_after_forks =
    (platform::on_fork(nullptr, nullptr, [] { requested_count = kNotRead; }), true);

/// Zero if the environment asks for nothing. OpenMP's may be a list, whose first number counts.
int requested_threads() {
  for (const char* name : {"MKL_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const char* setting = std::getenv(name);
    const long count = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    if (count > 0) return static_cast<int>(std::min<long>(count, platform::online_cores()));
  }
  return 0;
}

}  // namespace

int default_thread_count(bool afresh) {
  int requested = requested_count.load(std::memory_order_relaxed);
  if (requested == kNotRead) requested_count = requested = requested_threads();
  // Workers need the masks, whatever their number is.
  const int allowed = requested == 0 || afresh ? platform::allowed_cores(afresh) : 0;
  return requested != 0 ? requested : allowed;
}

}  // namespace rl
