#include "matrices.cuh"
// The product of reflections with an identity that has another corner, a team for each column.

struct Arguments {
  Batch<Element> packed;
  Batch<Element> corners;
  Batch<Element> products;
  /// Dense.
  const Element* taus;
  Word count;
  Word rows;
  Word columns;
  Word corner_rows;
  Word corner_columns;
  Word reflections;
  Word is_adjoint;
  /// The identity takes the signs of R's diagonal.
  Word takes_signs;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_reflect(const Arguments a) {
  const Index number = thread_number() / kTeam / Index(a.columns);
  const Index j = thread_number() / kTeam % Index(a.columns);
  if (number >= a.count) return;
  const Matrix<Element> packed = a.packed[number];
  const Matrix<Element> c = a.products[number];
  const double one = a.takes_signs && j < a.reflections && real_part(packed(j, j)) < 0 ? -1 : 1;
  for (Index i = member(); i < a.rows; i += kTeam) {
    const bool is_given = i < a.corner_rows && j < a.corner_columns;
    c(i, j) = is_given ? a.corners[number](i, j) : narrow<Element>(i == j ? one : 0.0);
  }
  for (Index step = 0; step < a.reflections; ++step) {
    const Index k = a.is_adjoint ? step : Index(a.reflections) - 1 - step;
    const Element tau = a.taus[number * Index(a.reflections) + k];
    meet();
    reflect<kTeam>(packed, k, a.is_adjoint ? conjugate(tau) : tau, c, j, a.rows);
  }
}
