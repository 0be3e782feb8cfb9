#include "base/deferred_signals.h"

#include <pthread.h>

namespace rl {

DeferredSignals::DeferredSignals() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  sigemptyset(&deferred_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    // One that the host handles, ignores or blocks is the host's affair.
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_DFL && sigismember(&blocked, number) == 0) {
      sigaddset(&deferred_, number);
    }
  }
  pthread_sigmask(SIG_BLOCK, &deferred_, nullptr);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_UNBLOCK, &deferred_, nullptr); }

bool DeferredSignals::operator()() const {
  sigset_t pending;
  sigpending(&pending);
  sigandset(&pending, &pending, &deferred_);
  return sigisemptyset(&pending) == 0;
}

}  // namespace rl
