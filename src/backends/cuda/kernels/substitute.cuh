#include "matrices.cuh"
// Solves with a triangle in place, a team for each column of the right side.

struct Arguments {
  Batch<Element> triangles;
  Batch<Element> sides;
  Word count;
  Word rows;
  Word columns;
  Word is_upper;
  Word is_unit;
  Word conjugates;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_substitute(const Arguments a) {
  const Index number = thread_number() / kTeam / Index(a.columns);
  const Index j = thread_number() / kTeam % Index(a.columns);
  if (number >= a.count) return;
  const Matrix<Element> triangle = a.triangles[number];
  const Matrix<Element> b = a.sides[number];
  const auto at = [&](Index i, Index k) {
    return a.conjugates ? conjugate(triangle(i, k)) : triangle(i, k);
  };
  const auto row = [&](Index step) { return a.is_upper ? Index(a.rows) - 1 - step : step; };
  for (Index step = 0; step < a.rows; ++step) {
    const Index k = row(step);
    const Element x = a.is_unit ? b(k, j) : b(k, j) / at(k, k);
    meet();
    for (Index later = step + member(); later < a.rows; later += kTeam) {
      const Index i = row(later);
      b(i, j) = i == k ? x : b(i, j) - at(i, k) * x;
    }
    meet();
  }
}
