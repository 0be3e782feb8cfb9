#include "linear_algebra.h"

#include <algorithm>
#include <cmath>

namespace stand_in {
namespace {

Number dot(const Matrix& a, int64_t p, int64_t q, int64_t first = 0) {
  Number sum;
  for (int64_t i = first; i < a.rows; ++i) sum += std::conj(a(i, p)) * a(i, q);
  return sum;
}

void reflect_column(const Matrix& packed, int64_t k, Number tau, Matrix& c, int64_t j) {
  Number sum = c(k, j);
  for (int64_t i = k + 1; i < c.rows; ++i) sum += std::conj(packed(i, k)) * c(i, j);
  c(k, j) -= tau * sum;
  for (int64_t i = k + 1; i < c.rows; ++i) c(i, j) -= tau * sum * packed(i, k);
}

/// Makes two columns orthogonal, the longer first. False if they were so.
bool rotate(Matrix& a, Matrix& v, int64_t p, int64_t q) {
  const double left = dot(a, p, p).real();
  const double right = dot(a, q, q).real();
  const Number overlap = dot(a, p, q);
  if (left >= right && std::abs(overlap) <= 1e-15 * std::sqrt(left * right) + 1e-100) return false;
  const double angle = std::atan2(2 * std::abs(overlap), left - right) / 2;
  const double cosine = std::cos(angle);
  const Number sine = std::sin(angle) * (overlap == 0.0 ? 1 : overlap / std::abs(overlap));
  for (Matrix* each : {&a, &v}) {
    for (int64_t i = 0; i < each->rows; ++i) {
      const Number first = (*each)(i, p);
      (*each)(i, p) = cosine * first + std::conj(sine) * (*each)(i, q);
      (*each)(i, q) = cosine * (*each)(i, q) - sine * first;
    }
  }
  return true;
}

}  // namespace

Matrix::Matrix(int64_t height, int64_t width)
    : rows(height), columns(width), numbers(height * width) {
  for (int64_t i = 0; i < std::min(rows, columns); ++i) (*this)(i, i) = 1;
}

Matrix::Matrix(const Array& array) : Matrix(array.rows, array.columns) {
  for (int64_t i = 0; i < rows * columns; ++i) numbers[i] = array.read(i, 0);
}

void Matrix::store(const Array& array) const {
  for (int64_t j = 0; j < array.columns; ++j) {
    for (int64_t i = 0; i < array.rows; ++i) array.write(i, j, (*this)(i, j));
  }
}

Matrix Matrix::adjoint() const {
  Matrix result(columns, rows);
  for (int64_t i = 0; i < rows * columns; ++i) result(i / rows, i % rows) = std::conj(numbers[i]);
  return result;
}

int cholesky(Matrix& a) {
  for (int64_t j = 0; j < a.rows; ++j) {
    for (int64_t k = 0; k < j; ++k) {
      for (int64_t i = j; i < a.rows; ++i) a(i, j) -= a(i, k) * std::conj(a(j, k));
    }
    if (a(j, j).real() <= 0) return static_cast<int>(j + 1);
    a(j, j) = std::sqrt(a(j, j).real());
    for (int64_t i = j + 1; i < a.rows; ++i) a(i, j) /= a(j, j).real();
  }
  return 0;
}

int lu(Matrix& a, int64_t* pivots) {
  const auto size = [](Number x) { return std::abs(x.real()) + std::abs(x.imag()); };
  int info = 0;
  for (int64_t k = 0; k < std::min(a.rows, a.columns); ++k) {
    int64_t row = k;
    for (int64_t i = k; i < a.rows; ++i) row = size(a(i, k)) > size(a(row, k)) ? i : row;
    pivots[k] = row + 1;
    for (int64_t j = 0; j < a.columns; ++j) std::swap(a(k, j), a(row, j));
    if (a(k, k) == 0.0 && info == 0) info = static_cast<int>(k + 1);
    for (int64_t i = k + 1; i < a.rows && a(k, k) != 0.0; ++i) {
      a(i, k) /= a(k, k);
      for (int64_t j = k + 1; j < a.columns; ++j) a(i, j) -= a(i, k) * a(k, j);
    }
  }
  return info;
}

Matrix qr(Matrix& a) {
  Matrix taus(std::min(a.rows, a.columns), 1);
  for (int64_t k = 0; k < taus.rows; ++k) {
    const Number head = a(k, k);
    taus(k, 0) = 0;
    if (dot(a, k, k, k + 1) == 0.0 && head.imag() == 0) continue;
    const double end = -std::copysign(std::sqrt(dot(a, k, k, k).real()), head.real());
    taus(k, 0) = (end - head) / end;
    a(k, k) = end;
    for (int64_t i = k + 1; i < a.rows; ++i) a(i, k) /= head - end;
    for (int64_t j = k + 1; j < a.columns; ++j) reflect_column(a, k, std::conj(taus(k, 0)), a, j);
  }
  return taus;
}

void reflect(const Matrix& packed, const Matrix& taus, bool is_adjoint, Matrix& c) {
  for (int64_t step = 0; step < taus.rows; ++step) {
    const int64_t k = is_adjoint ? step : taus.rows - 1 - step;
    const Number tau = is_adjoint ? std::conj(taus(k, 0)) : taus(k, 0);
    for (int64_t j = 0; j < c.columns; ++j) reflect_column(packed, k, tau, c, j);
  }
}

void substitute(const Matrix& a, bool is_upper, bool is_unit, Matrix& b) {
  for (int64_t j = 0; j < b.columns; ++j) {
    for (int64_t step = 0; step < b.rows; ++step) {
      const int64_t i = is_upper ? b.rows - 1 - step : step;
      for (int64_t k = is_upper ? i + 1 : 0; k < (is_upper ? b.rows : i); ++k)
        b(i, j) -= a(i, k) * b(k, j);
      if (!is_unit) b(i, j) /= a(i, i);
    }
  }
}

Svd::Svd(Matrix a, int64_t width)
    : u(a.rows, width), values(a.columns, 1), v(a.columns, a.columns) {
  for (const Number x : a.numbers) require(std::isfinite(std::abs(x)), "the matrix must be finite");
  bool has_changed = true;
  for (int sweep = 0; sweep < 60 && std::exchange(has_changed, false); ++sweep) {
    for (int64_t p = 0; p < a.columns; ++p) {
      for (int64_t q = p + 1; q < a.columns; ++q) has_changed |= rotate(a, v, p, q);
    }
  }
  for (int64_t j = 0; j < a.columns; ++j) values(j, 0) = std::sqrt(dot(a, j, j).real());
  const Matrix taus = qr(a);
  for (int64_t j = 0; j < std::min(width, a.columns); ++j) u(j, j) = a(j, j).real() < 0 ? -1 : 1;
  reflect(a, taus, false, u);
}

}  // namespace stand_in
