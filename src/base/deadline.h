#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace rl {

/// Limits the time of what this thread does while the object lives. Zero seconds sets no limit.
class Deadline {
 public:
  explicit Deadline(double seconds);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  /// Whether `check` could throw.
  static bool is_set();
  static bool has_time_limit();
  /// Throws a LimitError once the time is up, or the host has said to stop. Loops that may be long
  /// call it now and then.
  static void check();

 private:
  const Deadline* outer_;
  double seconds_;
  double end_ = 0;
};

/// While it lives, `Deadline::check` asks `should_stop` ten times a second, on this thread.
class StopPoll {
 public:
  explicit StopPoll(FunctionRef<bool()> should_stop);
  StopPoll(const StopPoll&) = delete;
  StopPoll& operator=(const StopPoll&) = delete;
  ~StopPoll();

 private:
  friend Deadline;

  StopPoll* outer_;
  FunctionRef<bool()> should_stop_;
  double next_;
  bool has_stopped_ = false;
};

}  // namespace rl
