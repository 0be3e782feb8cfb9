#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <thread>

#include "base/platform/platform.h"

namespace rl::platform {
namespace {

constexpr int kFatalSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

Signals bit_of(int signal) { return Signals{1} << signal; }

void change_mask(int how, Signals signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : kFatalSignals) {
    if ((signals & bit_of(number)) != 0) sigaddset(&set, number);
  }
  pthread_sigmask(how, &set, nullptr);
}

void name_this_thread(const char* name) {
#ifdef __APPLE__
  pthread_setname_np(name);
#else
  pthread_setname_np(pthread_self(), name);
#endif
}

}  // namespace

bool start_worker(std::function<void()> work) {
  // The thread inherits this mask.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  bool has_started = true;
  try {
    std::thread([work = std::move(work)] {
      name_this_thread("rushlight");
      work();
    }).detach();
  } catch (const std::system_error&) {
    has_started = false;
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return has_started;
}

void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

int online_cores() { return static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L)); }

Signals hold_fatal_signals() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  Signals held = 0;
  for (const int number : kFatalSignals) {
    // One that the host handles, ignores or blocks is the host's affair.
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_DFL && sigismember(&blocked, number) == 0) held |= bit_of(number);
  }
  change_mask(SIG_BLOCK, held);
  return held;
}

bool is_any_pending(Signals held) {
  sigset_t pending;
  sigpending(&pending);
  return std::any_of(std::begin(kFatalSignals), std::end(kFatalSignals), [&](int number) {
    return (held & bit_of(number)) != 0 && sigismember(&pending, number) == 1;
  });
}

void release_signals(Signals held) { change_mask(SIG_UNBLOCK, held); }

}  // namespace rl::platform
