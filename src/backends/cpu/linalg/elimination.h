#pragma once

#include "backends/cpu/linalg/matrix.h"

namespace rl::cpu::linalg {

/// Gaussian elimination in place, by halves, so that most of the work is in products. The factoring
/// functions return the matrix's code.
template <typename T>
struct Elimination {
  /// From the lower triangle.
  static int32_t cholesky(const Matrix<T>& a);
  static int32_t lu(const Matrix<T>& a, int32_t* pivots, bool swaps_rows);
  static void lu_solve(const Matrix<T>& factors, const int32_t* pivots, bool is_adjoint,
                       const Matrix<T>& b);
};

}  // namespace rl::cpu::linalg
