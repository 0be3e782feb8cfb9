#include <ctime>

#include "base/platform/platform.h"

namespace rl::platform {

// This clock is read in a few nanoseconds.
double coarse_seconds() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace rl::platform
