#include "base/deadline.h"

#include <ctime>

#include "base/error.h"

namespace rl {
namespace {

constinit thread_local const Deadline* current = nullptr;

/// The coarse clock is read in a few nanoseconds, and its tick of milliseconds is fine enough.
double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

Deadline::Deadline(double seconds) : outer_(current), seconds_(seconds) {
  if (seconds <= 0) return;
  end_ = now() + seconds;
  if (outer_ == nullptr || end_ < outer_->end_) current = this;
}

Deadline::~Deadline() { current = outer_; }

bool Deadline::is_set() { return current != nullptr; }

void Deadline::check() {
  if (current != nullptr && now() > current->end_) {
    throw LimitError(fmt::format("timeout: the time limit of {} s has passed", current->seconds_));
  }
}

}  // namespace rl
