// The C++ side of benchmarks/python_calls.py, which loads it as a library.

#include <rushlight/rushlight.h>

#include <algorithm>
#include <chrono>

/// The median time of a call, in microseconds.
extern "C" double time_policy(const char* path, float* observation, int calls) {
  rushlight::set_thread_count(1);
  // Kept, so that each turn's weights lie in new memory.
  static std::vector<rushlight::Method> methods;
  const auto& forward = methods.emplace_back(rushlight::Model::load(path).method("forward"));
  const auto input = rushlight::Tensor::wrap(observation, {1, 48});
  std::vector<std::chrono::duration<double, std::micro>> times(calls);
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    forward.call({input});
    time = std::chrono::steady_clock::now() - start;
  }
  std::nth_element(times.begin(), times.begin() + calls / 2, times.end());
  return times[calls / 2].count();
}
