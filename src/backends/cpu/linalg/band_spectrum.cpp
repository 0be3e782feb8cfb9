#include "backends/cpu/linalg/band_spectrum.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "backends/cpu/linalg/blocks.h"
#include "backends/cpu/linalg/shifted_qr.h"

namespace rl::cpu::linalg {
namespace {

/// Of a merge whose numbers have been brought near 1.
constexpr double kNegligible = 2 * DBL_EPSILON;
/// Stands for a zero in the z of a zero pole, which cannot be set aside.
constexpr double kLeastWeight = 1e-50;
/// A division in a vector, in the units of parallel_for.
constexpr int64_t kDivisionWork = 24;

/// So small a tridiagonal block is done sooner by QR steps.
constexpr int64_t kLeafSize = 12;

/// The halves of a merge in which a vector is not zero.
enum Halves : int32_t { kUpper = 1, kBoth = 3, kLower = 2 };

/// x and y become c x + s y and c y - s x.
template <typename T>
void rotate_pair(T* x, T* y, int64_t count, T c, T s) {
  for (int64_t i = 0; i < count; ++i) {
    const T turned = c * x[i] + s * y[i];
    y[i] = c * y[i] - s * x[i];
    x[i] = turned;
  }
}

/// The vectors of the two halves of a band make it diagonal but for one row z, or for the square of
/// that. The values of this are the roots of a secular equation. Only the first and the last
/// element of each vector are needed for z, so the values take no more than those.
template <typename T>
class Merger {
 public:
  /// Without vectors it finds the roots, and with them it reads those.
  Merger(const Matrix<double>& band, bool is_bidiagonal, Matrix<T> left, Matrix<T> right)
      : size_(band.rows),
        is_bidiagonal_(is_bidiagonal),
        above_(band.column(1)),
        roots_(band.column(2)),
        sides_{left, right},
        numbers_(size_ + 2 * kPadding<double>, kNumbers),
        indices_(size_, kIndices) {
    numbers_.clear();
    std::copy_n(band.column(0), size_, column(kValues));
    std::fill_n(column(kFirsts), size_, 1);
    std::fill_n(column(kLasts), size_, 1);
    for (const Matrix<T>& side : sides_) Blocks<T>::set_identity(side);
  }

  /// Returns the positions of the values in their order.
  const int32_t* solve() {
    const double* const d = column(kValues);
    for (int64_t begin = 0, end = 1; end <= size_; ++end) {
      if (end < size_ && std::abs(above_[end - 1]) >
                             DBL_EPSILON * std::min(std::abs(d[end - 1]), std::abs(d[end])))
        continue;
      is_bidiagonal_ ? divide_bidiagonal(begin, end, false) : divide_tridiagonal(begin, end);
      begin = end;
    }
    int32_t* const order = indices_.column(kOrder);
    std::iota(order, order + size_, 0);
    sort_positions(order, order + size_, is_bidiagonal_ ? -1 : 1);
    return order;
  }

  double value(int64_t position) const { return column(kValues)[position]; }

 private:
  /// The first four are by position, and the others by pole.
  enum Numbers : int64_t {
    kValues,
    kFirsts,
    kLasts,
    kRow,
    kPoles,
    kWeights,
    kPoleFirsts,
    kPoleLasts,
    kOrigins,
    kOffsets,
    kFitted,
    kRootFirsts,
    kRootLasts,
    kNumbers
  };
  enum Indices : int64_t { kOrder, kHalves, kKept, kPlaces, kIndices };

  struct Merge {
    int64_t begin;
    /// The first position of the second half.
    int64_t cut;
    int64_t end;
    /// A bidiagonal block may have one more column than rows, and so a null vector at `end`.
    bool has_null = false;
  };

  double* column(Numbers which) const { return numbers_.column(which); }
  bool has_vectors() const { return sides_[1].columns > 0; }

  void sort_positions(int32_t* begin, int32_t* end, double sign) const {
    std::sort(begin, end, [sign, d = column(kValues)](int32_t a, int32_t b) {
      return d[a] != d[b] ? sign * d[a] < sign * d[b] : a < b;
    });
  }

  void divide_tridiagonal(int64_t begin, int64_t end) {
    if (end - begin <= kLeafSize) return iterate({begin, end, end});
    const Merge merge{begin, (begin + end) / 2, end};
    const double link = above_[merge.cut - 1];
    column(kValues)[merge.cut - 1] -= std::abs(link);
    column(kValues)[merge.cut] -= std::abs(link);
    divide_tridiagonal(begin, merge.cut);
    divide_tridiagonal(merge.cut, end);
    const double scale = scale_for(merge, std::abs(link));
    const double root = std::sqrt(std::abs(link) * scale);
    gather_row(merge, root, std::copysign(root, link));
    conquer(merge, scale, deflate(merge, scale, root));
  }

  void iterate(const Merge& leaf) {
    const int64_t size = leaf.end - leaf.begin;
    if (size == 1) return;
    std::array<double, kLeafSize> links{};
    double most = 0;
    for (int64_t k = 0; k + 1 < size; ++k) most = std::max(most, std::abs(above_[leaf.begin + k]));
    const double scale = scale_for(leaf, most);
    double* const d = column(kValues) + leaf.begin;
    for (int64_t k = 0; k < size; ++k) {
      d[k] *= scale;
      if (k + 1 < size) links[k] = above_[leaf.begin + k] * scale;
      column(kFirsts)[leaf.begin + k] = k == 0 ? 1 : 0;
      column(kLasts)[leaf.begin + k] = k + 1 == size ? 1 : 0;
    }
    diagonalize(d, links.data(), size, [&](int64_t k, double c, double s) {
      rotate_vectors(leaf, leaf.begin + k, leaf.begin + k + 1, c, s, false);
    });
    for (int64_t k = 0; k < size; ++k) d[k] /= scale;
  }

  /// The middle row links the halves. Its position has the null vector of the first, and a zero
  /// pole.
  void divide_bidiagonal(int64_t begin, int64_t end, bool has_null) {
    if (begin == end) return;
    const int64_t middle = (begin + end) / 2;
    const Merge merge{begin, middle + 1, end, has_null};
    const double own = std::exchange(column(kValues)[middle], 0);
    const double link = merge.cut < end || has_null ? above_[middle] : 0;
    divide_bidiagonal(begin, middle, true);
    divide_bidiagonal(merge.cut, end, has_null);
    const double scale = scale_for(merge, std::max(std::abs(own), std::abs(link)));
    gather_row(merge, own * scale, link * scale);
    if (has_null) absorb(merge, middle, end, false);
    conquer(merge, scale, deflate(merge, scale, 1));
  }

  /// A power of two.
  double scale_for(const Merge& merge, double most) const {
    for (int64_t j = merge.begin; j < merge.end; ++j) most = std::max(most, std::abs(value(j)));
    constexpr uint64_t kExponent = uint64_t{0x7ff} << 52;
    return 1 / std::bit_cast<double>(std::bit_cast<uint64_t>(std::max(most, DBL_MIN)) & kExponent);
  }

  void gather_row(const Merge& merge, double of_upper, double of_lower) {
    for (int64_t j = merge.begin; j < merge.end + int64_t{merge.has_null}; ++j) {
      const bool is_upper = j < merge.cut;
      column(kRow)[j] = (is_upper ? of_upper : of_lower) *
                        std::exchange(column(is_upper ? kLasts : kFirsts)[j], 0);
      indices_(j, kHalves) = is_upper ? kUpper : kLower;
    }
  }

  /// The rows that a merge has on the left side, 0, or the right.
  Matrix<T> rows_of(const Merge& merge, int side) const {
    return sides_[side].some_rows(merge.begin,
                                  merge.end - merge.begin + int64_t{side == 1 && merge.has_null});
  }

  [[gnu::always_inline]] void rotate_vectors(const Merge& merge, int64_t i, int64_t j, double c,
                                             double s, bool turns_left) {
    rotate_pair(column(kFirsts) + i, column(kFirsts) + j, 1, c, s);
    rotate_pair(column(kLasts) + i, column(kLasts) + j, 1, c, s);
    if (!has_vectors()) return;
    for (int side = turns_left && is_bidiagonal_ ? 0 : 1; side < 2; ++side) {
      const Matrix<T> rows = rows_of(merge, side);
      rotate_pair(rows.column(i), rows.column(j), rows.rows, T(c), T(s));
    }
  }

  /// Rotates the vectors at two positions so that `other` has no z left. Returns the cosine.
  double absorb(const Merge& merge, int64_t keeper, int64_t other, bool turns_left) {
    double* const z = column(kRow);
    if (z[other] == 0) return 1;
    const double squares = z[keeper] * z[keeper] + z[other] * z[other];
    const double length = std::copysign(
        squares > 1e-200 ? std::sqrt(squares) : std::hypot(z[keeper], z[other]), z[keeper]);
    // The quotients of subnormal numbers are no sine and cosine.
    if (std::abs(length) < DBL_MIN / DBL_EPSILON) return 1;
    const double c = std::exchange(z[keeper], length) / length;
    const double s = std::exchange(z[other], 0) / length;
    rotate_vectors(merge, keeper, other, c, s, turns_left);
    indices_(keeper, kHalves) |= indices_(other, kHalves);
    return c;
  }

  /// Sets aside the positions that already have their values: those with a negligible z, and one of
  /// two with the same value. Lists the others in ascending order, and returns their number.
  int64_t deflate(const Merge& merge, double scale, double z_size) {
    double* const d = column(kValues);
    const double* const z = column(kRow);
    int32_t* const order = indices_.column(kOrder);
    int32_t* const kept = indices_.column(kKept);
    const int64_t size = merge.end - merge.begin;
    std::iota(order, order + size, merge.begin);
    int64_t count = 0;
    if (is_bidiagonal_) {
      std::swap(order[0], order[merge.cut - 1 - merge.begin]);
      kept[count++] = order[0];
    }
    const int64_t fixed = count;
    sort_positions(order + fixed, order + size, 1);
    for (int64_t i = fixed; i < size; ++i) {
      const int32_t j = order[i];
      if (z_size * std::abs(z[j]) <= kNegligible) continue;
      if (is_bidiagonal_ && d[j] * scale <= kNegligible) {
        d[j] *= absorb(merge, kept[0], j, false);
        continue;
      }
      if (count > fixed) {
        const int32_t last = kept[count - 1];
        const double gap = d[j] - d[last];
        const double squares = z[j] * z[j] + z[last] * z[last];
        if (std::abs(gap * scale * z[j] * z[last]) <= kNegligible * squares) {
          const double shift = gap * (z[last] * z[last] / squares);
          absorb(merge, j, last, true);
          d[last] += shift;
          d[j] -= shift;
          --count;
        }
      }
      kept[count++] = j;
    }
    return count;
  }

  /// Gives the kept positions the roots, with their vectors.
  void conquer(const Merge& merge, double scale, int64_t count) {
    if (count == 0) return;
    const int32_t* const kept = indices_.column(kKept);
    for (int64_t i = 0; i < count; ++i) {
      column(kPoles)[i] = value(kept[i]) * scale;
      column(kWeights)[i] = column(kRow)[kept[i]];
      column(kPoleFirsts)[i] = column(kFirsts)[kept[i]];
      column(kPoleLasts)[i] = column(kLasts)[kept[i]];
    }
    const bool is_singular = is_bidiagonal_ && std::abs(column(kWeights)[0]) < kLeastWeight;
    const double least = std::abs(column(kWeights)[0]);
    if (is_singular) column(kWeights)[0] = kLeastWeight;
    const Secular equation{count,
                           is_bidiagonal_,
                           column(kPoles),
                           column(kWeights),
                           column(kOrigins),
                           column(kOffsets),
                           column(kFitted)};
    solve_equation(equation);
    for (int64_t i = 0; i < count; ++i) {
      const double origin = equation.origins[i];
      const double root = is_bidiagonal_ ? std::sqrt(origin * origin + equation.offsets[i])
                                         : origin + equation.offsets[i];
      column(kValues)[kept[i]] =
          (is_singular && i == 0 ? root * (least / kLeastWeight) : root) / scale;
      column(kFirsts)[kept[i]] = column(kRootFirsts)[i];
      column(kLasts)[kept[i]] = column(kRootLasts)[i];
    }
    if (has_vectors()) update_vectors(merge, equation);
  }

  /// Calls `body(begin, end)` for the roots of an equation, each of which takes so many passes.
  template <typename Body>
  static void for_roots(int64_t count, int64_t passes, const Body& body) {
    constexpr int64_t kGrain = kPadding<double>;
    check_time(count * count);
    parallel_for(
        ceil_div(count, kGrain), kGrain * count * passes * kDivisionWork,
        [&](int64_t begin, int64_t end) { body(begin * kGrain, std::min(end * kGrain, count)); });
  }

  void solve_equation(const Secular& equation) {
    const SecularLoops& secular = kernels().decompositions->secular;
    const int64_t count = equation.count;
    if (count == 1) {
      equation.origins[0] = equation.d[0];
      equation.offsets[0] = equation.z[0] * equation.z[0];
      equation.fitted[0] = equation.z[0];
      for (const int64_t end : {0, 1}) {
        numbers_(0, kRootFirsts + end) =
            numbers_(0, kPoleFirsts + end) * (equation.z[0] > 0 ? -1 : 1);
      }
      return;
    }
    if (!has_vectors()) {
      for_roots(count, 6, [&](int64_t i, int64_t end) { secular.find_roots(equation, i, end); });
    }
    for (double* const part : {equation.origins, equation.offsets}) {
      has_vectors() ? std::copy_n(roots_, count, part) : std::copy_n(part, count, roots_);
      roots_ += count;
    }
    for_roots(count, 1, [&](int64_t i, int64_t end) { secular.fit(equation, i, end); });
    for_roots(count, 1, [&](int64_t i, int64_t end) {
      secular.project(equation, numbers_.some_columns(kRootFirsts, 2),
                      numbers_.some_columns(kPoleFirsts, 2), i, end);
    });
  }

  /// The old vectors are grouped by their halves, so that the products pass over their zeros.
  void update_vectors(const Merge& merge, const Secular& equation) {
    const int64_t count = equation.count;
    const int32_t* const kept = indices_.column(kKept);
    int32_t* const places = indices_.column(kPlaces);
    std::array<int32_t, 4> ends{};
    int32_t next = 0;
    for (const Halves halves : {kUpper, kBoth, kLower}) {
      for (int64_t i = 0; i < count; ++i) {
        if (indices_(kept[i], kHalves) == halves) places[i] = next++;
      }
      ends[halves] = next;
    }
    for (int side = is_bidiagonal_ ? 0 : 1; side < 2; ++side) {
      const Matrix<T> rows = rows_of(merge, side);
      const ScratchMatrix<T> inner(count, count);
      write_inner_vectors(equation, {inner.transposed(), places, side == 0});
      const ScratchMatrix<T> both(rows.rows, 2 * count);
      for (int64_t i = 0; i < count; ++i)
        std::copy_n(rows.column(kept[i]), rows.rows, both.column(places[i]));
      // A small merge is not worth a product for each half.
      const int64_t upper = rows.rows > kPadding<T> ? merge.cut - merge.begin : rows.rows;
      const auto multiply = [&](int64_t top, int64_t height, int64_t first, int64_t end) {
        Blocks<T>::multiply(both.block(top, count, height, count), Update::kAssign,
                            both.block(top, first, height, end - first),
                            inner.transposed().some_rows(first, end - first));
      };
      multiply(0, upper, 0, upper < rows.rows ? ends[kBoth] : count);
      multiply(upper, rows.rows - upper, ends[kUpper], count);
      for (int64_t i = 0; i < count; ++i)
        std::copy_n(both.column(count + i), rows.rows, rows.column(kept[i]));
    }
  }

  static void write_inner_vectors(const Secular& equation, const SecularVectors<T>& vectors) {
    const SecularLoops& secular = kernels().decompositions->secular;
    for_roots(equation.count, 2, [&](int64_t begin, int64_t end) {
      if constexpr (std::is_same_v<T, float>) {
        secular.float_vectors(equation, vectors, begin, end);
      } else {
        secular.double_vectors(equation, vectors, begin, end);
      }
    });
  }

  int64_t size_;
  bool is_bidiagonal_;
  const double* above_;
  /// Those of the next merge.
  double* roots_;
  std::array<Matrix<T>, 2> sides_;
  ScratchMatrix<double> numbers_;
  ScratchMatrix<int32_t> indices_;
};

/// Column j becomes what column order[j] was.
template <typename T>
void reorder_columns(const Matrix<T>& a, const int32_t* order) {
  const ScratchMatrix<T> old(a.rows, a.columns);
  loops<T>().copy(old, a);
  for (int64_t j = 0; j < a.columns; ++j) std::copy_n(old.column(order[j]), a.rows, a.column(j));
}

}  // namespace

template <typename T>
void BandSpectrum<T>::values(const Matrix<double>& band, bool is_bidiagonal, double unit, T* out) {
  Merger<T> merger(band, is_bidiagonal, {}, {});
  const int32_t* const order = merger.solve();
  for (int64_t j = 0; j < band.rows; ++j) out[j] = static_cast<T>(merger.value(order[j]) * unit);
}

template <typename T>
void BandSpectrum<T>::vectors(const Matrix<double>& band, const Matrix<T>& left,
                              const Matrix<T>& right) {
  Merger<T> merger(band, left.columns > 0, left, right);
  const int32_t* const order = merger.solve();
  reorder_columns(left, order);
  reorder_columns(right, order);
}

template struct BandSpectrum<float>;
template struct BandSpectrum<double>;

}  // namespace rl::cpu::linalg
