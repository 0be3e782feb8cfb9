#pragma once

#include <condition_variable>
#include <mutex>

#include "base/activity.h"
#include "base/function_ref.h"

namespace rl::api {

/// A shared mutex whose waits end at the thread's deadline, and whose writers do not starve. So a
/// thread that shares it must not ask for it again. In a forked child it is free.
class Turns : ForkAware {
 public:
  Turns();

  void lock();
  void unlock();
  void lock_shared();
  void unlock_shared();

 private:
  void wait_until(std::unique_lock<std::mutex>& lock, FunctionRef<bool()> is_free);

  std::mutex mutex_;
  std::condition_variable changed_;
  int readers_ = 0;
  int waiting_writers_ = 0;
  bool is_written_ = false;
  uint64_t writes_ = 0;
};

}  // namespace rl::api
