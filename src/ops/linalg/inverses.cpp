#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Square systems of equations.
namespace rl::ops::linalg {
namespace {

Two solve_left(const Tensor& a, const Tensor& b, const Complaint& complaint = {}) {
  const auto [factors, pivots, info] = prims::linalg::lu(a, true, complaint);
  const Tensor x = lu_solve(factors, pivots, prims::detached(b), false);
  if (!prims::needs_history({a, b})) return {x, info};
  const auto rule = [](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    const Tensor of_b = std::get<0>(solve_left(adjoint(saved[0]), gradient));
    return input == 1 ? of_b : neg(matmul(of_b, adjoint(saved[1])));
  };
  const Tensor left = expand_batch(a, batch_of(x));
  return {prims::with_derivative(x, {left, expand_batch(b, batch_of(x))}, {rule, {left, {}}, true}),
          info};
}

Two solve_ex(const Tensor& a, const Tensor& b, bool left, bool check_errors) {
  check_square(a, "linalg.solve");
  const bool has_vectors = b.dim() == 1 || b.sizes() == a.sizes().drop_back(1);
  RL_CHECK(left || !has_vectors, "linalg.solve cannot solve XA = B for a vector B");
  const Tensor matrices = has_vectors ? unsqueeze(b, -1) : b;
  check_system(a, matrices, left, "linalg.solve");
  const auto turned = [left](const Tensor& t) { return left ? t : transpose(t, -2, -1); };
  const auto [x, info] =
      solve_left(turned(a), turned(matrices), if_singular("linalg.solve", check_errors));
  if (!has_vectors) return {turned(x), info};
  // PyTorch lays out a batch of vectors as it would a matrix.
  return {x.dim() > 2 ? column_major(squeeze(x, -1)) : squeeze(x, -1), info};
}

Tensor solve(const Tensor& a, const Tensor& b, bool left) {
  return std::get<0>(solve_ex(a, b, left, true));
}

Two inverse_ex(const Tensor& a, bool check_errors) {
  check_square(a, "linalg.inv");
  return inverse_with_info(a, if_singular("linalg.inv", check_errors));
}

Tensor tensor_inverse(const Tensor& self, int64_t split) {
  RL_CHECK(split > 0 && split <= self.dim(), "linalg.tensorinv cannot split {} at ind={}",
           describe(self), split);
  const Ints rows = self.sizes().first(split);
  Dims sizes(self.sizes().drop_front(split));
  const Tensor matrix = reshape(self, {element_count(rows), element_count(sizes)});
  sizes.append(rows);
  return reshape(inverse(matrix), sizes);
}

Tensor tensor_solve(const Tensor& self, const Tensor& other, std::optional<Ints> last_dims) {
  const Ints moved = last_dims.value_or(Ints());
  const uint64_t mask = dim_mask(moved, self.dim());
  Dims order;
  for (int64_t dim = 0; dim < self.dim(); ++dim) {
    if ((mask >> dim & 1) == 0) order.push_back(dim);
  }
  order.append(moved);
  const Tensor arranged = permute(self, order);
  const int64_t count = other.numel();
  RL_CHECK(other.dim() <= self.dim() &&
               element_count(arranged.sizes().first(other.dim())) == count &&
               element_count(arranged.sizes().drop_front(other.dim())) == count,
           "linalg.tensorsolve cannot make a square system of {} and {}", describe(self),
           describe(other));
  return reshape(solve(reshape(arranged, {count, count}), flatten(other), true),
                 arranged.sizes().drop_front(other.dim()));
}

}  // namespace

Two inverse_with_info(const Tensor& a, const Complaint& complaint) {
  const auto [x, info] =
      solve_left(prims::detached(a), identity_like(a, a.size(-1), a.size(-1)), complaint);
  const auto rule = [](const Tensor& gradient, size_t, Span<Tensor> saved) {
    const Tensor turned = adjoint(saved[0]);
    return neg(product_of({turned, gradient, turned}));
  };
  return {prims::with_derivative(x, {a}, {rule, {Tensor()}, true}), info};
}

Tensor inverse(const Tensor& a) { return std::get<0>(inverse_ex(a, true)); }

void declare_inverses(Registry& registry) {
  registry.add("aten::linalg_inv(Tensor A) -> Tensor", inverse, kDecomposes);
  registry.add("aten::inverse(Tensor self) -> Tensor", inverse, kDecomposes);
  registry.add(
      "aten::linalg_inv_ex(Tensor A, *, bool check_errors=False) -> (Tensor inverse, Tensor info)",
      inverse_ex, kDecomposes);
  registry.add("aten::linalg_solve(Tensor A, Tensor B, *, bool left=True) -> Tensor", solve,
               kDecomposes);
  registry.add(
      "aten::linalg_solve_ex(Tensor A, Tensor B, *, bool left=True, bool check_errors=False) -> "
      "(Tensor result, Tensor info)",
      solve_ex, kDecomposes);
  registry.add("aten::linalg_tensorinv(Tensor self, int ind=2) -> Tensor", tensor_inverse,
               kDecomposes);
  registry.add("aten::linalg_tensorsolve(Tensor self, Tensor other, int[]? dims=None) -> Tensor",
               tensor_solve, kDecomposes);
}

}  // namespace rl::ops::linalg
