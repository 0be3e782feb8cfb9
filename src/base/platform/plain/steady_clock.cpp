#include <chrono>

#include "base/platform/platform.h"

namespace rl::platform {

double coarse_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace rl::platform
