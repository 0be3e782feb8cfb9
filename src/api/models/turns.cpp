#include "api/models/turns.h"

#include "base/deadline.h"

namespace rl::api {

Turns::Turns()
    : ForkAware([](ForkAware& base) {
        auto& self = static_cast<Turns&>(base);
        // Threads that are gone may have held the one, or waited on the other.
        new (&self.mutex_) std::mutex;
        new (&self.changed_) std::condition_variable;
        self.holders_ = self.waiters_ = self.waiting_writers_ = 0;
      }) {}

bool Turns::try_lock() {
  int nobody = 0;
  return holders_.compare_exchange_strong(nobody, kWritten);
}

bool Turns::try_lock_shared() {
  for (int readers = holders_.load(std::memory_order_relaxed); readers != kWritten;) {
    if (holders_.compare_exchange_weak(readers, readers + 1)) return true;
  }
  return false;
}

void Turns::wait_for_turn(bool writes) {
  constexpr auto kBetweenChecks = std::chrono::milliseconds(10);
  std::unique_lock lock(mutex_);
  ++waiters_;
  waiting_writers_ += static_cast<int>(writes);
  const auto stop_waiting = [&] {
    --waiters_;
    waiting_writers_ -= static_cast<int>(writes);
  };
  // A reader gives way to one writer, and not to all that keep coming.
  for (const uint64_t seen = writes_;
       !(writes ? try_lock() : (waiting_writers_ == 0 || writes_ != seen) && try_lock_shared());) {
    try {
      {
        const ActivityScope waiting(Activity::kBetweenSteps);
        changed_.wait_for(lock, kBetweenChecks);
        // Going on may have to wait for a halt, and the check may call the host.
        lock.unlock();
      }
      Deadline::check();
    } catch (...) {
      lock.lock();
      stop_waiting();
      changed_.notify_all();
      throw;
    }
    lock.lock();
  }
  stop_waiting();
}

void Turns::wake_waiters(bool has_written) {
  const std::lock_guard lock(mutex_);
  writes_ += static_cast<int>(has_written);
  changed_.notify_all();
}

void Turns::lock() {
  if (waiters_ != 0 || !try_lock()) wait_for_turn(true);
}

void Turns::unlock() {
  holders_ = 0;
  if (waiters_ != 0) wake_waiters(true);
}

void Turns::lock_shared() {
  if (waiters_ != 0 || !try_lock_shared()) wait_for_turn(false);
}

void Turns::unlock_shared() {
  // A child that was forked inside a call has forgotten its turn.
  if (holders_.load(std::memory_order_relaxed) > 0 && --holders_ == 0 && waiters_ != 0)
    wake_waiters(false);
}

}  // namespace rl::api
