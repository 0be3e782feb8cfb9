#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "base/activity.h"

namespace rl::api {

/// A shared mutex whose waits end at the thread's deadline, and whose writers do not starve. So a
/// thread that shares it must not ask for it again. In a forked child it is free. A turn that
/// nobody contends takes no lock.
class Turns : ForkAware {
 public:
  Turns();

  void lock();
  void unlock();
  void lock_shared();
  void unlock_shared();

 private:
  static constexpr int kWritten = -1;

  bool try_lock();
  bool try_lock_shared();
  void wait_for_turn(bool writes);
  void wake_waiters(bool has_written);

  /// The number of readers, or kWritten.
  std::atomic<int> holders_{0};
  std::atomic<int> waiters_{0};
  // Only for those who wait, or who find that another does.
  std::mutex mutex_;
  std::condition_variable changed_;
  int waiting_writers_ = 0;
  uint64_t writes_ = 0;
};

}  // namespace rl::api
