#pragma once

#include "ops/linalg/support.h"

// The decompositions that other operators are written with. Their callers check the operands.
namespace rl::ops::linalg {

struct Triangle {
  bool is_upper;
  /// The diagonal is taken to be ones.
  bool is_unit = false;
};

/// The X of a X = b, or of X a = b, which reads only one triangle of `a`. The batches broadcast.
Tensor solve_triangular(const Tensor& a, const Tensor& b, Triangle triangle);
Tensor solve_triangular_right(const Tensor& a, const Tensor& b, Triangle triangle);

/// L and U in one matrix, the int32 rows that were swapped, from 1, and the first zero pivot.
Three lu_factor(const Tensor& a);
/// The X of a X = b from those factors, or with `transposed`, that of adjoint(a) X = b.
Tensor lu_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool transposed);
/// With the first zero pivot of each matrix.
Two inverse_with_info(const Tensor& a);
/// Throws if a matrix is singular.
Tensor inverse(const Tensor& a);
Tensor determinant(const Tensor& a);

/// The first `width` columns of Q and rows of R. There are at least as many as the smaller size.
Two qr_of_width(const Tensor& a, int64_t width);

/// U, the descending S, and Vh.
Three svd(const Tensor& a, bool full_matrices);
Tensor singular_values(const Tensor& a);
/// The ascending eigenvalues and the eigenvectors, from one triangle.
Two hermitian_eigen(const Tensor& a, bool reads_upper);
Tensor hermitian_eigenvalues(const Tensor& a, bool reads_upper);

inline constexpr std::string_view kSingular = "the matrix is singular, with a zero at pivot";

}  // namespace rl::ops::linalg
