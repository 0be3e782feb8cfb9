#include <algorithm>

#include "base/deadline.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"

// Householder reflections, in LAPACK's packed form and with its signs.
namespace rl::ops::linalg {
namespace {

/// The first `width` columns of Q and rows of R. There are at least as many as the smaller size.
Two qr_of_width(const Tensor& a, int64_t width);

Two geqrf(const Tensor& a) {
  check_matrices(a, "geqrf");
  const auto [packed, taus] = prims::linalg::qr(a);
  const prims::Derivative none = prims::Derivative::missing("geqrf");
  return {prims::with_derivative(packed, {a}, none), prims::with_derivative(taus, {a}, none)};
}

/// For a matrix that is not wide.
Tensor qr_gradient(const Tensor& a, const Tensor& gradient, bool is_of_q) {
  const auto [q, r] = qr_of_width(a, a.size(-1));
  const Tensor inner = is_of_q ? neg(matmul(adjoint(q), gradient)) : matmul(gradient, adjoint(r));
  const Tensor above = triu(inner, 1);
  const Tensor hermitian =
      add(add(above, adjoint(above)),
          mul(prims::real_part(inner), identity_like(r, a.size(-1), a.size(-1))));
  const Tensor turned = matmul(q, hermitian);
  return solve_triangular_right(adjoint(r), is_of_q ? add(turned, gradient) : turned, {false});
}

Two qr(const Tensor& a, std::string_view mode) {
  check_matrices(a, "linalg.qr");
  RL_CHECK(mode == "reduced" || mode == "complete" || mode == "r",
           "the mode of linalg.qr must be 'reduced', 'complete' or 'r', not '{}'", mode);
  const auto [q, r] =
      qr_of_width(a, mode == "complete" ? a.size(-2) : std::min(a.size(-2), a.size(-1)));
  return {mode == "r" ? prims::empty({0}, a.dtype(), a.device()) : q, r};
}

/// Q times `matrices`, or its adjoint if `transposed`.
Tensor apply_reflections(const Tensor& packed, const Tensor& taus, Tensor matrices,
                         bool transposed) {
  if (!prims::needs_history({packed, taus, matrices}))
    return prims::linalg::Reflections{packed, taus}.times(matrices, matrices.size(-1), transposed);
  const int64_t count = taus.size(-1);
  const Tensor vectors =
      add(tril(narrow(packed, -1, 0, count), -1), identity_like(packed, packed.size(-2), count));
  const Tensor scaled = scale_columns(vectors, transposed ? prims::conjugated(taus) : taus);
  const Tensor rows = adjoint(vectors);
  for (int64_t step = 0; step < count; ++step) {
    Deadline::check();
    const int64_t k = transposed ? step : count - 1 - step;
    matrices =
        sub(matrices, mul(narrow(scaled, -1, k, 1), matmul(narrow(rows, -2, k, 1), matrices)));
  }
  return prims::copy(matrices, matrices.dtype(), column_major_strides(matrices.sizes()));
}

void check_reflections(const Tensor& packed, const Tensor& taus, std::string_view name) {
  check_matrices(packed, name);
  RL_CHECK(taus.dtype() == packed.dtype() && taus.dim() > 0 &&
               taus.sizes().drop_back(1) == batch_of(packed) &&
               taus.size(-1) <= std::min(packed.size(-2), packed.size(-1)),
           "{} got a tau of {}, which does not fit the reflections {}", name, describe(taus),
           describe(packed));
}

Tensor householder_product(const Tensor& packed, const Tensor& taus) {
  check_reflections(packed, taus, "linalg.householder_product");
  RL_CHECK(packed.size(-2) >= packed.size(-1),
           "linalg.householder_product needs no fewer rows than columns, but got {}",
           describe(packed));
  if (!prims::needs_history({packed, taus}))
    return prims::linalg::Reflections{packed, taus}.times({}, packed.size(-1));
  const Tensor identity = identity_like(packed, packed.size(-2), packed.size(-1));
  if (taus.numel() == 0) {
    return column_major(
        add(prims::nothing_from({packed, taus}, packed.sizes(), packed.dtype()), identity));
  }
  return apply_reflections(packed, taus, expand(identity, packed.sizes()), false);
}

Tensor ormqr(const Tensor& packed, const Tensor& taus, const Tensor& other, bool left,
             bool transposed) {
  check_reflections(packed, taus, "ormqr");
  RL_CHECK(other.dtype() == packed.dtype() && other.dim() == packed.dim() &&
               batch_of(other) == batch_of(packed) && other.size(left ? -2 : -1) == packed.size(-2),
           "ormqr cannot multiply {} by the reflections {}", describe(other), describe(packed));
  if (left) return apply_reflections(packed, taus, other, transposed);
  return column_major(adjoint(apply_reflections(packed, taus, adjoint(other), !transposed)));
}

Two qr_of_width(const Tensor& a, int64_t width) {
  const int64_t rows = a.size(-2);
  if (prims::needs_history({a}) && a.size(-1) > rows) {
    // The first columns decide Q, and the rest of R follows from it.
    const auto [q, r] = qr_of_width(narrow(a, -1, 0, rows), rows);
    return {q, column_major(cat({r, matmul(adjoint(q), slice(a, -1, rows, {}))}, -1))};
  }
  const prims::linalg::Reflections reflections = prims::linalg::qr(a);
  const Tensor q = reflections.times({}, width);
  const auto derivative = [&](bool is_of_q) -> prims::Derivative {
    if (width > a.size(-1)) return prims::Derivative::missing("the complete QR of a tall matrix");
    return {[is_of_q](const Tensor& gradient, size_t, Span<Tensor> saved) {
              return qr_gradient(saved[0], gradient, is_of_q);
            },
            {a}};
  };
  return {prims::with_derivative(q, {a}, derivative(true)),
          prims::with_derivative(
              column_major(transpose(
                  tril(transpose(narrow(reflections.packed, -2, 0, width), -2, -1)), -2, -1)),
              {a}, derivative(false))};
}

}  // namespace

void declare_qr(Registry& registry) {
  registry.add("aten::linalg_qr(Tensor A, str mode='reduced') -> (Tensor Q, Tensor R)", qr,
               kDecomposes);
  registry.add(
      "aten::qr(Tensor self, bool some=True) -> (Tensor Q, Tensor R)",
      [](const Tensor& a, bool some) { return qr(a, some ? "reduced" : "complete"); }, kDecomposes);
  registry.add("aten::geqrf(Tensor self) -> (Tensor a, Tensor tau)", geqrf, kDecomposes);
  registry.add("aten::linalg_householder_product(Tensor input, Tensor tau) -> Tensor",
               householder_product, kOut);
  registry.add("aten::orgqr(Tensor self, Tensor input2) -> Tensor", householder_product, kOut);
  registry.add(
      "aten::ormqr(Tensor self, Tensor input2, Tensor input3, bool left=True, bool "
      "transpose=False) -> Tensor",
      ormqr, kOut);
}

}  // namespace rl::ops::linalg
