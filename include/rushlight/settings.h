#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace rushlight {

/// "0.1.0"
std::string_view version();
/// The CPU kernels in use: "avx512", "avx2" or "baseline".
std::string_view instruction_set();

/// How many threads an operator may use. Zero restores the default: the cores that this process
/// is allowed.
void set_thread_count(int count);
int thread_count();

/// Bounds the memory of all models and values together. Zero means the machine's memory.
void set_memory_limit(size_t bytes);

/// While it lives, what this thread asks of rushlight throws a LimitError once `seconds` have
/// passed. Zero sets no limit.
class TimeLimit {
 public:
  explicit TimeLimit(double seconds);
  ~TimeLimit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rushlight
