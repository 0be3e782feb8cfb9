#pragma once

#include "complex_numbers.h"

// The plainest methods that give LAPACK's forms, for the stand-in for cuSOLVER.
namespace stand_in {

struct Matrix {
  /// An identity.
  Matrix(int64_t height, int64_t width);
  explicit Matrix(const Array& array);
  /// Of the top left corner.
  void store(const Array& array) const;

  Number& operator()(int64_t row, int64_t column) { return numbers[row + column * rows]; }
  Number operator()(int64_t row, int64_t column) const { return numbers[row + column * rows]; }
  Matrix adjoint() const;

  int64_t rows;
  int64_t columns;
  std::vector<Number> numbers;
};

/// These two return LAPACK's `info`. A NaN goes unreported, since cuSOLVER promises no more.
int cholesky(Matrix& a);
int lu(Matrix& a, int64_t* pivots);
/// Returns the taus.
Matrix qr(Matrix& a);
void reflect(const Matrix& packed, const Matrix& taus, bool is_adjoint, Matrix& c);
void substitute(const Matrix& a, bool is_upper, bool is_unit, Matrix& b);

struct Svd {
  /// Of a finite matrix that is not wide. `u` has so many columns.
  Svd(Matrix a, int64_t width);

  Matrix u;
  Matrix values;
  Matrix v;
};

}  // namespace stand_in
