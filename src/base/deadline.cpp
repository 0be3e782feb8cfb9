#include "base/deadline.h"

#include <ctime>

#include "base/error.h"

namespace rl {
namespace {

constinit thread_local const Deadline* nearest_deadline = nullptr;

/// The coarse clock is read in a few nanoseconds, and its tick of milliseconds is fine enough.
double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

Deadline::Deadline(double seconds) : outer_(nearest_deadline), seconds_(seconds) {
  if (seconds <= 0) return;
  end_ = now() + seconds;
  if (outer_ == nullptr || end_ < outer_->end_) nearest_deadline = this;
}

Deadline::~Deadline() { nearest_deadline = outer_; }

bool Deadline::is_set() { return nearest_deadline != nullptr; }

void Deadline::check() {
  if (nearest_deadline != nullptr && now() > nearest_deadline->end_) {
    throw LimitError(
        fmt::format("timeout: the time limit of {} s has passed", nearest_deadline->seconds_));
  }
}

}  // namespace rl
