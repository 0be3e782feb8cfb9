#include "api/models/turns.h"

#include "base/deadline.h"

namespace rl::api {

Turns::Turns()
    : ForkAware([](ForkAware& base) {
        auto& self = static_cast<Turns&>(base);
        // Threads that are gone may have held the one, or waited on the other.
        new (&self.mutex_) std::mutex;
        new (&self.changed_) std::condition_variable;
        self.readers_ = self.waiting_writers_ = 0;
        self.is_written_ = false;
      }) {}

/// If it throws, `lock` is not held.
void Turns::wait_until(std::unique_lock<std::mutex>& lock, FunctionRef<bool()> is_free) {
  constexpr auto kBetweenChecks = std::chrono::milliseconds(10);
  while (!is_free()) {
    {
      const ActivityScope waiting(Activity::kBetweenSteps);
      changed_.wait_for(lock, kBetweenChecks);
      // Going on may have to wait for a halt, and the check may call the host.
      lock.unlock();
    }
    Deadline::check();
    lock.lock();
  }
}

void Turns::lock() {
  std::unique_lock lock(mutex_);
  ++waiting_writers_;
  try {
    wait_until(lock, [&] { return !is_written_ && readers_ == 0; });
  } catch (...) {
    lock.lock();
    --waiting_writers_;
    changed_.notify_all();
    throw;
  }
  --waiting_writers_;
  is_written_ = true;
}

void Turns::unlock() {
  const std::lock_guard lock(mutex_);
  is_written_ = false;
  ++writes_;
  changed_.notify_all();
}

void Turns::lock_shared() {
  std::unique_lock lock(mutex_);
  // It gives way to one writer, and not to all that keep coming.
  wait_until(lock, [&, seen = writes_] {
    return !is_written_ && (waiting_writers_ == 0 || writes_ != seen);
  });
  ++readers_;
}

void Turns::unlock_shared() {
  const std::lock_guard lock(mutex_);
  // A child that was forked inside a call has forgotten its turn.
  if (readers_ > 0 && --readers_ == 0 && waiting_writers_ > 0) changed_.notify_all();
}

}  // namespace rl::api
