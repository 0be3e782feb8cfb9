#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

namespace rl::ops::linalg {
namespace {

Tensor cholesky_gradient(const Tensor& lower, const Tensor& gradient) {
  const Tensor inner = tril(matmul(adjoint(lower), gradient));
  const Tensor hermitian = mul(add(inner, adjoint(tril(inner, -1))), 0.5);
  return solve_triangular_right(lower, solve_triangular(adjoint(lower), hermitian, {true}),
                                {false});
}

Two cholesky_ex(const Tensor& a, bool upper, bool check_errors) {
  check_square(a, "linalg.cholesky");
  const auto turned = [upper](const Tensor& t) { return upper ? adjoint(t) : t; };
  const auto [factor, info] = prims::linalg::cholesky(
      a, upper,
      {check_errors ? "linalg.cholesky" : "",
       "the matrix is not positive-definite in its leading minor of order {}"});
  const auto rule = [turned](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return cholesky_gradient(turned(saved[0]), turned(gradient));
  };
  return {prims::with_derivative(factor, {a}, {rule, {Tensor()}, true}), info};
}

Tensor cholesky(const Tensor& a, bool upper) { return std::get<0>(cholesky_ex(a, upper, true)); }

Tensor cholesky_solve(const Tensor& b, const Tensor& factor, bool upper) {
  check_system(factor, b, true, "cholesky_solve");
  const Tensor own = prims::detached(factor);
  const Tensor other = adjoint(own);
  const Tensor x =
      solve_triangular(upper ? own : other,
                       solve_triangular(upper ? other : own, prims::detached(b), {false}), {true});
  // As in PyTorch, the triangle that is not read has the gradient that it would have if it were.
  const auto rule = [upper](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    Tensor of_b = cholesky_solve(gradient, saved[0], upper);
    if (input == 1) return of_b;
    const Tensor half = matmul(of_b, adjoint(saved[1]));
    const Tensor of_product = neg(add(half, adjoint(half)));
    return upper ? matmul(saved[0], of_product) : matmul(of_product, saved[0]);
  };
  const Tensor all = expand_batch(factor, batch_of(x));
  return prims::with_derivative(x, {all, expand_batch(b, batch_of(x))}, {rule, {all, {}}, true});
}

Tensor cholesky_inverse(const Tensor& factor, bool upper) {
  check_square(factor, "cholesky_inverse");
  RL_CHECK(!factor.has_data() || !prims::item(any(eq(diagonal(factor, 0, -2, -1), 0))).to_bool(),
           "cholesky_inverse: the factor is singular, with a zero on its diagonal");
  return cholesky_solve(identity_like(factor, factor.size(-1), factor.size(-1)), factor, upper);
}

}  // namespace

void declare_cholesky(Registry& registry) {
  registry.add("aten::linalg_cholesky(Tensor self, *, bool upper=False) -> Tensor", cholesky,
               kDecomposes);
  registry.add("aten::cholesky(Tensor self, bool upper=False) -> Tensor", cholesky, kDecomposes);
  registry.add(
      "aten::linalg_cholesky_ex(Tensor self, *, bool upper=False, bool check_errors=False) -> "
      "(Tensor L, Tensor info)",
      cholesky_ex, kDecomposes);
  registry.add("aten::cholesky_solve(Tensor self, Tensor input2, bool upper=False) -> Tensor",
               cholesky_solve, kDecomposes);
  registry.add("aten::cholesky_inverse(Tensor self, bool upper=False) -> Tensor", cholesky_inverse,
               kDecomposes);
}

}  // namespace rl::ops::linalg
