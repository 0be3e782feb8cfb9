#pragma once

#include "ops/linalg/support.h"

// The decompositions that other operators are written with. Their callers check the operands.
namespace rl::ops::linalg {

/// The X of a X = b, or of X a = b, which reads only one triangle of `a`. The batches broadcast.
Tensor solve_triangular(const Tensor& a, const Tensor& b, Triangle triangle);
Tensor solve_triangular_right(const Tensor& a, const Tensor& b, Triangle triangle);

/// The X of a X = b from those factors, or with `transposed`, that of adjoint(a) X = b.
Tensor lu_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool transposed);
/// With the first zero pivot of each matrix.
Two inverse_with_info(const Tensor& a, const Complaint& complaint = {});
/// Throws if a matrix is singular.
Tensor inverse(const Tensor& a);
Tensor determinant(const Tensor& a);

/// U, the descending S, and Vh.
Three svd(const Tensor& a, bool full_matrices);
Tensor singular_values(const Tensor& a);
/// The ascending eigenvalues and the eigenvectors, from one triangle.
Two hermitian_eigen(const Tensor& a, bool reads_upper);
Tensor hermitian_eigenvalues(const Tensor& a, bool reads_upper);

/// For an operator of this name, if it is to check.
inline Complaint if_singular(std::string_view name, bool checks) {
  return {checks ? name : "", "the matrix is singular, with a zero at pivot {}"};
}

}  // namespace rl::ops::linalg
