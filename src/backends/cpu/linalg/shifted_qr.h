#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

namespace rl::cpu::linalg {

/// One QR step with Wilkinson's shift, on the rows from `first` to `last`.
template <typename Rotate>
void chase_bulge(double* d, double* links, int64_t first, int64_t last, const Rotate& rotate) {
  const double half = (d[last - 1] - d[last]) / 2;
  const double square = links[last - 1] * links[last - 1];
  const double radius = std::copysign(std::sqrt(half * half + square), half);
  double x = d[first] - d[last] + square / (half + radius);
  double bulge = links[first];
  for (int64_t k = first; k < last; ++k) {
    const double squares = x * x + bulge * bulge;
    if (squares < DBL_MIN / DBL_EPSILON) return;
    const double length = std::sqrt(squares);
    const double c = x / length;
    const double s = bulge / length;
    if (k > first) links[k - 1] = length;
    const double t = s * (d[k + 1] - d[k]) + 2 * c * links[k];
    d[k] += s * t;
    d[k + 1] -= s * t;
    x = links[k] = c * t - links[k];
    rotate(k, c, s);
    if (k + 1 == last) return;
    bulge = s * links[k + 1];
    links[k + 1] *= c;
  }
}

/// Leaves in `d` the eigenvalues of a tridiagonal matrix whose largest element is near 1. For each
/// rotation of the vectors k and k + 1, it calls `rotate(k, cosine, sine)`.
template <typename Rotate>
void diagonalize(double* d, double* links, int64_t size, const Rotate& rotate) {
  const auto is_linked = [&](int64_t k) {
    return std::abs(links[k]) > DBL_EPSILON / 4 * (std::abs(d[k]) + std::abs(d[k + 1])) + 1e-40;
  };
  // About two steps find a value.
  for (int64_t last = size - 1, steps = 0; last > 0 && steps < 40 * size; ++steps) {
    int64_t first = last;
    while (first > 0 && is_linked(first - 1)) --first;
    if (first > 0) links[first - 1] = 0;
    if (first == last) {
      --last;
    } else {
      chase_bulge(d, links, first, last, rotate);
    }
  }
}

}  // namespace rl::cpu::linalg
