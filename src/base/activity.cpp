#include "base/activity.h"

#include <chrono>
#include <new>
#include <thread>

#include "base/memory.h"
#include "base/platform/platform.h"

namespace rl {
namespace {

using detail::Gate;
using detail::gate;

/// A child should not find a model's state half written, so most calls are let finish.
constexpr double kForkGraceSeconds = 1;

/// Trivial, so that reaching it needs no guard.
struct ThreadRecord : Roster::Entry {
  std::atomic<Activity> activity{Activity::kOutside};
  bool was_listed = false;
  bool is_listed = false;
  bool holds_the_halt = false;
};

constinit thread_local ThreadRecord this_thread;
constinit Roster threads;
constinit Roster fork_aware;

void wait_a_moment() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }

[[gnu::noinline]] void list_this_thread() {
  struct Lease {
    Lease() {
      threads.add(this_thread);
      this_thread.was_listed = this_thread.is_listed = true;
    }
    ~Lease() {
      threads.remove(this_thread);
      this_thread.is_listed = false;
    }
  };
  thread_local const Lease lease;
}

void change_to(ThreadRecord& thread, Activity activity) {
  const Activity before = thread.activity.load(std::memory_order_relaxed);
  if (activity == before) return;
  if (activity != Activity::kRunning) {
    return thread.activity.store(activity, std::memory_order_release);
  }
  if (!thread.was_listed) [[unlikely]] {
    list_this_thread();
  }
  const Gate barred = before == Activity::kOutside ? Gate::kClosedToNewCalls : Gate::kClosed;
  // This store and load pair with those of a Halt: at least one side sees the other.
  for (thread.activity = activity; gate >= barred && !thread.holds_the_halt;
       thread.activity = activity) {
    thread.activity = before;
    while (gate >= barred) wait_a_moment();
  }
}

/// What the other threads are doing.
struct Others {
  Others() {
    threads.for_each([&](Roster::Entry& entry) {
      const Activity activity = static_cast<ThreadRecord&>(entry).activity;
      if (&entry == &this_thread) return;
      are_outside &= activity == Activity::kOutside;
      any_in_host |= activity == Activity::kInHost;
      any_running |= activity == Activity::kRunning;
    });
  }

  bool are_outside = true;
  bool any_in_host = false;
  bool any_running = false;
};

/// From before a fork until after it.
constinit thread_local Halt* halt_for_fork = nullptr;
alignas(Halt) constinit thread_local std::byte room_for_halt[sizeof(Halt)]{};

void before_fork() {
  halt_for_fork = new (room_for_halt) Halt(kForkGraceSeconds);
  for (int i = 0; i < static_cast<int>(Shared::kCount); ++i) mutex_of(Shared(i)).lock();
}

void after_fork() {
  for (int i = 0; i < static_cast<int>(Shared::kCount); ++i) mutex_of(Shared(i)).unlock();
  halt_for_fork->~Halt();
}

void in_child() {
  threads.keep_only(this_thread.is_listed ? &this_thread : nullptr);
  after_fork();
  forget_caches_of_other_threads();
  ForkAware::notify_all();
}

[[maybe_unused]] const bool registered =
    (platform::on_fork(before_fork, after_fork, in_child), true);

}  // namespace

ActivityScope::ActivityScope(Activity activity)
    : outer_(this_thread.activity.load(std::memory_order_relaxed)) {
  // A thread that is in no call has nothing to step aside from.
  if (outer_ != Activity::kOutside || activity == Activity::kRunning) {
    change_to(this_thread, activity);
  }
}

ActivityScope::~ActivityScope() { change_to(this_thread, outer_); }

Halt::Halt(double grace_seconds) {
  {
    const ActivityScope waiting(Activity::kBetweenSteps);
    for (Gate open = Gate::kOpen; !gate.compare_exchange_strong(open, Gate::kClosedToNewCalls);
         open = Gate::kOpen) {
      wait_a_moment();
    }
    this_thread.holds_the_halt = true;
  }
  const auto is_past = [start = std::chrono::steady_clock::now()](double seconds) {
    return std::chrono::steady_clock::now() >= start + std::chrono::duration<double>(seconds);
  };
  while (!is_past(grace_seconds) && !Others().are_outside) wait_a_moment();
  gate = Gate::kClosed;
  for (;; wait_a_moment()) {
    const Others others;
    is_between_steps_ = !others.any_in_host;
    // A thread in the host's code may hold a lock that a running one is waiting for.
    if (!others.any_running || (others.any_in_host && is_past(2 * grace_seconds))) return;
  }
}

Halt::~Halt() {
  this_thread.holds_the_halt = false;
  gate = Gate::kOpen;
}

int calls_in_progress() {
  int count = 0;
  threads.for_each([&](Roster::Entry& entry) {
    count += static_cast<int>(static_cast<ThreadRecord&>(entry).activity != Activity::kOutside);
  });
  return count;
}

ForkAware::ForkAware(Handler after_fork) : after_fork_(after_fork) { fork_aware.add(*this); }

ForkAware::~ForkAware() { fork_aware.remove(*this); }

void ForkAware::notify_all() {
  fork_aware.for_each([](Roster::Entry& entry) {
    auto& each = static_cast<ForkAware&>(entry);
    each.after_fork_(each);
  });
}

}  // namespace rl
