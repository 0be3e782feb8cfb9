#include "backends/cpu/linalg/elimination.h"

#include "backends/cpu/linalg/blocks.h"

namespace rl::cpu::linalg {
namespace {

constexpr int64_t kPanelColumns = 16;

/// Swaps row k with its pivot's, for each k from `first` on by `step`, until `end`.
template <typename T>
void swap_pivot_rows(const Matrix<T>& a, const int32_t* pivots, int64_t first, int64_t end,
                     int64_t step = 1) {
  const int64_t apart = a.column_step;
  for (int64_t j = 0; j < a.columns; j += 4) {
    T* const column = a.column(j);
    const int64_t width = a.columns - j;
    for (int64_t k = first; k != end; k += step) {
      const int64_t other = pivots[k] - 1;
      if (other == k) continue;
      for (int64_t c = 0; c < 4; ++c) {
        if (c < width) std::swap(column[c * apart + k], column[c * apart + other]);
      }
    }
  }
}

/// The code of a matrix from those of its parts, of which the second begins at `cut`.
int32_t joined_code(int32_t first, int32_t second, int64_t cut) {
  return first != 0 || second == 0 ? first : static_cast<int32_t>(cut + second);
}

/// For a matrix that is not wide. It spoils the upper triangle.
template <typename T>
int32_t take_roots(const Matrix<T>& a) {
  if (a.columns <= kPanelColumns) return loops<T>().take_roots(a);
  const int64_t cut = halfway(a.columns, kPanelColumns);
  if (const int32_t code = take_roots(a.some_columns(0, cut))) return code;
  const Matrix<T> below = a.block(cut, 0, a.rows - cut, cut);
  Blocks<T>::multiply(a.from(cut, cut), Update::kSubtract, below,
                      below.some_rows(0, a.columns - cut).adjoint(), 0);
  return joined_code(0, take_roots(a.from(cut, cut)), cut);
}

}  // namespace

template <typename T>
int32_t Elimination<T>::cholesky(const Matrix<T>& a) {
  const int32_t code = take_roots(a);
  for (int64_t j = 0; j < a.columns; ++j) std::fill_n(a.column(j), j, T());
  return code;
}

template <typename T>
int32_t Elimination<T>::lu(const Matrix<T>& a, int32_t* pivots, bool swaps_rows) {
  if (a.is_empty()) return 0;
  const bool is_wide = a.columns > a.rows;
  if (!is_wide && a.columns <= kPanelColumns) return loops<T>().eliminate(a, pivots, swaps_rows);
  const int64_t cut = is_wide ? a.rows : halfway(a.columns, kPanelColumns);
  const int32_t code = lu(a.some_columns(0, cut), pivots, swaps_rows);
  const Matrix<T> beside = a.block(0, cut, cut, a.columns - cut);
  swap_pivot_rows(a.from(0, cut), pivots, 0, cut);
  Blocks<T>::substitute(a.block(0, 0, cut, cut), {false, true}, beside);
  if (is_wide) return code;
  Blocks<T>::multiply(a.from(cut, cut), Update::kSubtract, a.block(cut, 0, a.rows - cut, cut),
                      beside);
  const int32_t later = lu(a.from(cut, cut), pivots + cut, swaps_rows);
  for (int64_t k = cut; k < a.columns; ++k) pivots[k] += static_cast<int32_t>(cut);
  swap_pivot_rows(a.some_columns(0, cut), pivots, cut, a.columns);
  return joined_code(code, later, cut);
}

template <typename T>
void Elimination<T>::lu_solve(const Matrix<T>& factors, const int32_t* pivots, bool is_adjoint,
                              const Matrix<T>& b) {
  const Matrix<T> a = is_adjoint ? factors.adjoint() : factors;
  if (!is_adjoint) swap_pivot_rows(b, pivots, 0, b.rows);
  Blocks<T>::solve(a, {false, !is_adjoint}, b);
  Blocks<T>::solve(a, {true, is_adjoint}, b);
  if (is_adjoint) swap_pivot_rows(b, pivots, b.rows - 1, -1, -1);
}

template struct Elimination<float>;
template struct Elimination<double>;
template struct Elimination<Complex>;

}  // namespace rl::cpu::linalg
