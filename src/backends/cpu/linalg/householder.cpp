#include "backends/cpu/linalg/householder.h"

#include <cmath>
#include <limits>

#include "backends/cpu/linalg/blocks.h"

namespace rl::cpu::linalg {
namespace {

/// So many reflections are applied together, as products.
constexpr int64_t kBlockReflections = 32;
/// So few columns are better reflected by one at a time.
constexpr int64_t kFewColumns = 16;

/// Q c is c - V w, where each row of w depends on V^H c and on the rows of the reflections that act
/// before its own. That is a triangular system.
template <typename T>
void apply_block(const Matrix<T>& packed, const T* taus, bool is_adjoint, const Matrix<T>& c) {
  const int64_t count = packed.columns;
  const ScratchMatrix<T> v(packed.rows, count);
  loops<T>().copy(v, packed);
  for (int64_t k = 0; k < count; ++k) {
    std::fill_n(v.column(k), k, T());
    v(k, k) = 1;
  }
  const ScratchMatrix<T> projections(count, packed.rows);
  loops<T>().copy(projections, v.adjoint());
  const auto scale_rows = [&](const Matrix<T>& m) {
    for (int64_t j = 0; j < m.columns; ++j) {
      T* const column = m.column(j);
      for (int64_t k = 0; k < count; ++k) column[k] *= is_adjoint ? conjugate(taus[k]) : taus[k];
    }
  };
  const ScratchMatrix<T> overlaps(count, count);
  Blocks<T>::multiply(overlaps, Update::kAssign, projections, v);
  scale_rows(overlaps);
  const int64_t work = 2 * c.rows * c.columns * count * kTermWork<T>;
  share_out(c.columns, 24, work, [&](int64_t first, int64_t width) {
    const ScratchMatrix<T> w(count, width);
    Blocks<T>::multiply(w, Update::kAssign, projections, c.some_columns(first, width));
    scale_rows(w);
    Blocks<T>::substitute(overlaps, {!is_adjoint, true}, w);
    Blocks<T>::multiply(c.some_columns(first, width), Update::kSubtract, v, w);
  });
}

template <typename T>
void scale_column(T* x, int64_t count, T factor) {
  loops<T>().combine(x, factor, x, T(), nullptr, count);
}

}  // namespace

template <typename T>
T Householder<T>::make(T* x, int64_t count) {
  using R = Real<T>;
  constexpr R kLeast = std::numeric_limits<R>::min() / std::numeric_limits<R>::epsilon();
  R tail = std::real(loops<T>().dot(x + 1, x + 1, count - 1));
  R unit = 1;
  if (!(tail > kLeast && tail + std::norm(x[0]) < 1 / kLeast)) {
    if (loops<T>().largest(x + 1, count - 1) == 0 && std::imag(x[0]) == 0) return T();
    const R most = loops<T>().largest(x, count);
    if (std::isfinite(most))
      unit = std::ldexp(R(1), std::ilogb(std::clamp(most, kLeast, 1 / kLeast)));
    scale_column(x, count, T(1 / unit));
    tail = std::real(loops<T>().dot(x + 1, x + 1, count - 1));
  }
  const T head = x[0];
  const R beta = -std::copysign(std::sqrt(tail + std::norm(head)), std::real(head));
  scale_column(x + 1, count - 1, R(1) / (head - beta));
  x[0] = beta * unit;
  return (beta - head) / beta;
}

template <typename T>
void Householder<T>::factor(const Matrix<T>& a, T* taus) {
  const int64_t count = std::min(a.rows, a.columns);
  const bool is_small = a.columns <= kFewColumns || (a.columns <= 3 * kFewColumns &&
                                                     a.rows * a.columns * sizeof(T) <= 40 << 10);
  const int64_t width = is_small                        ? 1
                        : a.columns > kBlockReflections ? kBlockReflections
                                                        : kFewColumns;
  for (int64_t k = 0; k < count; k += width) {
    const Matrix<T> panel = a.block(k, k, a.rows - k, std::min(width, count - k));
    if (panel.columns == 1) {
      taus[k] = make(panel.data, panel.rows);
    } else {
      factor(panel, taus + k);
    }
    apply(panel, taus + k, true, a.from(k, k + panel.columns));
  }
}

template <typename T>
void Householder<T>::apply(const Matrix<T>& packed, const T* taus, bool is_adjoint,
                           const Matrix<T>& c, bool is_triangular) {
  const int64_t blocks = ceil_div(packed.columns, kBlockReflections);
  for (int64_t step = 0; step < blocks; ++step) {
    const int64_t first = (is_adjoint ? step : blocks - 1 - step) * kBlockReflections;
    const int64_t count = std::min(kBlockReflections, packed.columns - first);
    const Matrix<T> rest =
        c.from(first, is_triangular && !is_adjoint ? std::min(first, c.columns) : 0);
    if (rest.is_empty()) continue;
    if (count >= kFewColumns / 2 && rest.columns >= kFewColumns && rest.rows > 2 * kFewColumns) {
      apply_block(packed.block(first, first, rest.rows, count), taus + first, is_adjoint, rest);
      continue;
    }
    for (int64_t i = 0; i < count; ++i) {
      const int64_t k = first + (is_adjoint ? i : count - 1 - i);
      check_time(rest.rows * rest.columns);
      loops<T>().reflect(&packed(k, k), is_adjoint ? conjugate(taus[k]) : taus[k],
                         rest.from(k - first, 0));
    }
  }
}

template struct Householder<float>;
template struct Householder<double>;
template struct Householder<Complex>;

}  // namespace rl::cpu::linalg
