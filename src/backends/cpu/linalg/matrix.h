#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

namespace rl::cpu::linalg {

using Complex = std::complex<double>;

template <typename T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex>;
template <typename T>
using Real = std::conditional_t<kIsComplex<T>, double, T>;

template <typename T>
T conjugate(T x) {
  if constexpr (kIsComplex<T>) return std::conj(x);
  return x;
}

/// A view, one of whose steps is 1. One that is written is column-major unless a function says
/// otherwise.
template <typename T>
struct Matrix {
  static Matrix dense(T* data, int64_t rows, int64_t columns) {
    return {data, rows, columns, 1, rows};
  }

  T& operator()(int64_t i, int64_t j) const { return data[i * row_step + j * column_step]; }
  T value(int64_t i, int64_t j) const {
    return kIsComplex<T> && is_conjugated ? conjugate((*this)(i, j)) : (*this)(i, j);
  }
  T* column(int64_t j) const { return data + j * column_step; }
  bool is_empty() const { return rows == 0 || columns == 0; }

  Matrix block(int64_t i, int64_t j, int64_t height, int64_t width) const {
    return {
        data + i * row_step + j * column_step, height, width, row_step, column_step, is_conjugated};
  }
  /// All that lies below and to the right of an element, and that element.
  Matrix from(int64_t i, int64_t j) const { return block(i, j, rows - i, columns - j); }
  Matrix some_rows(int64_t i, int64_t height) const { return block(i, 0, height, columns); }
  Matrix some_columns(int64_t j, int64_t width) const { return block(0, j, rows, width); }
  Matrix transposed() const { return {data, columns, rows, column_step, row_step, is_conjugated}; }
  Matrix adjoint() const { return {data, columns, rows, column_step, row_step, !is_conjugated}; }

  T* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t row_step = 1;
  int64_t column_step = 0;
  bool is_conjugated = false;
};

/// Evenly spaced matrices, each dense by rows or by columns. A vector is one column.
struct Matrices {
  template <typename T>
  Matrix<T> at(int64_t index) const {
    T* const first = reinterpret_cast<T*>(data) + index * step;
    return is_by_rows ? Matrix<T>{first, rows, columns, columns, 1}
                      : Matrix<T>::dense(first, rows, columns);
  }

  std::byte* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t step = 0;
  bool is_by_rows = false;
};

}  // namespace rl::cpu::linalg
