#include "rushlight/settings.h"

#include "api/boundary.h"
#include "backends/cpu/cpu_backend.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "prims/call_state.h"

namespace rushlight {

std::string_view version() { return RUSHLIGHT_VERSION; }

std::string_view instruction_set() {
  detail::guarded(detail::initialize);
  return rl::cpu::instruction_set();
}

void set_thread_count(int count) {
  detail::guarded([&] { rl::set_thread_count(count); });
}

int thread_count() {
  return detail::guarded([] { return rl::thread_count(true); });
}

void run_tasks(int count, const std::function<void(int)>& task) {
  if (count <= 0) return;
  // Not guarded: a task may call the API, which waits while anyone halts the running threads.
  try {
    const int threads = std::min(count, rl::threads_for(INT64_MAX));
    rl::run_in_parallel(count, threads, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) task(static_cast<int>(i));
    });
  } catch (const rl::Error&) {
    detail::rethrow_as_public();
  }
}

void* take_from_pool(size_t bytes) {
  try {
    return rl::allocate(bytes);
  } catch (const std::exception&) {
    detail::rethrow_as_public();
  }
}

void return_to_pool(void* block, size_t bytes) noexcept { rl::deallocate(block, bytes); }

void set_memory_limit(size_t bytes) { rl::set_memory_limit(bytes); }

struct TimeLimit::State : rl::Deadline {
  using Deadline::Deadline;
};

TimeLimit::TimeLimit(double seconds)
    : state_(seconds > 0 ? std::make_unique<State>(seconds) : nullptr) {}

TimeLimit::~TimeLimit() = default;

struct Interruptible::State {
  explicit State(std::function<bool()> function)
      : should_stop(std::move(function)), poll(should_stop) {}

  const std::function<bool()> should_stop;
  rl::StopPoll poll;
};

Interruptible::Interruptible(std::function<bool()> should_stop)
    : state_(should_stop ? std::make_unique<State>(std::move(should_stop)) : nullptr) {}

Interruptible::~Interruptible() = default;

GradMode::GradMode(bool enabled)
    : outer_(std::exchange(rl::prims::call_state().grad_enabled, enabled)) {}

GradMode::~GradMode() { rl::prims::call_state().grad_enabled = outer_; }

void GradMode::set_enabled(bool enabled) { rl::prims::call_state().grad_enabled = enabled; }

bool GradMode::is_enabled() { return rl::prims::call_state().grad_enabled; }

}  // namespace rushlight
