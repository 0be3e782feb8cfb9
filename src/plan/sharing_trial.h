#pragma once

#include <chrono>

#include "base/function_ref.h"

namespace rl::plan {

/// Finds out by timing whether some work is faster on many threads or on one. For a scatter that
/// depends on its indices, and on whether the cores share a cache, neither of which a plan knows.
class SharingTrial {
 public:
  /// Calls `work(is_shared)`.
  void run(FunctionRef<void(bool)> work) {
    // Each way is timed on its second run, when its data is where that way keeps it.
    const bool tries_the_other = phase_ == 2 || phase_ == 3;
    const Clock::time_point start = Clock::now();
    work(is_shared_ != tries_the_other);
    const Clock::duration time = Clock::now() - start;
    if (phase_ == 1) usual_time_ = time;
    if (phase_ == 3 && time < usual_time_ - usual_time_ / 8) is_shared_ = !is_shared_;
    phase_ = (phase_ + 1) % kRunsBetweenTrials;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int kRunsBetweenTrials = 128;

  bool is_shared_ = true;
  int phase_ = 0;
  Clock::duration usual_time_{};
};

}  // namespace rl::plan
