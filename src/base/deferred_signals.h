#pragma once

#include <csignal>

#include "base/deadline.h"

namespace rl {

/// While it lives, a signal such as Ctrl-C that would end the process stops this thread's work
/// instead, as a time limit does. The process ends when the object is destroyed, and so after
/// whatever is cleaned up on the way.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  /// Whether one has come.
  bool operator()() const;

 private:
  sigset_t deferred_{};
  StopPoll poll_{*this};
};

}  // namespace rl
