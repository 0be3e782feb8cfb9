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
template <typename T>
void subtract_multiple(T* target, const T* source, T factor, int64_t count) {
  for (int64_t i = 0; i < count; ++i) target[i] -= source[i] * factor;
}

}  // namespace rl::ops::linalg
