#pragma once

#include "ops/boxing.h"
#include "prims/decomposition.h"

// Checks and small steps on batches of matrices, which lie in the last two dimensions.
namespace rl::ops::linalg {

using prims::Complaint;
using prims::Triangle;
using prims::linalg::column_major_strides;
using prims::linalg::Three;
using prims::linalg::Two;

/// Throws unless `a` has matrices of float32, float64 or their complex kin. `name` is the
/// operator's.
void check_matrices(const Tensor& a, std::string_view name);
void check_square(const Tensor& a, std::string_view name);
/// The same for a square `a` and the `b` of a X = b, or of X a = b unless `left`.
void check_system(const Tensor& a, const Tensor& b, bool left, std::string_view name);
void check_finite(const Tensor& a, std::string_view name);

/// float64 or complex128
constexpr DType double_dtype(DType dtype) {
  return is_complex(dtype) ? DType::kComplex128 : DType::kFloat64;
}

inline Ints batch_of(const Tensor& matrices) { return matrices.sizes().drop_back(2); }
/// The batch sizes of `matrices`, and then `last`.
Dims batch_and(const Tensor& matrices, Ints last);
/// A view with other batch sizes before the last `rank` dimensions.
Tensor expand_batch(const Tensor& tensor, Ints batch, int64_t rank = 2);
/// May be `matrices` itself.
Tensor column_major(const Tensor& matrices);

/// The conjugate transpose. It is a view unless the matrices are complex.
Tensor adjoint(const Tensor& matrices);
/// One matrix, with the dtype and device of `model`.
Tensor identity_like(const Tensor& model, int64_t rows, int64_t columns);
/// Multiplies each column by its element of `factors`.
Tensor scale_columns(const Tensor& matrices, const Tensor& factors);
/// [i, j] is values[j] - values[i], or 1 on the diagonal.
Tensor gaps_between(const Tensor& values);
/// The product of several batches, from the left.
Tensor product_of(Span<Tensor> factors);

}  // namespace rl::ops::linalg
