#include "ops/linalg/support.h"

#include "ops/aten/elementwise.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::linalg {

void check_matrices(const Tensor& a, std::string_view name) {
  const DType real = prims::real_dtype(a.dtype());
  RL_CHECK(real == DType::kFloat32 || real == DType::kFloat64,
           "{} needs float32, float64 or complex matrices, but got {}", name, describe(a));
  RL_CHECK(a.dim() >= 2, "{} needs at least 2 dimensions, but got {}", name, describe(a));
}

void check_square(const Tensor& a, std::string_view name) {
  check_matrices(a, name);
  RL_CHECK(a.size(-2) == a.size(-1), "{} needs square matrices, but got {}", name, describe(a));
}

void check_system(const Tensor& a, const Tensor& b, bool left, std::string_view name) {
  check_square(a, name);
  check_matrices(b, name);
  RL_CHECK(a.dtype() == b.dtype() && b.size(left ? -2 : -1) == a.size(-1),
           "{} cannot solve {} for A of {} and B of {}", name, left ? "AX = B" : "XA = B",
           describe(a), describe(b));
}

void check_finite(const Tensor& a, std::string_view name) {
  RL_CHECK(!a.has_data() || !prims::item(any(isnan(sub(a, a)))).to_bool(),
           "{} cannot converge, as the matrix has non-finite values", name);
}

Dims batch_and(const Tensor& matrices, Ints last) {
  Dims sizes(batch_of(matrices));
  sizes.append(last);
  return sizes;
}

Tensor expand_batch(const Tensor& tensor, Ints batch, int64_t rank) {
  Dims sizes(batch);
  sizes.append(tensor.sizes().last(rank));
  return expand(tensor, sizes);
}

Tensor column_major(const Tensor& matrices) {
  const Dims strides = column_major_strides(matrices.sizes());
  return matrices.strides() == Ints(strides) ? matrices
                                             : prims::copy(matrices, matrices.dtype(), strides);
}

Tensor adjoint(const Tensor& matrices) { return transpose(prims::conjugated(matrices), -2, -1); }

Tensor identity_like(const Tensor& model, int64_t rows, int64_t columns) {
  return prims::map([&](Term i, Term j) { return equal(i, j).to(model.dtype()); },
                    unsqueeze(prims::iota(rows, model.device()), 1),
                    prims::iota(columns, model.device()));
}

Tensor scale_columns(const Tensor& matrices, const Tensor& factors) {
  return mul(matrices, unsqueeze(factors, -2));
}

Tensor gaps_between(const Tensor& values) {
  return add(sub(unsqueeze(values, -2), unsqueeze(values, -1)),
             identity_like(values, values.size(-1), values.size(-1)));
}

Tensor product_of(Span<Tensor> factors) {
  Tensor product = factors[0];
  for (const Tensor& factor : factors.drop_front(1)) product = matmul(product, factor);
  return product;
}

}  // namespace rl::ops::linalg
