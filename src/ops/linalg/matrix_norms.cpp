#include <cmath>

#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/families.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Norms of matrices, and condition numbers. Only the orders 2, -2 and 'nuc' need the host.
namespace rl::ops::linalg {
namespace {

void check_two_dims(const Tensor& self, Ints dims) {
  RL_CHECK(self.dim() >= 2 && dims.size() == 2, "a matrix norm cannot run over dimensions {} of {}",
           to_string(dims), describe(self));
  dim_mask(dims, self.dim());
}

/// The singular values of the matrices in `dims`. They lie along the first, and the second has
/// size 1.
Tensor spectrum_along(const Tensor& self, Ints dims, MaybeDType dtype) {
  const int64_t first = wrap_dim(dims[0], self.dim());
  const int64_t second = wrap_dim(dims[1], self.dim());
  const int64_t shifted = second > first ? second - 1 : second;
  const Tensor matrices = movedim(movedim(self, first, -1), shifted, -1);
  const Tensor values =
      singular_values(prims::convert_element_type(matrices, dtype.value_or(self.dtype())));
  return movedim(movedim(unsqueeze(values, -1), -1, shifted), -1, first);
}

Tensor matrix_norm(const Tensor& self, const Scalar& given, Ints dims, bool keepdim,
                   MaybeDType dtype) {
  check_two_dims(self, dims);
  const double order = given.to_double();
  const double magnitude = std::abs(order);
  RL_CHECK(magnitude == 1 || magnitude == 2 || std::isinf(magnitude),
           "there is no matrix norm of order {}", order);
  const Tensor sizes = magnitude == 2
                           ? spectrum_along(self, dims, dtype)
                           : vector_norm(self, 1, {dims[magnitude == 1 ? 0 : 1]}, true, dtype);
  const auto reduce = order < 0 ? amin : amax;
  const bool is_empty = order > 0 && sizes.numel() == 0;
  return ReducedDims(self, dims, keepdim)
      .finish(prims::contiguous(is_empty ? sum(sizes, dims, true) : reduce(sizes, dims, true)));
}

Tensor named_matrix_norm(const Tensor& self, std::string_view order, MaybeDims given, bool keepdim,
                         MaybeDType dtype) {
  RL_CHECK(order == "fro" || order == "nuc", "there is no matrix norm '{}'", order);
  RL_CHECK(given || self.dim() == 2, "a matrix norm needs a matrix, but got {}", describe(self));
  const Dims dims = given ? Dims(*given) : Dims{0, 1};
  check_two_dims(self, dims);
  if (order == "fro") return vector_norm(self, 2, dims, keepdim, dtype);
  return sum(spectrum_along(self, dims, dtype), dims, keepdim);
}

Tensor any_norm(const Tensor& self, std::optional<Scalar> order, MaybeDims dims, bool keepdim,
                MaybeDType dtype) {
  const size_t count = dims ? dims->size() : self.sizes().size();
  RL_CHECK(count == 1 || count == 2 || (!order && !dims),
           "linalg.norm runs over one or two dimensions, not {}", count);
  if (order && count == 2)
    return matrix_norm(self, *order, dims.value_or(Ints({0, 1})), keepdim, dtype);
  return vector_norm(self, order.value_or(2).to_double(), dims.value_or(Ints()), keepdim, dtype);
}

/// The norm of each matrix times that of its inverse, or infinity if it has none.
Tensor condition_by(const Tensor& a, FunctionRef<Tensor(const Tensor&)> norm) {
  check_square(a, "linalg.cond");
  const auto [inverted, info] = inverse_with_info(a);
  const Tensor product =
      mul(norm(a), norm(masked_fill(inverted, view(ne(info, 0), batch_and(a, {1, 1})), 1)));
  return masked_fill(product, ne(info, 0), HUGE_VAL);
}

Tensor condition(const Tensor& a, std::optional<Scalar> given) {
  check_matrices(a, "linalg.cond");
  if (a.numel() == 0) return prims::nothing_from({a}, batch_of(a), prims::real_dtype(a.dtype()));
  const double order = given.value_or(2).to_double();
  if (std::abs(order) != 2) {
    return condition_by(a, [&](const Tensor& m) {
      return matrix_norm(m, order, {-2, -1}, false, {});
    });
  }
  const Tensor values = singular_values(a);
  return div(select(values, -1, order > 0 ? 0 : -1), select(values, -1, order > 0 ? -1 : 0));
}

Tensor named_condition(const Tensor& a, std::string_view order) {
  return condition_by(a, [&](const Tensor& m) {
    return named_matrix_norm(m, order, Ints({-2, -1}), false, {});
  });
}

}  // namespace

#define RL_MATRIX_NORM_END "bool keepdim=False, *, ScalarType? dtype=None) -> Tensor"

void declare_matrix_norms(Registry& registry) {
  registry.add(
      "aten::linalg_norm(Tensor self, Scalar? ord=None, int[1]? dim=None, " RL_MATRIX_NORM_END,
      any_norm, kDecomposes);
  registry.add(
      "aten::linalg_norm.ord_str(Tensor self, str ord, int[1]? dim=None, " RL_MATRIX_NORM_END,
      named_matrix_norm, kDecomposes);
  registry.add(
      "aten::linalg_matrix_norm(Tensor self, Scalar ord, int[] dim=[-2, -1], " RL_MATRIX_NORM_END,
      matrix_norm, kDecomposes);
  registry.add(
      "aten::linalg_matrix_norm.str_ord(Tensor self, str ord='fro', int[] dim=[-2, "
      "-1], " RL_MATRIX_NORM_END,
      named_matrix_norm, kDecomposes);
  registry.add(
      "aten::nuclear_norm(Tensor self, bool keepdim=False) -> Tensor",
      [](const Tensor& self, bool keepdim) {
        return named_matrix_norm(self, "nuc", {}, keepdim, {});
      },
      kDecomposes);
  registry.add(
      "aten::nuclear_norm.dim(Tensor self, int[2] dim, bool keepdim=False) -> Tensor",
      [](const Tensor& self, Ints dims, bool keepdim) {
        return named_matrix_norm(self, "nuc", dims, keepdim, {});
      },
      kDecomposes);
  registry.add("aten::linalg_cond(Tensor self, Scalar? p=None) -> Tensor", condition, kDecomposes);
  registry.add("aten::linalg_cond.p_str(Tensor self, str p) -> Tensor", named_condition,
               kDecomposes);
}

}  // namespace rl::ops::linalg
