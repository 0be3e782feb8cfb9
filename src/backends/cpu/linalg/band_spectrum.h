#pragma once

#include "backends/cpu/linalg/matrix.h"

namespace rl::cpu::linalg {

/// The eigenvalues of a symmetric tridiagonal matrix, or the singular values of an upper bidiagonal
/// one, by divide and conquer. The first two columns of `band` are the diagonals. The others take
/// the roots that are found on the way to the values, from which the vectors are made later.
template <typename T>
struct BandSpectrum {
  /// Eigenvalues ascend, and singular values descend. They are multiplied by `unit`.
  static void values(const Matrix<double>& band, bool is_bidiagonal, double unit, T* out);
  /// `left` has no columns for a tridiagonal matrix.
  static void vectors(const Matrix<double>& band, const Matrix<T>& left, const Matrix<T>& right);
};

}  // namespace rl::cpu::linalg
