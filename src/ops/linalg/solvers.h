#pragma once

#include "ops/linalg/matrix_view.h"

// The eigenvalues of one finite matrix with elements.
namespace rl::ops::linalg {

/// Returns whether it converged. The vectors have length 1, and are not wanted if they have no
/// columns.
template <typename T>
bool solve_general(MatrixView<T> a, Complex* values, MatrixView<Complex> vectors);

}  // namespace rl::ops::linalg
