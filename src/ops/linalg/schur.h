#pragma once

#include <limits>

#include "base/pacer.h"
#include "base/pooled.h"
#include "ops/linalg/matrix_view.h"

namespace rl::ops::linalg {

inline constexpr double kRounding = std::numeric_limits<double>::epsilon();
/// Nothing beside elements that are near 1, though its square is still a number.
inline constexpr double kNegligible = 1e-140;

/// A finite square matrix as 2^exponent Z U Z^H, where Z is unitary. U is upper triangular, but for
/// a block of two rows on its diagonal for each conjugate pair of a real matrix's eigenvalues.
template <typename T>
class Schur {
 public:
  /// Without `is_whole`, there is no Z, and only the blocks on the diagonal are those of U.
  Schur(MatrixView<T> a, bool is_whole);

  /// Returns whether it converged.
  bool decompose();

  int64_t size() const { return size_; }
  int exponent() const { return exponent_; }
  MatrixView<T> u() const { return u_; }
  MatrixView<T> z() const { return z_; }
  bool begins_pair(int64_t k) const { return k + 1 < size_ && u_(k + 1, k) != T(); }
  /// An eigenvalue of U: of a pair, the one with the positive imaginary part.
  Complex value(int64_t k) const;

 private:
  /// The rows from `first` to `last`, which no zero below the diagonal divides.
  struct Window {
    int64_t first;
    int64_t last;
  };

  void clear_column(int64_t k, T* v, T* sums);
  int64_t split_above(int64_t last, bool is_stalled);
  void rotate(int64_t k, T x, T y, Window window);
  void reflect(int64_t k, T x, T y, T z, Window window);
  void triangulate_pair(Window window);
  void sweep(Window window, int tries);

  int64_t size_;
  int exponent_ = 0;
  PooledVector<T> elements_;
  /// Their columns are longer than `size_`, so that a row does not fall in few sets of the cache.
  MatrixView<T> u_;
  MatrixView<T> z_;
  Pacer pacer_;
};

}  // namespace rl::ops::linalg
