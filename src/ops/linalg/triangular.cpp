#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::linalg {
namespace {

Two old_triangular_solve(const Tensor& b, const Tensor& a, bool upper, bool transposed, bool unit) {
  check_system(a, b, true, "triangular_solve");
  const Tensor x =
      solve_triangular(transposed ? transpose(a, -2, -1) : a, b, {upper != transposed, unit});
  const Tensor all = expand_batch(a, batch_of(x));
  return {x, prims::copy(all, a.dtype(), column_major_strides(all.sizes()))};
}

}  // namespace

Tensor solve_triangular(const Tensor& a, const Tensor& b, Triangle triangle) {
  const Dims batch = broadcast_sizes(batch_of(a), batch_of(b));
  const Tensor left = expand_batch(a, batch);
  const Tensor right = expand_batch(b, batch);
  const Tensor x = prims::linalg::substitute(left, right, triangle);
  const auto rule = [triangle](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    Tensor of_b =
        solve_triangular(adjoint(saved[0]), gradient, {!triangle.is_upper, triangle.is_unit});
    if (input == 1) return of_b;
    const Tensor whole = neg(matmul(of_b, adjoint(saved[1])));
    const int64_t offset = triangle.is_unit ? 1 : 0;
    return triangle.is_upper ? triu(whole, offset) : tril(whole, -offset);
  };
  return prims::with_derivative(x, {left, right}, {rule, {left, {}}, true});
}

Tensor solve_triangular_right(const Tensor& a, const Tensor& b, Triangle triangle) {
  return transpose(solve_triangular(transpose(a, -2, -1), transpose(b, -2, -1),
                                    {!triangle.is_upper, triangle.is_unit}),
                   -2, -1);
}

void declare_triangular(Registry& registry) {
  registry.add(
      "aten::linalg_solve_triangular(Tensor self, Tensor B, *, bool upper, bool left=True, "
      "bool unitriangular=False) -> Tensor",
      [](const Tensor& a, const Tensor& b, bool upper, bool left, bool unit) {
        check_system(a, b, left, "linalg.solve_triangular");
        return (left ? solve_triangular : solve_triangular_right)(a, b, {upper, unit});
      },
      kDecomposes);
  registry.add(
      "aten::triangular_solve(Tensor self, Tensor A, bool upper=True, bool transpose=False, "
      "bool unitriangular=False) -> (Tensor X, Tensor M)",
      old_triangular_solve, kDecomposes);
}

}  // namespace rl::ops::linalg
