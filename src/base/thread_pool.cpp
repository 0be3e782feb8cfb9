#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <optional>
#include <thread>
#include <utility>

#include "base/checked.h"
#include "base/cores.h"
#include "base/deadline.h"
#include "base/override.h"
#include "base/platform/platform.h"
#include "base/platform/processor.h"

namespace rl {
namespace {

/// Long enough to span the gap between two operators, short enough to go unnoticed after a call.
constexpr auto kSpinTime = std::chrono::microseconds(200);
/// Several ranges to a thread even out their speeds.
constexpr int kRangesPerThread = 4;
/// Under a deadline, the clock is read between this many ranges.
constexpr int kRangesUnderDeadline = 256;

/// Whether this thread is doing a part of a job that others share.
constinit thread_local bool is_sharing = false;
/// How many workers are not asleep.
alignas(64) std::atomic<int> awake_workers{0};

class Job {
 public:
  Job(int64_t count, int threads, int64_t ranges, FunctionRef<void(int64_t, int64_t)> body)
      : share_count_(static_cast<int>(std::min<int64_t>({threads, count, kMostShares}))),
        step_(ceil_div(count, ranges)),
        body_(body) {
    const auto start = [&](int i) {
      return count / share_count_ * i + std::min<int64_t>(i, count % share_count_);
    };
    for (int i = 0; i < share_count_; ++i) new (&shares_[i]) Share{start(i), start(i + 1)};
  }

  /// The caller is number 0.
  void work(int number) noexcept {
    // Only the caller knows its deadline, so the others watch for its failure.
    const auto has_failed = [this] { return failed_.test(); };
    std::optional<StopPoll> poll;
    if (number > 0 && has_deadline_) poll.emplace(has_failed);
    try {
      for (int i = 0; i < share_count_; ++i) {
        Share& share = shares_[(number + i) % share_count_];
        int64_t begin = share.next.load(std::memory_order_relaxed);
        while (begin < share.end && !failed_.test()) {
          const int64_t end = begin + length_of_next(share.end - begin);
          if (!share.next.compare_exchange_weak(begin, end)) continue;
          Deadline::check();
          body_(begin, end);
          begin = share.next.load(std::memory_order_relaxed);
        }
      }
    } catch (...) {
      record_failure();
    }
  }
  /// For the caller, while it waits for the others.
  void check_deadline() noexcept {
    try {
      if (!failed_.test()) Deadline::check();
    } catch (...) {
      record_failure();
    }
  }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr int kMostShares = 64;

  struct alignas(64) Share {
    std::atomic<int64_t> next;
    int64_t end;
  };

  /// The last ranges of a share are shorter, so that the threads end together.
  int64_t length_of_next(int64_t left) const {
    return std::min(left,
                    share_count_ == 1 ? step_ : std::clamp(left / 2, ceil_div(step_, 8), step_));
  }

  void record_failure() {
    if (!failed_.test_and_set()) failure_ = std::current_exception();
  }

  const bool has_deadline_ = Deadline::is_set();
  const int share_count_;
  const int64_t step_;
  const FunctionRef<void(int64_t, int64_t)> body_;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
  // Only those in use are made.
  union {
    Share shares_[kMostShares];
  };
};

/// Serves one job at a time. A caller that finds it taken works alone, as the cores are busy then.
class Pool {
 public:
  void run(Job& job, int helpers) {
    if (taken_.test_and_set(std::memory_order_acquire)) return job.work(0);
    start_workers(helpers);
    job_ = &job;
    callers_core_.store(helpers < default_thread_count() ? platform::current_core() : -1,
                        std::memory_order_relaxed);
    invited_.store(helpers, std::memory_order_relaxed);
    seats_.store(helpers, std::memory_order_release);
    round_.fetch_add(1);
    round_.notify_all();
    is_sharing = true;
    job.work(0);
    is_sharing = false;
    // Workers that have not woken by now are not waited for.
    const int seated = helpers - seats_.exchange(0);
    for (int64_t spins = 0; finished_.load(std::memory_order_acquire) != seated; ++spins) {
      spins < 4096 ? platform::relax() : (job.check_deadline(), std::this_thread::yield());
    }
    finished_.store(0, std::memory_order_relaxed);
    taken_.clear(std::memory_order_release);
  }

 private:
  void start_workers(int wanted) {
    if (workers_ >= wanted) return;
    default_thread_count(true);
    // If the system has no more, the job gets done with the threads that there are.
    while (workers_ < wanted &&
           platform::start_worker(
               [this, number = workers_ + 1, seen = round_.load()] { serve(number, seen); })) {
      ++workers_;
    }
  }

  [[noreturn]] void serve(int number, uint32_t seen) {
    is_sharing = true;
    ++awake_workers;
    for (;;) {
      platform::run_on_any_allowed_core();
      const auto sleep_at = std::chrono::steady_clock::now() + kSpinTime;
      while (round_.load() == seen && std::chrono::steady_clock::now() < sleep_at)
        platform::relax();
      if (round_.load() == seen) {
        --awake_workers;
        round_.wait(seen);
        ++awake_workers;
      }
      seen = round_.load();
      // A new or woken thread is often put on its waker's core, and left there for many calls.
      platform::move_off_core(callers_core_.load(std::memory_order_relaxed));
      if (number <= invited_.load() && take_seat()) {
        job_->work(number);
        finished_.fetch_add(1, std::memory_order_release);
      }
    }
  }

  bool take_seat() {
    for (int seats = seats_.load(); seats > 0;) {
      if (seats_.compare_exchange_weak(seats, seats - 1)) return true;
    }
    return false;
  }

  std::atomic_flag taken_;
  int workers_ = 0;
  Job* job_ = nullptr;
  /// Negative if the threads must share cores anyway.
  std::atomic<int> callers_core_{-1};
  std::atomic<uint32_t> round_{0};
  /// The first so many workers, so that a job of one size always meets the same caches.
  std::atomic<int> invited_{0};
  std::atomic<int> seats_{0};
  std::atomic<int> finished_{0};
};

Pool& pool() {
  // Never destroyed, since its workers outlive main. A forked child has none of them.
  static Pool* const instance = [] {
    platform::on_fork(nullptr, nullptr, [] {
      new (&pool()) Pool;
      awake_workers = 0;
    });
    return new Pool;
  }();
  return *instance;
}

std::atomic<int> chosen_threads{0};

}  // namespace

void set_thread_count(int count) {
  constexpr int kMostThreads = 1024;
  RL_CHECK(count >= 0 && count <= kMostThreads, "the thread count must be from 0 to {}, not {}",
           kMostThreads, count);
  chosen_threads.store(count, std::memory_order_relaxed);
}

int thread_count(bool afresh) {
  const int chosen = chosen_threads.load(std::memory_order_relaxed);
  return chosen != 0 ? chosen : default_thread_count(afresh);
}

int threads_for_some(int64_t work) {
  if (is_sharing) return 1;
  const int64_t worth_waking = 2 * (work / kParallelWork);
  const int64_t awake = std::min<int64_t>(2 * (work / kWorkForTheAwake),
                                          1 + awake_workers.load(std::memory_order_relaxed));
  return static_cast<int>(std::min<int64_t>(std::max(worth_waking, awake), thread_count()));
}

int threads_for_reading(int64_t bytes) {
  constexpr int64_t kLeastShare = 96 << 10;
  constexpr int64_t kWorthWaking = 4 << 20;
  if (bytes < 2 * kLeastShare || is_sharing || thread_count() == 1) return 1;
  using Clock = std::chrono::steady_clock;
  static constinit thread_local Clock::time_point burst_start;
  static constinit thread_local Clock::time_point last_step;
  const Clock::time_point now = Clock::now();
  if (now - std::exchange(last_step, now) > kSpinTime) burst_start = now;
  if (bytes < kWorthWaking && now - burst_start < kSpinTime &&
      awake_workers.load(std::memory_order_relaxed) == 0)
    return 1;
  return static_cast<int>(std::min<int64_t>(bytes / kLeastShare, thread_count()));
}

void run_alone(FunctionRef<void()> body) {
  const Override<bool> no_more_threads(is_sharing, true);
  body();
}

void run_in_parallel(int64_t count, int threads, FunctionRef<void(int64_t, int64_t)> body) {
  int64_t ranges = threads == 1 ? 1 : threads * kRangesPerThread;
  if (Deadline::has_time_limit()) ranges = std::max<int64_t>(ranges, kRangesUnderDeadline);
  Job job(count, threads, ranges, body);
  if (threads == 1) {
    job.work(0);
  } else {
    pool().run(job, static_cast<int>(std::min<int64_t>(threads, count)) - 1);
  }
  job.rethrow();
}

}  // namespace rl
