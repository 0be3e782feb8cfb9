#pragma once

#include <atomic>
#include <cstdint>

#include "base/process_locks.h"

// Which threads are at work in the library, so that one of them can bring the others to a halt:
// to fork, or to collect cycles.
namespace rl {

enum class Activity : uint8_t {
  kOutside,
  /// In a call, between two steps of a program, and with no lock but a model's turn.
  kBetweenSteps,
  /// In the host's code, in the middle of a step.
  kInHost,
  kRunning,
};

/// Gives this thread an activity while the object lives. Running waits for a Halt to end.
class ActivityScope {
 public:
  explicit ActivityScope(Activity activity);
  ActivityScope(const ActivityScope&) = delete;
  ActivityScope& operator=(const ActivityScope&) = delete;
  ~ActivityScope();

  bool is_outermost() const { return outer_ == Activity::kOutside; }

 private:
  Activity outer_;
};

namespace detail {
enum class Gate : uint8_t { kOpen, kClosedToNewCalls, kClosed };
inline constinit std::atomic<Gate> gate{Gate::kOpen};
}  // namespace detail

/// For loops between the steps of a program.
inline void yield_to_halt() {
  if (detail::gate.load(std::memory_order_relaxed) == detail::Gate::kClosed) [[unlikely]] {
    const ActivityScope resting(Activity::kBetweenSteps);
  }
}

/// While it lives, no other thread runs in the library. It first gives the calls in progress
/// `grace_seconds` to end, and lets no new one begin.
class Halt {
 public:
  explicit Halt(double grace_seconds = 0);
  Halt(const Halt&) = delete;
  Halt& operator=(const Halt&) = delete;
  ~Halt();

  /// False if a thread was in the middle of a step, in the host's code. It may be waiting for this
  /// thread, so it is not waited for.
  bool is_between_steps() const { return is_between_steps_; }

 private:
  bool is_between_steps_ = true;
};

int calls_in_progress();

/// Something that must forget the threads that a forked child lacks.
class ForkAware : private Roster::Entry {
 public:
  ForkAware(const ForkAware&) = delete;
  ForkAware& operator=(const ForkAware&) = delete;

  /// In the child, while it has one thread.
  static void notify_all();

 protected:
  using Handler = void (*)(ForkAware&);
  explicit ForkAware(Handler after_fork);
  ~ForkAware();

 private:
  Handler after_fork_;
};

}  // namespace rl
