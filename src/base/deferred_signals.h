#pragma once

#include "base/deadline.h"
#include "base/platform/platform.h"

namespace rl {

/// While it lives, a signal such as Ctrl-C that would end the process stops this thread's work
/// instead, as a time limit does. The process ends when the object is destroyed, and so after
/// whatever is cleaned up on the way.
class DeferredSignals {
 public:
  DeferredSignals() = default;
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { platform::release_signals(held_); }

  /// Whether one has come.
  bool operator()() const { return platform::is_any_pending(held_); }

 private:
  const platform::Signals held_ = platform::hold_fatal_signals();
  StopPoll poll_{*this};
};

}  // namespace rl
