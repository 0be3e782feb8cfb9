#pragma once

#include <cstdint>

#include "base/deadline.h"

namespace rl {

/// Checks the deadline now and then, for a loop whose steps are too short to do so each time.
class Pacer {
 public:
  static constexpr int64_t kStepsBetweenChecks = 1 << 16;

  void count(int64_t steps = 1) {
    if ((left_ -= steps) > 0) [[likely]] {
      return;
    }
    left_ = kStepsBetweenChecks;
    Deadline::check();
  }

 private:
  int64_t left_ = kStepsBetweenChecks;
};

}  // namespace rl
