#pragma once

#include <cstdint>

namespace rl {

/// Limits the time of what this thread does while the object lives. Zero seconds sets no limit.
class Deadline {
 public:
  explicit Deadline(double seconds);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  static bool is_set();
  /// Throws a LimitError once the time is up. Loops that may be long call it now and then.
  static void check();

 private:
  const Deadline* outer_;
  double seconds_;
  double end_ = 0;
};

}  // namespace rl
