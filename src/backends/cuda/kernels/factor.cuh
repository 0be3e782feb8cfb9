#include "matrices.cuh"
// Factors each matrix in place, a column at a time, with LAPACK's choices of pivots and signs.

/// In the order of op::Decompose::Kind.
enum Kind { kCholesky, kLu, kQr = 4 };

struct Arguments {
  Batch<Element> matrices;
  int* pivots;
  Element* taus;
  int* codes;
  Word count;
  Word rows;
  Word columns;
  Word swaps_rows;
};

/// Calls `visit(i, j)` for this member's share of what lies below and beside (k, k).
template <typename Visit>
void for_the_rest(Index k, Index rows, Index columns, const Visit& visit) {
  const Index height = rows - k - 1;
  for (Index place = member(); place < height * (columns - k - 1); place += kTeam) {
    visit(k + 1 + place % height, k + 1 + place / height);
  }
}

inline int cholesky(Matrix<Element> a, Index size) {
  for (Index place = member(); place < size * size; place += kTeam) {
    if (place % size < place / size) a(place % size, place / size) = {};
  }
  for (Index k = 0; k < size; ++k) {
    const Real square = real_part(a(k, k));
    if (!(square > 0)) return int(k + 1);
    const Real root = op::sqrt(square);
    meet();
    for (Index i = k + member(); i < size; i += kTeam) {
      a(i, k) = i == k ? narrow<Element>(root) : a(i, k) / root;
    }
    meet();
    for_the_rest(k, size, size, [&](Index i, Index j) {
      if (i >= j) a(i, j) = a(i, j) - a(i, k) * conjugate(a(j, k));
    });
    meet();
  }
  return 0;
}

/// The first of the largest. A NaN is taken only where it already lies on the diagonal.
inline Index pivot_row(Matrix<Element> a, Index k, Index rows) {
  Real best = -1;
  Index row = rows;
  for (Index i = k + member(); i < rows; i += kTeam) {
    Real size = op::abs(real_part(a(i, k))) + op::abs(imaginary_part(a(i, k)));
    if (i == k && size != size) size = infinity<Real>();
    if (size > best) best = size, row = i;
  }
  const Real most = across_team<kMax, kTeam>(best);
  return across_team<kMin, kTeam>(best == most ? row : rows);
}

inline int lu(Matrix<Element> a, Index rows, Index columns, int* pivots, bool swaps_rows) {
  int code = 0;
  for (Index k = 0; k < op::min(rows, columns); ++k) {
    const Index row = swaps_rows ? pivot_row(a, k, rows) : k;
    const Element pivot = a(row, k);
    const bool is_zero = larger_part(pivot) == 0;
    if (is_zero && code == 0) code = int(k + 1);
    if (member() == 0) pivots[k] = int(row + 1);
    meet();
    for (Index j = member(); j < columns && row != k; j += kTeam) {
      const Element upper = a(k, j);
      a(k, j) = a(row, j);
      a(row, j) = upper;
    }
    meet();
    for (Index i = k + 1 + member(); i < rows && !is_zero; i += kTeam) a(i, k) = a(i, k) / pivot;
    meet();
    for_the_rest(k, rows, columns,
                 [&](Index i, Index j) { a(i, j) = a(i, j) - a(i, k) * a(k, j); });
    meet();
  }
  return code;
}

/// Puts in column `k` the reflection that clears it below the diagonal, and returns its tau.
inline Element make_reflection(Matrix<Element> a, Index k, Index rows) {
  const Element head = a(k, k);
  Real unit = 0;
  for (Index i = k + 1 + member(); i < rows; i += kTeam) unit = op::max(unit, larger_part(a(i, k)));
  unit = across_team<kMax, kTeam>(unit);
  if (unit == 0 && imaginary_part(head) == 0) return {};
  // The squares of the elements themselves could overflow or vanish.
  unit = op::max(unit, larger_part(head));
  double squares = 0;
  for (Index i = k + member(); i < rows; i += kTeam) squares += squared_size(a(i, k) / unit);
  const double length = unit * op::sqrt(sum_across<kTeam>(squares));
  const Element end = narrow<Element>(-copysign(length, double(real_part(head))));
  meet();
  for (Index i = k + member(); i < rows; i += kTeam)
    a(i, k) = i == k ? end : a(i, k) / (head - end);
  return (end - head) / real_part(end);
}

inline void qr(Matrix<Element> a, Index rows, Index columns, Element* taus) {
  for (Index k = 0; k < op::min(rows, columns); ++k) {
    const Element tau = make_reflection(a, k, rows);
    if (member() == 0) taus[k] = tau;
    meet();
    for (Index j = k + 1 + member() / kCrew; j < columns; j += kCrews) {
      reflect<kCrew>(a, k, conjugate(tau), a, j, rows);
    }
    meet();
  }
}

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_factor(const Arguments a) {
  const Index number = thread_number() / kTeam;
  if (number >= a.count) return;
  const Matrix<Element> matrix = a.matrices[number];
  const Index first = number * Index(op::min(a.rows, a.columns));
  if constexpr (kKind == kQr) {
    qr(matrix, a.rows, a.columns, a.taus + first);
  } else {
    const int code = kKind == kLu ? lu(matrix, a.rows, a.columns, a.pivots + first, a.swaps_rows)
                                  : cholesky(matrix, a.rows);
    if (member() == 0) a.codes[number] = code;
  }
}
