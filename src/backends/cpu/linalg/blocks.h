#pragma once

#include <algorithm>

#include "backends/cpu/kernels.h"
#include "backends/cpu/linalg/decomposition_loops.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/memory.h"
#include "base/thread_pool.h"

// The steps on blocks of one matrix that the decompositions are made of. T is float, double or
// Complex.
namespace rl::cpu::linalg {

template <typename T>
const MatrixLoops<T>& loops() {
  if constexpr (std::is_same_v<T, float>) {
    return kernels().decompositions->of_floats;
  } else if constexpr (std::is_same_v<T, double>) {
    return kernels().decompositions->of_doubles;
  } else {
    return kernels().decompositions->of_complex;
  }
}

/// The cost of a multiply-add, in the units of parallel_for.
template <typename T>
inline constexpr int64_t kTermWork = kIsComplex<T> ? 8 : sizeof(T) / 4;

/// An uninitialized matrix whose columns are aligned.
template <typename T>
class ScratchMatrix : public Matrix<T> {
 public:
  ScratchMatrix(int64_t rows, int64_t columns)
      : Matrix<T>{nullptr, rows, columns, 1, step_for(rows)}, memory_(this->column_step * columns) {
    this->data = memory_.data();
  }

  void clear() const { std::fill_n(this->data, this->column_step * this->columns, T()); }

 private:
  /// An odd number of cache lines, so that a row is spread over the cache's sets.
  static int64_t step_for(int64_t rows) { return (ceil_div(rows, kPadding<T>) | 1) * kPadding<T>; }

  Scratch<T> memory_;
};

/// Stops a call whose time is up, before work that is worth asking for.
inline void check_time(int64_t work) {
  if (work >= 1 << 14) Deadline::check();
}

/// Calls `body(first, count)` for one run of whole grains for each thread that `work` deserves.
void share_out(int64_t count, int64_t grain, int64_t work,
               FunctionRef<void(int64_t, int64_t)> body);

/// Where to cut `count`, which is more than a grain.
inline int64_t halfway(int64_t count, int64_t grain) {
  if (count > 8 * grain) grain *= 2;
  return std::max((count + grain) / (2 * grain), int64_t{1}) * grain;
}

template <typename T>
struct Blocks {
  static constexpr int64_t kWhole = INT64_MAX / 2;

  /// With a `reach` of 0, what lies above the diagonal need not be computed.
  static void multiply(const Matrix<T>& out, Update update, const Matrix<T>& left,
                       const Matrix<T>& right, int64_t reach = kWhole);
  /// Replaces `b` with the X of a X = b.
  static void substitute(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b);
  /// The same for all the right sides of a system. It rounds otherwise where they are few.
  static void solve(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b);
  static void set_identity(const Matrix<T>& a);
};

}  // namespace rl::cpu::linalg
