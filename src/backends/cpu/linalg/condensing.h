#pragma once

#include "backends/cpu/linalg/matrix.h"

namespace rl::cpu::linalg {

/// Where reflections are to be kept, in the form of QR's. With no columns, nowhere.
template <typename T>
struct KeptReflections {
  Matrix<T> packed;
  T* taus;
};

/// Reflects a matrix from both sides until two real diagonals are left, which go to the first
/// columns of `band`. Both return the unit of those, or NaN for a matrix that is not finite.
template <typename T>
struct Condensing {
  /// From the lower triangle of a Hermitian matrix.
  static double tridiagonalize(const Matrix<T>& a, const Matrix<double>& band,
                               const KeptReflections<T>& q);
  /// For a matrix that is not wide.
  static double bidiagonalize(const Matrix<T>& a, const Matrix<double>& band,
                              const KeptReflections<T>& left, const KeptReflections<T>& right);
};

}  // namespace rl::cpu::linalg
