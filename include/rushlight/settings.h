#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "rushlight/export.h"

namespace rushlight {

/// "0.1.0"
RUSHLIGHT_API std::string_view version();
/// The CPU kernels in use: "avx512", "avx2" or "baseline".
RUSHLIGHT_API std::string_view instruction_set();

/// How many threads an operator may use. Zero restores the default: `OMP_NUM_THREADS`, or else the
/// cores that this process is allowed.
RUSHLIGHT_API void set_thread_count(int count);
RUSHLIGHT_API int thread_count();

/// Calls `task` with each number below `count`, on the threads that operators use, and waits. What
/// a task throws reaches the caller. Inside a task, it all runs on that task's thread.
RUSHLIGHT_API void run_tasks(int count, const std::function<void(int)>& task);

/// Bounds the memory of all models and values together. Zero means the machine's memory.
RUSHLIGHT_API void set_memory_limit(size_t bytes);

/// Memory from the blocks that rushlight keeps. It goes back with the size that was asked for.
RUSHLIGHT_API void* take_from_pool(size_t bytes);
RUSHLIGHT_API void return_to_pool(void* block, size_t bytes) noexcept;

/// For a container that is made for each call, and should not reach malloc.
template <typename T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <typename U>
  PoolAllocator(const PoolAllocator<U>&) {}

  T* allocate(size_t count) { return static_cast<T*>(take_from_pool(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { return_to_pool(block, count * sizeof(T)); }
  bool operator==(const PoolAllocator&) const { return true; }
  bool operator!=(const PoolAllocator&) const { return false; }
};

// Each class below is a local variable, and governs what its own thread asks of rushlight.

/// Throws a LimitError once `seconds` have passed. Zero sets no limit.
class RUSHLIGHT_API TimeLimit {
 public:
  explicit TimeLimit(double seconds);
  ~TimeLimit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Long work calls `should_stop` about ten times a second, and throws a LimitError once it says so.
class RUSHLIGHT_API Interruptible {
 public:
  explicit Interruptible(std::function<bool()> should_stop);
  ~Interruptible();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Turns gradients off or on, as `torch.set_grad_enabled` does. They start on, and cost nothing
/// until a tensor requires one.
class RUSHLIGHT_API GradMode {
 public:
  explicit GradMode(bool enabled);
  GradMode(const GradMode&) = delete;
  GradMode& operator=(const GradMode&) = delete;
  ~GradMode();

  static bool is_enabled();
  /// Until the innermost of these variables ends, if there is one.
  static void set_enabled(bool enabled);

 private:
  bool outer_;
};

}  // namespace rushlight
