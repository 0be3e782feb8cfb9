#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace rl {

/// How many threads an operator may use, the caller's included. Zero restores the default of
/// base/cores.h, which explains `afresh`.
void set_thread_count(int count);
int thread_count(bool afresh = false);

/// Work is counted in vector-kernel multiply-adds. Less than this is not worth waking a thread for.
inline constexpr int64_t kParallelWork = int64_t{1} << 21;

/// Workers that are still awake from the last job are worth this much. Part of a step's input is in
/// their caches, too.
inline constexpr int64_t kWorkForTheAwake = kParallelWork / 8;

int threads_for_some(int64_t work);
/// The number of threads that `parallel_for` would give to `work`. It is 1 inside a job.
inline int threads_for(int64_t work) {
  return work < kWorkForTheAwake ? 1 : threads_for_some(work);
}

/// The same for a step that only reads so many bytes. One that is over in microseconds gets threads
/// only amid a burst of its kind, so that a small model does not wake them for each call.
int threads_for_reading(int64_t bytes);

/// Each thread begins with its own share of the range, so that data stays in one core's cache from
/// step to step, and then helps the others.
void run_in_parallel(int64_t count, int threads, FunctionRef<void(int64_t, int64_t)> body);

/// Keeps all the work of `body` on this thread.
void run_alone(FunctionRef<void()> body);

/// Calls `body(begin, end)` on ranges that cover [0, count), where each item costs `item_work`.
/// A result must not depend on how the range is cut. An exception from `body` reaches the caller.
template <typename Body>
void parallel_for(int64_t count, int64_t item_work, const Body& body) {
  int64_t work = 0;
  if (__builtin_mul_overflow(count, item_work, &work)) work = INT64_MAX;
  // Even one thread takes long work in ranges, between which it can be stopped.
  if (const int threads = count > 1 ? threads_for(work) : 1;
      threads > 1 || (work >= kParallelWork && count > 1)) {
    run_in_parallel(count, threads, body);
  } else if (count > 0) {
    body(int64_t{0}, count);
  }
}

}  // namespace rl
