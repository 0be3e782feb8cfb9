#include "ops/linalg/solvers.h"

#include <algorithm>
#include <array>

#include "ops/linalg/schur.h"

namespace rl::ops::linalg {
namespace {

/// Finds eigenvectors of U from the bottom up, in numbers of type X, and takes them through Z.
template <typename T, typename X>
class Eigenvectors {
 public:
  explicit Eigenvectors(const Schur<T>& schur)
      : schur_(schur), u_(schur.u()), x_(schur.size()), sums_(schur.size()) {}

  /// For the block at k.
  void find(int64_t k, X value, Complex* result) {
    const int64_t end = k + (schur_.begins_pair(k) ? 2 : 1);
    std::fill_n(x_.begin(), k, X());
    x_[k] = 1;
    if (end > k + 1) x_[k + 1] = u_(k + 1, k) / (value - u_(k + 1, k + 1));
    for (int64_t solved = k, applied = end; solved > 0;) {
      keep_in_range(solved, applied, end);
      while (applied-- > solved) subtract_multiple(x_.data(), &u_(0, applied), x_[applied], solved);
      applied = solved--;
      if (solved > 0 && schur_.begins_pair(solved - 1)) {
        solve_pair(--solved, value);
      } else {
        x_[solved] /= apart_from_zero(u_(solved, solved) - value, value);
      }
    }
    keep_in_range(0, end, end);
    std::fill(sums_.begin(), sums_.end(), X());
    for (int64_t j = 0; j < end; ++j)
      subtract_multiple(sums_.data(), &schur_.z()(0, j), -x_[j], schur_.size());
    normalize_into(result);
  }

 private:
  /// Equal eigenvalues are taken to differ by a rounding error.
  static X apart_from_zero(X divisor, X value) {
    return pivot_size(divisor) > kRounding * pivot_size(value) + kNegligible ? divisor : kRounding;
  }

  void keep_in_range(int64_t first_new, int64_t end_of_new, int64_t end) {
    double largest = 0;
    for (int64_t i = first_new; i < end_of_new; ++i) largest = std::max(largest, pivot_size(x_[i]));
    if (largest < 1e10) return;
    for (int64_t i = 0; i < end; ++i) x_[i] /= largest;
  }

  void solve_pair(int64_t k, X value) {
    std::array<X, 3> pivot{u_(k, k) - value, u_(k, k + 1), x_[k]};
    std::array<X, 3> other{u_(k + 1, k), u_(k + 1, k + 1) - value, x_[k + 1]};
    if (pivot_size(pivot[0]) < pivot_size(other[0])) std::swap(pivot, other);
    const X factor = other[0] / pivot[0];
    x_[k + 1] =
        (other[2] - factor * pivot[2]) / apart_from_zero(other[1] - factor * pivot[1], value);
    x_[k] = (pivot[2] - pivot[1] * x_[k + 1]) / pivot[0];
  }

  /// As in LAPACK, the largest element of a complex vector is real.
  void normalize_into(Complex* result) const {
    const auto is_smaller = [](X a, X b) { return std::norm(a) < std::norm(b); };
    const int64_t top = std::max_element(sums_.begin(), sums_.end(), is_smaller) - sums_.begin();
    X factor = 1 / std::sqrt(std::real(dot_conjugated(sums_.data(), sums_.data(), schur_.size())));
    if constexpr (std::is_same_v<X, Complex>)
      factor *= conjugate(sums_[top]) / std::abs(sums_[top]);
    for (int64_t i = 0; i < schur_.size(); ++i) result[i] = sums_[i] * factor;
    result[top].imag(0);
  }

  const Schur<T>& schur_;
  MatrixView<T> u_;
  PooledVector<X> x_;
  PooledVector<X> sums_;
};

template <typename T>
void find_eigenvectors(const Schur<T>& schur, MatrixView<Complex> vectors) {
  Eigenvectors<T, T> singles(schur);
  Eigenvectors<T, Complex> pairs(schur);
  Pacer pacer;
  for (int64_t k = 0; k < schur.size(); ++k) {
    pacer.count(k * schur.size());
    if (!schur.begins_pair(k)) {
      singles.find(k, schur.u()(k, k), &vectors(0, k));
      continue;
    }
    pairs.find(k, schur.value(k), &vectors(0, k));
    ++k;
    for (int64_t i = 0; i < schur.size(); ++i) vectors(i, k) = conjugate(vectors(i, k - 1));
  }
}

}  // namespace

template <typename T>
bool solve_general(MatrixView<T> a, Complex* values, MatrixView<Complex> vectors) {
  Schur<T> schur(a, vectors.columns > 0);
  if (!schur.decompose()) return false;
  const double scale = std::ldexp(1.0, schur.exponent());
  for (int64_t k = 0; k < a.rows; ++k)
    values[k] =
        k > 0 && schur.begins_pair(k - 1) ? conjugate(values[k - 1]) : schur.value(k) * scale;
  if (vectors.columns > 0) find_eigenvectors(schur, vectors);
  return true;
}

template bool solve_general(MatrixView<double>, Complex*, MatrixView<Complex>);
template bool solve_general(MatrixView<Complex>, Complex*, MatrixView<Complex>);

}  // namespace rl::ops::linalg
