#include <algorithm>
#include <numeric>

#include "ops/aten/elementwise.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "ops/linalg/host_batch.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Gaussian elimination with partial pivoting, in LAPACK's packed form.
namespace rl::ops::linalg {
namespace {

/// For each row of L U, the row of the matrix that it is; or the other way round.
Tensor order_of_rows(const Tensor& pivots, int64_t rows, bool reversed) {
  RL_CHECK(pivots.dtype() == DType::kInt32 && pivots.dim() > 0 && pivots.size(-1) <= rows,
           "expected at most {} int32 pivots for each matrix, but got {}", rows, describe(pivots));
  const HostWork host({pivots});
  const Tensor swaps = host.copy_in(pivots, DType::kInt32);
  Dims sizes(pivots.sizes());
  sizes.back() = rows;
  const Tensor orders = host.zeros(sizes, DType::kInt64);
  const int64_t count = pivots.size(-1);
  for (int64_t i = 0; host.has_data() && i * rows < orders.numel(); ++i) {
    int64_t* order = vector_at<int64_t>(orders, i);
    std::iota(order, order + rows, 0);
    for (int64_t step = 0; step < count; ++step) {
      const int64_t k = reversed ? count - 1 - step : step;
      const int64_t other = vector_at<int32_t>(swaps, i)[k];
      RL_CHECK(other >= 1 && other <= rows, "the pivot {} is not between 1 and {}", other, rows);
      std::swap(order[k], order[other - 1]);
    }
  }
  return host.result(orders, DType::kInt64);
}

Tensor permute_rows(const Tensor& matrices, const Tensor& pivots, bool reversed) {
  const Tensor order = order_of_rows(pivots, matrices.size(-2), reversed);
  const Tensor all =
      expand_batch(matrices, broadcast_sizes(batch_of(matrices), order.sizes().drop_back(1)));
  return gather(all, -2, expand(unsqueeze(order, -1), all.sizes()));
}

Tensor lower_factor(const Tensor& factors) {
  const int64_t rank = std::min(factors.size(-2), factors.size(-1));
  return add(tril(narrow(factors, -1, 0, rank), -1),
             identity_like(factors, factors.size(-2), rank));
}

Tensor upper_factor(const Tensor& factors) {
  return triu(narrow(factors, -2, 0, std::min(factors.size(-2), factors.size(-1))));
}

/// What lies beside or below the square part is a triangular solve with that part's factors.
Tensor lu_gradient(const Tensor& gradient, size_t, Span<Tensor> saved) {
  const Tensor& factors = saved[1];
  const int64_t rank = std::min(factors.size(-2), factors.size(-1));
  const bool is_wide = factors.size(-1) > rank;
  const int64_t dim = is_wide ? -1 : -2;
  const Tensor square = narrow(factors, dim, 0, rank);
  const Tensor both = adjoint(square);
  const Tensor rest = adjoint(slice(factors, dim, rank, {}));
  const Tensor given = slice(gradient, dim, rank, {});
  const Tensor of_rest = is_wide ? solve_triangular(both, given, {true, true})
                                 : solve_triangular_right(both, given, {false});
  const Tensor of_square =
      sub(narrow(gradient, dim, 0, rank),
          is_wide ? tril(matmul(of_rest, rest), -1) : triu(matmul(rest, of_rest)));
  const Tensor inner = add(tril(matmul(adjoint(lower_factor(square)), tril(of_square, -1)), -1),
                           triu(matmul(triu(of_square), adjoint(upper_factor(square)))));
  const Tensor first =
      solve_triangular_right(both, solve_triangular(both, inner, {true, true}), {false});
  return permute_rows(cat({first, of_rest}, dim), saved[0], true);
}

Three lu_factor_ex(const Tensor& a, bool pivot, bool check_errors) {
  check_matrices(a, "linalg.lu_factor");
  const auto [factors, pivots, info] =
      prims::linalg::lu(a, pivot, if_singular("linalg.lu_factor", check_errors));
  return {prims::with_derivative(factors, {a}, {lu_gradient, {pivots, {}}, true}), pivots, info};
}

Three lu_unpack(const Tensor& factors, const Tensor& pivots, bool unpacks_data,
                bool unpacks_pivots) {
  check_matrices(factors, "lu_unpack");
  const auto nothing = [&] { return prims::empty({0}, factors.dtype(), factors.device()); };
  const int64_t rows = factors.size(-2);
  RL_CHECK(!unpacks_pivots ||
               pivots.sizes() == Ints(batch_and(factors, {std::min(rows, factors.size(-1))})),
           "the pivots {} do not fit the factors {}", describe(pivots), describe(factors));
  return {
      unpacks_pivots ? permute_rows(identity_like(factors, rows, rows), pivots, true) : nothing(),
      unpacks_data ? lower_factor(factors) : nothing(),
      unpacks_data ? upper_factor(factors) : nothing()};
}

Tensor checked_lu_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool left,
                        bool transposed) {
  check_system(factors, b, left, "linalg.lu_solve");
  RL_CHECK(pivots.dtype() == DType::kInt32 && pivots.sizes() == factors.sizes().drop_back(1),
           "the pivots {} do not fit the factors {}", describe(pivots), describe(factors));
  if (left) return lu_solve(factors, pivots, b, transposed);
  return adjoint(lu_solve(factors, pivots, adjoint(b), !transposed));
}

}  // namespace

Tensor lu_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool transposed) {
  if (!prims::needs_history({factors, b})) {
    const Dims batch = broadcast_sizes(batch_of(factors), batch_of(b));
    return prims::linalg::lu_solve(expand_batch(factors, batch), expand_batch(pivots, batch, 1),
                                   expand_batch(b, batch), transposed);
  }
  if (!transposed) {
    return solve_triangular(
        factors, solve_triangular(factors, permute_rows(b, pivots, false), {false, true}), {true});
  }
  const Tensor both = adjoint(factors);
  return column_major(permute_rows(
      solve_triangular(both, solve_triangular(both, b, {false}), {true, true}), pivots, true));
}

void declare_lu(Registry& registry) {
  registry.add(
      "aten::linalg_lu_factor_ex(Tensor A, *, bool pivot=True, bool check_errors=False) -> "
      "(Tensor LU, Tensor pivots, Tensor info)",
      lu_factor_ex, kDecomposes);
  registry.add(
      "aten::_lu_with_info(Tensor self, bool pivot=True, bool check_errors=True) -> "
      "(Tensor LU, Tensor pivots, Tensor info)",
      [](const Tensor& a, bool pivot, bool) { return lu_factor_ex(a, pivot, false); });
  registry.add(
      "aten::linalg_lu_factor(Tensor A, *, bool pivot=True) -> (Tensor LU, Tensor pivots)",
      [](const Tensor& a, bool pivot) {
        const Three result = lu_factor_ex(a, pivot, true);
        return Two(std::get<0>(result), std::get<1>(result));
      },
      kDecomposes);
  registry.add(
      "aten::linalg_lu(Tensor A, *, bool pivot=True) -> (Tensor P, Tensor L, Tensor U)",
      [](const Tensor& a, bool pivot) {
        const Three result = lu_factor_ex(a, pivot, false);
        return lu_unpack(std::get<0>(result), std::get<1>(result), true, pivot);
      },
      kDecomposes | kOnHost);
  registry.add(
      "aten::lu_unpack(Tensor LU_data, Tensor LU_pivots, bool unpack_data=True, "
      "bool unpack_pivots=True) -> (Tensor P, Tensor L, Tensor U)",
      lu_unpack, kDecomposes | kOnHost);
  registry.add(
      "aten::linalg_lu_solve(Tensor LU, Tensor pivots, Tensor B, *, bool left=True, "
      "bool adjoint=False) -> Tensor",
      checked_lu_solve, kDecomposes);
  registry.add(
      "aten::lu_solve(Tensor self, Tensor LU_data, Tensor LU_pivots) -> Tensor",
      [](const Tensor& b, const Tensor& factors, const Tensor& pivots) {
        return checked_lu_solve(factors, pivots, b, true, false);
      },
      kDecomposes);
}

}  // namespace rl::ops::linalg
