#pragma once

#include <cmath>
#include <complex>
#include <cstdint>

namespace rl::ops::linalg {

using Complex = std::complex<double>;

/// A column-major matrix of doubles or Complex in host memory.
template <typename T>
struct MatrixView {
  T& operator()(int64_t row, int64_t column) const { return data[column * rows + row]; }

  T* data;
  int64_t rows;
  int64_t columns;
};

inline double conjugate(double x) { return x; }
inline Complex conjugate(Complex z) { return std::conj(z); }

/// What LAPACK chooses pivots by, so that ours are the same.
inline double pivot_size(double x) { return std::abs(x); }
inline double pivot_size(Complex z) { return std::abs(z.real()) + std::abs(z.imag()); }

/// target[i] -= source[i] * factor
template <typename X, typename T>
void subtract_multiple(X* __restrict target, const T* __restrict source, X factor, int64_t count) {
  for (int64_t i = 0; i < count; ++i) target[i] -= source[i] * factor;
}

/// The sum of term(i), in parts that need not wait for each other.
template <typename T, typename Term>
T sum_in_parts(int64_t count, const Term& term) {
  T sums[4] = {};
  const int64_t whole = count - count % 4;
  for (int64_t i = 0; i < whole; i += 4) {
#pragma GCC unroll 4
    for (int64_t k = 0; k < 4; ++k) sums[k] += term(i + k);
  }
  for (int64_t i = whole; i < count; ++i) sums[0] += term(i);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

template <typename T>
T dot_conjugated(const T* x, const T* y, int64_t count) {
  return sum_in_parts<T>(count, [=](int64_t i) { return conjugate(x[i]) * y[i]; });
}

}  // namespace rl::ops::linalg
