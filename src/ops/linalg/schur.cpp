#include "ops/linalg/schur.h"

#include <algorithm>
#include <utility>

// Reflections leave one diagonal below the main one, and shifted QR steps then wear that away.
namespace rl::ops::linalg {
namespace {

/// After so many steps that split nothing off, one takes an arbitrary shift to break the cycle.
constexpr int kPatience = 10;
constexpr int kMostTries = 100 * kPatience;

/// The two rows and columns from `k` on have the eigenvalues d + half_gap ± sqrt(discriminant).
template <typename T>
struct Corner {
  Corner(MatrixView<T> u, int64_t k)
      : d(u(k + 1, k + 1)),
        half_gap((u(k, k) - d) * 0.5),
        coupling(u(k, k + 1) * u(k + 1, k)),
        discriminant(half_gap * half_gap + coupling) {}

  /// From d to the eigenvalue that is further from it. In real numbers, only if that is real.
  T to_further() const {
    const T root = std::sqrt(discriminant);
    return std::real(conjugate(half_gap) * root) < 0 ? half_gap - root : half_gap + root;
  }
  T nearer() const {
    const T further = to_further();
    return further == T() ? d : d - coupling / further;
  }

  T d;
  T half_gap;
  T coupling;
  T discriminant;
};

/// Multiplies the columns from `first` on by I - tau v v^H.
template <typename T>
void reflect_columns(MatrixView<T> a, int64_t size, int64_t first, const T* v, double tau,
                     T* sums) {
  std::fill_n(sums, size, T());
  for (int64_t j = first; j < size; ++j) subtract_multiple(sums, &a(0, j), -v[j - first], size);
  for (int64_t j = first; j < size; ++j)
    subtract_multiple(&a(0, j), sums, tau * conjugate(v[j - first]), size);
}

/// I - t (1, v1, v2)^T, for a vector t.
struct ShortReflection {
  void apply(double& a, double& b, double& c) const {
    const double sum = a + v1 * b + v2 * c;
    a -= sum * t0;
    b -= sum * t1;
    c -= sum * t2;
  }
  void apply(double* __restrict a, double* __restrict b, double* __restrict c, int64_t rows) const {
    const ShortReflection own = *this;
    for (int64_t i = 0; i < rows; ++i) own.apply(a[i], b[i], c[i]);
  }

  double v1;
  double v2;
  double t0;
  double t1;
  double t2;
};

}  // namespace

template <typename T>
Schur<T>::Schur(MatrixView<T> a, bool is_whole)
    : size_(a.rows),
      elements_((is_whole ? 2 : 1) * size_ * (size_ | 6)),
      u_{elements_.data(), size_ | 6, size_},
      z_{u_.data + u_.rows * size_, u_.rows, is_whole ? size_ : 0} {
  double largest = 0;
  for (int64_t i = 0; i < size_ * size_; ++i)
    largest = std::max(largest, pivot_size(a.data[i] * 0.5));
  if (largest > 0) exponent_ = std::max(std::ilogb(largest), -1022);
  const double scale = std::ldexp(1.0, -exponent_);
  for (int64_t j = 0; j < size_; ++j) {
    for (int64_t i = 0; i < size_; ++i) u_(i, j) = a(i, j) * scale;
    if (is_whole) z_(j, j) = 1;
  }
}

template <typename T>
void Schur<T>::clear_column(int64_t k, T* v, T* sums) {
  const int64_t length = size_ - k - 1;
  T* const column = &u_(k + 1, k);
  std::copy_n(column, length, v);
  std::fill_n(column + 1, length - 1, T());
  const double rest = std::real(dot_conjugated(v + 1, v + 1, length - 1));
  if (rest < kNegligible * kNegligible) return;
  const double lead = std::abs(v[0]);
  const double norm = std::sqrt(lead * lead + rest);
  column[0] = lead < kNegligible * kNegligible ? T(-norm) : v[0] / lead * -norm;
  v[0] -= column[0];
  const double tau = 1 / (norm * (norm + lead));
  for (int64_t j = k + 1; j < size_; ++j)
    subtract_multiple(&u_(k + 1, j), v, tau * dot_conjugated(v, &u_(k + 1, j), length), length);
  reflect_columns(u_, size_, k + 1, v, tau, sums);
  if (z_.columns > 0) reflect_columns(z_, size_, k + 1, v, tau, sums);
  pacer_.count(size_ * length);
}

/// Returns the first row of the window that ends at `last`. An element is judged beside its
/// neighbours, which keeps small eigenvalues accurate, or failing that beside the whole matrix.
template <typename T>
int64_t Schur<T>::split_above(int64_t last, bool is_stalled) {
  for (int64_t k = last; k > 0; --k) {
    const double beside = pivot_size(u_(k - 1, k - 1)) + pivot_size(u_(k, k));
    if (pivot_size(u_(k, k - 1)) > kRounding * (is_stalled ? beside + 1 : beside) + kNegligible)
      continue;
    u_(k, k - 1) = 0;
    return k;
  }
  return 0;
}

/// Turns the basis at k and k + 1, so that its first vector lies along (x, y).
template <typename T>
void Schur<T>::rotate(int64_t k, T x, T y, Window window) {
  const double scale = pivot_size(x) + pivot_size(y);
  if (scale < kNegligible * kNegligible) return;
  const double length = scale * std::sqrt(std::norm(x / scale) + std::norm(y / scale));
  const auto turn = [](T& a, T& b, T cosine, T sine) {
    const T old = std::exchange(a, cosine * a + sine * b);
    b = conjugate(cosine) * b - conjugate(sine) * old;
  };
  x /= length;
  y /= length;
  const bool is_whole = z_.columns > 0;
  for (int64_t j = std::max(k - 1, window.first); j < (is_whole ? size_ : window.last + 1); ++j)
    turn(u_(k, j), u_(k + 1, j), conjugate(x), conjugate(y));
  for (int64_t i = is_whole ? 0 : window.first; i <= std::min(k + 2, window.last); ++i)
    turn(u_(i, k), u_(i, k + 1), x, y);
  for (int64_t i = 0; i < z_.columns; ++i) turn(z_(i, k), z_(i, k + 1), x, y);
}

/// The same for three real vectors.
template <>
void Schur<double>::reflect(int64_t k, double x, double y, double z, Window window) {
  double square = x * x + y * y + z * z;
  if (square < kNegligible) {
    const double scale = std::abs(x) + std::abs(y) + std::abs(z);
    if (scale < kNegligible * kNegligible) return;
    x /= scale;
    y /= scale;
    z /= scale;
    square = x * x + y * y + z * z;
  }
  const double norm = std::copysign(std::sqrt(square), x);
  const double lead = x + norm;
  const ShortReflection mirror{y / lead, z / lead, lead / norm, y / norm, z / norm};
  const bool is_whole = z_.columns > 0;
  const int64_t end = is_whole ? size_ : window.last + 1;
  for (int64_t j = std::max(k - 1, window.first); j < end; ++j)
    mirror.apply(u_(k, j), u_(k + 1, j), u_(k + 2, j));
  const int64_t top = is_whole ? 0 : window.first;
  mirror.apply(&u_(top, k), &u_(top, k + 1), &u_(top, k + 2),
               std::min(k + 3, window.last) + 1 - top);
  if (is_whole) mirror.apply(&z_(0, k), &z_(0, k + 1), &z_(0, k + 2), size_);
}

/// Unless its eigenvalues are complex and its elements are not.
template <typename T>
void Schur<T>::triangulate_pair(Window window) {
  const Corner<T> corner(u_, window.first);
  if (std::is_same_v<T, double> && std::real(corner.discriminant) < 0) return;
  rotate(window.first, corner.to_further(), u_(window.last, window.first), window);
  u_(window.last, window.first) = 0;
}

template <>
void Schur<Complex>::sweep(Window window, int tries) {
  const auto [first, last] = window;
  const Complex shift =
      tries % kPatience == 0
          ? u_(last, last) + std::polar(pivot_size(u_(last, last - 1)), 1.0 * tries)
          : Corner<Complex>(u_, last - 1).nearer();
  rotate(first, u_(first, first) - shift, u_(first + 1, first), window);
  for (int64_t k = first + 1; k < last; ++k) {
    rotate(k, u_(k, k - 1), u_(k + 1, k - 1), window);
    u_(k + 1, k - 1) = 0;
  }
}

/// Takes a shift and its conjugate together, so that all stays real.
template <>
void Schur<double>::sweep(Window window, int tries) {
  const auto [first, last] = window;
  const Corner<double> corner(u_, last - 1);
  Complex shift = corner.discriminant < 0 ? value(last - 1) : corner.nearer();
  if (tries % kPatience == 0) {
    const double reach = std::abs(u_(last, last - 1)) + std::abs(u_(last - 1, last - 2));
    shift = corner.d + std::polar(reach, 1.0 * tries);
  }
  const Complex gap = u_(first, first) - shift;
  const double below = u_(first + 1, first);
  reflect(first, std::norm(gap) + u_(first, first + 1) * below,
          below * (gap.real() + (u_(first + 1, first + 1) - shift.real())),
          below * u_(first + 2, first + 1), window);
  for (int64_t k = first + 1; k + 1 < last; ++k) {
    reflect(k, u_(k, k - 1), u_(k + 1, k - 1), u_(k + 2, k - 1), window);
    u_(k + 1, k - 1) = u_(k + 2, k - 1) = 0;
  }
  rotate(last - 1, u_(last - 1, last - 2), u_(last, last - 2), window);
  u_(last, last - 2) = 0;
}

template <typename T>
bool Schur<T>::decompose() {
  PooledVector<T> room(2 * size_);
  for (int64_t k = 0; k + 2 < size_; ++k) clear_column(k, room.data(), room.data() + size_);
  int tries = 0;
  for (int64_t last = size_ - 1; last > 0 && tries < kMostTries;) {
    const Window window{split_above(last, tries > 3 * kPatience), last};
    pacer_.count(size_ * (last - window.first));
    if (last - window.first > 1) {
      sweep(window, ++tries);
      continue;
    }
    if (window.first < last) triangulate_pair(window);
    last = window.first - 1;
    tries = 0;
  }
  return tries < kMostTries;
}

template <typename T>
Complex Schur<T>::value(int64_t k) const {
  if (!begins_pair(k)) return u_(k, k);
  const Corner<T> corner(u_, k);
  return {std::real(corner.d + corner.half_gap), std::sqrt(-std::real(corner.discriminant))};
}

template Schur<double>::Schur(MatrixView<double>, bool);
template Schur<Complex>::Schur(MatrixView<Complex>, bool);
template bool Schur<double>::decompose();
template bool Schur<Complex>::decompose();
template Complex Schur<double>::value(int64_t) const;
template Complex Schur<Complex>::value(int64_t) const;

}  // namespace rl::ops::linalg
