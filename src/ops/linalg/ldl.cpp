#include <algorithm>

#include "base/deadline.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "ops/linalg/host_batch.h"
#include "prims/autograd/tape.h"
#include "tensor/geometry.h"

// The Bunch-Kaufman factorization of a symmetric or Hermitian matrix, in LAPACK's packed form. D
// has blocks of one or two rows. A block's pivot is the row, from 1, that was swapped with its
// last; a block of two has it twice, negated. A swap does not reach the columns of L before it.
namespace rl::ops::linalg {
namespace {

template <typename T>
struct Symmetric {
  /// The element across the diagonal from one that has this value.
  T mirror(T value) const { return is_hermitian ? conjugate(value) : value; }

  /// The x of D x = (first, second), for the block of two rows at k.
  std::pair<T, T> solve_block(int64_t k, T first, T second) const {
    const T below = a(k + 1, k);
    const T top = a(k, k) / mirror(below);
    const T bottom = a(k + 1, k + 1) / below;
    const T divisor = top * bottom - 1.0;
    first /= mirror(below);
    second /= below;
    return {(bottom * first - second) / divisor, (top * second - first) / divisor};
  }

  /// The largest element off the diagonal in column j, from row k on, and its row.
  std::pair<double, int64_t> largest_beside(int64_t j, int64_t k) const {
    std::pair<double, int64_t> best{0, k};
    for (int64_t i = k; i < a.rows; ++i) {
      if (i != j && pivot_size(a(i, j)) > best.first) best = {pivot_size(a(i, j)), i};
    }
    return best;
  }

  /// The size of the block at k, and the row to swap with its last.
  std::pair<int64_t, int64_t> choose_block(int64_t k) const {
    const double share = (1 + std::sqrt(17.0)) / 8;
    const double own = pivot_size(a(k, k));
    const auto [in_column, row] = largest_beside(k, k);
    if (!(own < share * in_column)) return {1, k};
    const double in_row = largest_beside(row, k).first;
    if (own >= share * in_column * (in_column / in_row)) return {1, k};
    return {pivot_size(a(row, row)) >= share * in_row ? 1 : 2, row};
  }

  /// Takes the block at k out of the rest, whose two triangles are both kept.
  void eliminate_block(int64_t k, int64_t size) const {
    const int64_t rest = k + size;
    for (int64_t j = rest; j < a.rows; ++j) {
      const auto [first, second] =
          size == 1 ? std::pair(a(k, j) / a(k, k), T()) : solve_block(k, a(k, j), a(k + 1, j));
      subtract_multiple(&a(rest, j), &a(rest, k), first, a.rows - rest);
      a(k, j) = first;
      if (size == 2) {
        subtract_multiple(&a(rest, j), &a(rest, k + 1), second, a.rows - rest);
        a(k + 1, j) = second;
      }
      if (is_hermitian) a(j, j) = std::real(a(j, j));
    }
    for (int64_t i = k; i < rest; ++i) {
      for (int64_t j = rest; j < a.rows; ++j) a(j, i) = mirror(a(i, j));
    }
  }

  int32_t factor(int32_t* pivots) const {
    for (int64_t j = 0; j < a.rows; ++j) {
      for (int64_t i = 0; i < j; ++i) a(i, j) = mirror(a(j, i));
      if (is_hermitian) a(j, j) = std::real(a(j, j));
    }
    int32_t first_zero = 0;
    for (int64_t k = 0; k < a.rows;) {
      Deadline::check();
      const auto [size, row] = choose_block(k);
      for (int64_t i = k; i < a.rows; ++i) std::swap(a(k + size - 1, i), a(row, i));
      for (int64_t i = k; i < a.rows; ++i) std::swap(a(i, k + size - 1), a(i, row));
      if (size == 2 || a(k, k) != T()) {
        eliminate_block(k, size);
      } else if (first_zero == 0) {
        first_zero = static_cast<int32_t>(k + 1);
      }
      std::fill_n(pivots + k, size, static_cast<int32_t>(size == 1 ? row + 1 : -row - 1));
      k += size;
    }
    for (int64_t j = 0; j < a.rows; ++j) std::fill_n(&a(0, j), j, T());
    return first_zero;
  }

  /// Solves with the blocks from k on, and returns where the next begins.
  int64_t solve_forward(int64_t k, const int32_t* pivots, T* x) const {
    const int64_t rest = k + (pivots[k] < 0 ? 2 : 1);
    const int64_t row = std::abs(int64_t{pivots[k]});
    RL_CHECK(row >= 1 && row <= a.rows && rest <= a.rows && pivots[rest - 1] == pivots[k],
             "linalg.ldl_solve got the pivot {}, which linalg.ldl_factor cannot give", pivots[k]);
    std::swap(x[rest - 1], x[row - 1]);
    for (int64_t i = k; i < rest; ++i)
      subtract_multiple(x + rest, &a(0, i) + rest, x[i], a.rows - rest);
    if (rest == k + 1) {
      x[k] /= a(k, k);
    } else {
      std::tie(x[k], x[k + 1]) = solve_block(k, x[k], x[k + 1]);
    }
    return rest;
  }

  void solve(const int32_t* pivots, T* x) const {
    for (int64_t k = 0; k < a.rows;) k = solve_forward(k, pivots, x);
    for (int64_t rest = a.rows; rest > 0;) {
      const int64_t k = rest - (pivots[rest - 1] < 0 ? 2 : 1);
      for (int64_t j = k; j < rest; ++j) {
        x[j] -= sum_in_parts<T>(a.rows - rest,
                                [&](int64_t i) { return mirror(a(rest + i, j)) * x[rest + i]; });
      }
      std::swap(x[rest - 1], x[std::abs(pivots[k]) - 1]);
      rest = k;
    }
  }

  MatrixView<T> a;
  bool is_hermitian;
};

Three ldl_factor_ex(const Tensor& a, bool hermitian, bool check_errors) {
  check_square(a, "linalg.ldl_factor");
  const HostBatch host({a});
  const Tensor factors = host.matrices(a);
  const Tensor pivots = host.new_items({a.size(-1)}, DType::kInt32);
  const Tensor info = host.new_items({}, DType::kInt32);
  host.for_each([&]<typename T>(T, int64_t i) {
    info.data<int32_t>()[i] =
        Symmetric<T>{matrix_at<T>(factors, i), hermitian}.factor(vector_at<int32_t>(pivots, i));
  });
  if (info.has_data()) {
    if_singular("linalg.ldl_factor", check_errors)
        .check({info.data<int32_t>(), size_t(info.numel())}, info.dim() > 0);
  }
  return {prims::with_derivative(host.result(factors, a.dtype()), {a},
                                 prims::Derivative::missing("linalg.ldl_factor")),
          host.result(pivots, DType::kInt32), host.result(info, DType::kInt32)};
}

Tensor ldl_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool hermitian) {
  check_system(factors, b, true, "linalg.ldl_solve");
  RL_CHECK(is_integer(pivots.dtype()) && pivots.sizes() == factors.sizes().drop_back(1),
           "the pivots {} do not fit the factors {}", describe(pivots), describe(factors));
  const Dims batch = broadcast_sizes(batch_of(factors), batch_of(b));
  const HostBatch host({expand_batch(factors, batch), pivots, b});
  const Tensor blocks = host.matrices(factors);
  const Tensor swaps = host.copy_in(expand_batch(pivots, batch, 1), DType::kInt32);
  const Tensor x = host.matrices(b);
  host.for_each([&]<typename T>(T, int64_t i) {
    const MatrixView<T> columns = matrix_at<T>(x, i);
    for (int64_t j = 0; j < columns.columns; ++j) {
      Symmetric<T>{matrix_at<T>(blocks, i), hermitian}.solve(vector_at<int32_t>(swaps, i),
                                                             &columns(0, j));
    }
  });
  return prims::with_derivative(host.result(x, b.dtype()), {factors, b},
                                prims::Derivative::missing("linalg.ldl_solve"));
}

}  // namespace

void declare_ldl(Registry& registry) {
  registry.add(
      "aten::linalg_ldl_factor_ex(Tensor self, *, bool hermitian=False, bool check_errors=False) "
      "-> "
      "(Tensor LD, Tensor pivots, Tensor info)",
      ldl_factor_ex, kDecomposes | kOnHost);
  registry.add(
      "aten::linalg_ldl_factor(Tensor self, *, bool hermitian=False) -> (Tensor LD, Tensor pivots)",
      [](const Tensor& a, bool hermitian) {
        const Three result = ldl_factor_ex(a, hermitian, true);
        return Two(std::get<0>(result), std::get<1>(result));
      },
      kDecomposes | kOnHost);
  registry.add(
      "aten::linalg_ldl_solve(Tensor LD, Tensor pivots, Tensor B, *, bool hermitian=False) -> "
      "Tensor",
      ldl_solve, kDecomposes | kOnHost);
}

}  // namespace rl::ops::linalg
