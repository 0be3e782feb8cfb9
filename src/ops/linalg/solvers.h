#pragma once

#include "ops/linalg/matrix_view.h"

// The iterative decompositions of one finite matrix with elements, which Eigen computes. Each
// returns whether it converged. A result with no columns is not wanted.
namespace rl::ops::linalg {

/// Of a square matrix, which is u diag(values) v^H. The values descend.
template <typename T>
bool solve_singular(MatrixView<T> a, double* values, MatrixView<T> u, MatrixView<T> v);

/// From the lower triangle. The values ascend.
template <typename T>
bool solve_hermitian(MatrixView<T> a, double* values, MatrixView<T> vectors);

/// The vectors have length 1.
template <typename T>
bool solve_general(MatrixView<T> a, Complex* values, MatrixView<Complex> vectors);

}  // namespace rl::ops::linalg
