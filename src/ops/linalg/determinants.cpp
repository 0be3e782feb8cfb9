#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/reduction.h"

namespace rl::ops::linalg {
namespace {

Tensor product_along_rows(const Tensor& factors) {
  return squeeze(
      prims::reduce(prims::Reduction::kProduct, factors, uint64_t{1} << (factors.dim() - 1)), -1);
}

/// Numbers in double precision whose product is the determinant: U's diagonal, negated at each
/// swap.
Tensor signed_pivots(const Tensor& a) {
  const auto [factors, swaps, info] = prims::linalg::lu(a, true, {});
  const auto formula = [](Term pivot, Term row, Term k) {
    return select(equal(row, k + 1), pivot, -pivot);
  };
  return prims::map(
      formula, prims::convert_element_type(diagonal(factors, 0, -2, -1), double_dtype(a.dtype())),
      swaps, prims::iota(a.size(-1), a.device()));
}

/// Each matrix times its own number.
Tensor scale_matrices(const Tensor& matrices, const Tensor& numbers) {
  return scale_columns(matrices, unsqueeze(numbers, -1));
}

Tensor inverse_adjoint(const Tensor& a) { return adjoint(std::get<0>(inverse_with_info(a))); }

/// The gradient of a determinant that may be zero, and then has no inverse to go by.
Tensor cofactors_by_svd(const Tensor& a) {
  const auto [u, s, vh] = svd(a, false);
  const Tensor is_own = ne(identity_like(s, a.size(-1), a.size(-1)), 0);
  const Tensor others = product_along_rows(where(is_own, 1, unsqueeze(s, -2)));
  return scale_matrices(matmul(scale_columns(u, others), vh),
                        prims::conjugated(mul(determinant(u), determinant(vh))));
}

Tensor determinant_gradient(const Tensor& gradient, size_t, Span<Tensor> saved) {
  const Tensor& value = saved[1];
  if (value.has_data() && prims::item(any(eq(value, 0))).to_bool()) {
    return scale_matrices(cofactors_by_svd(saved[0]), gradient);
  }
  return scale_matrices(inverse_adjoint(saved[0]), mul(gradient, prims::conjugated(value)));
}

Tensor sign_gradient(const Tensor& gradient, size_t, Span<Tensor> saved) {
  if (!is_complex(gradient.dtype())) return zeros_like(saved[0]);
  const Tensor turn = prims::imaginary_part(mul(gradient, prims::conjugated(saved[1])));
  return scale_matrices(inverse_adjoint(saved[0]), mul(turn, Scalar::complex(0, 1)));
}

Two slogdet(const Tensor& a) {
  check_square(a, "linalg.slogdet");
  const Tensor pivots = signed_pivots(a);
  const Tensor sign = prims::convert_element_type(product_along_rows(sgn(pivots)), a.dtype());
  const Tensor size =
      prims::convert_element_type(sum(log(abs(pivots)), {-1}), prims::real_dtype(a.dtype()));
  const auto size_rule = [](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return scale_matrices(inverse_adjoint(saved[0]), gradient);
  };
  return {prims::with_derivative(sign, {a}, {sign_gradient, {a, {}}, true}),
          prims::with_derivative(size, {a}, {size_rule, {a}})};
}

Tensor logdet(const Tensor& a) {
  const auto [sign, size] = slogdet(a);
  if (is_complex(a.dtype())) return add(log(sign), size);
  return where(eq(sign, -1), double{NAN}, size);
}

}  // namespace

Tensor determinant(const Tensor& a) {
  check_square(a, "linalg.det");
  const Tensor value = prims::convert_element_type(product_along_rows(signed_pivots(a)), a.dtype());
  return prims::with_derivative(value, {a}, {determinant_gradient, {a, {}}, true});
}

void declare_determinants(Registry& registry) {
  registry.add("aten::linalg_det(Tensor A) -> Tensor", determinant, kDecomposes);
  registry.add("aten::det(Tensor self) -> Tensor", determinant);
  registry.add("aten::linalg_slogdet(Tensor A) -> (Tensor sign, Tensor logabsdet)", slogdet,
               kDecomposes);
  registry.add("aten::slogdet(Tensor self) -> (Tensor sign, Tensor logabsdet)", slogdet,
               kDecomposes);
  registry.add("aten::logdet(Tensor self) -> Tensor", logdet);
}

}  // namespace rl::ops::linalg
