#include "backends/cpu/linalg/condensing.h"

#include <cmath>
#include <limits>

#include "backends/cpu/linalg/blocks.h"
#include "backends/cpu/linalg/householder.h"

namespace rl::cpu::linalg {
namespace {

constexpr int64_t kMostSweepParts = 16;
constexpr int64_t kSweepPartBytes = 256 << 10;

/// A padded copy of a matrix, each of whose steps passes over what is left of it only once: the
/// update of one step is made as the next reads the matrix.
template <typename T>
class Condenser {
 public:
  using R = Real<T>;

  explicit Condenser(const Matrix<T>& given)
      : rows_(given.rows),
        columns_(given.columns),
        a_(round_up(rows_, kPadding<T>), round_up(columns_, kPadding<T>) + kSweepColumns),
        vectors_(a_.rows + kSweepColumns, 5 + parts_for(rows_ * columns_)),
        p_(vectors_.column(0)),
        q_(vectors_.column(1)),
        v_(vectors_.column(2)),
        f_(vectors_.column(3)),
        g_(vectors_.column(4)),
        sums_(vectors_.column(5)) {
    a_.clear();
    vectors_.clear();
    loops<T>().copy(a_.block(0, 0, rows_, columns_), given);
  }

  /// Makes the squares on the diagonal Hermitian.
  void mirror() {
    for (int64_t j = 0; j < columns_; ++j) {
      a_(j, j) = std::real(a_(j, j));
      for (int64_t i = top_of(j); i < j; ++i) a_(i, j) = conjugate(a_(j, i));
    }
  }

  /// Brings the matrix to where no square of a norm is out of range, and returns its unit.
  double normalize(bool is_hermitian) {
    R most = 0;
    for (int64_t j = 0; j < columns_; ++j) {
      const int64_t top = is_hermitian ? top_of(j) : 0;
      const R size = loops<T>().largest(&a_(top, j), a_.rows - top);
      if (!std::isfinite(size)) return NAN;
      most = std::max(most, size);
    }
    if (most == 0 || (most > R(0x1p-12) && most < R(0x1p20))) return 1;
    const R unit = std::ldexp(R(1), std::ilogb(std::clamp(most, kFaint, 1 / kFaint)));
    for (int64_t j = 0; j < columns_; ++j)
      loops<T>().combine(a_.column(j), 1 / unit, a_.column(j), T(), nullptr, a_.rows);
    return unit;
  }

  void tridiagonalize(const Matrix<double>& band, const KeptReflections<T>& kept) {
    keep(kept, 0, v_, T());
    for (int64_t k = 0; k < rows_; ++k) {
      finish_column(k, conjugate(q_[k]), conjugate(p_[k]));
      band(k, 0) = std::real(v_[k]);
      p_[k] = q_[k] = v_[k] = 0;
      const int64_t next = k + 1;
      const int64_t count = rows_ - next;
      if (count == 0) break;
      const T tau = make_reflection(v_, next, rows_, band(k, 1), kept);
      const int64_t first = next / kSweepColumns * kSweepColumns;
      sweep(true, {a_, p_, q_, f_, g_, v_, tau, next}, first);
      const R along = std::real(loops<T>().dot(v_ + next, sums_ + next, count));
      loops<T>().combine(q_ + next, tau, sums_ + next, -std::norm(tau) * along / 2, v_ + next,
                         count);
      std::swap(p_, v_);
    }
  }

  void bidiagonalize(const Matrix<double>& band, const KeptReflections<T>& left,
                     const KeptReflections<T>& right) {
    keep(right, 0, g_, T());
    for (int64_t k = 0; k < columns_; ++k) {
      finish_column(k, f_[k], g_[k]);
      const T tau = make_reflection(v_, k, rows_, band(k, 0), left);
      const int64_t next = k + 1;
      if (next == columns_) break;
      sweep(false, {a_, p_, q_, f_, g_, v_, tau, k}, next);
      const T right_tau = make_reflection(g_, next, columns_, band(k, 1), right);
      for (int64_t j = next; kIsComplex<T> && j < columns_; ++j) g_[j] = conjugate(g_[j]);
      const auto beta = static_cast<R>(band(k, 1));
      const int64_t count = rows_ - next;
      if (right_tau == T() || std::abs(beta) < kFaint) {
        // The sums of so faint a row have underflowed, but any reflection would do for it.
        std::fill_n(q_ + next, count, T());
        if (right.packed.columns > 0) right.taus[next] = 0;
      } else {
        // The sums are of the row before it was made into a reflection, which is linear in it.
        const T along = loops<T>().dot(g_ + next, f_ + next, columns_ - next);
        loops<T>().combine(q_ + next, -1 / beta, sums_ + next, 1, &a_(next, next), count);
        loops<T>().combine(q_ + next, 1, q_ + next, -right_tau * along, v_ + next, count);
      }
      p_[k] = q_[k] = v_[k] = 0;
      std::swap(p_, v_);
    }
  }

 private:
  static constexpr R kFaint = std::numeric_limits<R>::min() / std::numeric_limits<R>::epsilon();

  static int64_t top_of(int64_t column) { return column / kPadding<T> * kPadding<T>; }
  static int64_t parts_for(int64_t elements) {
    return std::clamp<int64_t>(elements * sizeof(T) / kSweepPartBytes, 1, kMostSweepParts);
  }

  static void keep(const KeptReflections<T>& kept, int64_t k, const T* v, T tau) {
    if (kept.packed.columns == 0) return;
    std::fill_n(kept.packed.column(k), k, T());
    std::copy(v + k, v + kept.packed.rows, kept.packed.column(k) + k);
    kept.taus[k] = tau;
  }

  static T make_reflection(T* v, int64_t k, int64_t end, double& beta,
                           const KeptReflections<T>& kept) {
    const T tau = Householder<T>::make(v + k, end - k);
    beta = std::real(std::exchange(v[k], T(1)));
    keep(kept, k, v, tau);
    return tau;
  }

  /// Leaves column k, updated, in v.
  void finish_column(int64_t k, T of_p, T of_q) {
    const int64_t top = top_of(k);
    loops<T>().combine(v_ + top, 1, &a_(top, k), -of_p, p_ + top, a_.rows - top);
    loops<T>().combine(v_ + top, 1, v_ + top, -of_q, q_ + top, a_.rows - top);
    std::fill(v_ + top, v_ + k, T());
  }

  /// Of the columns from `first` on, in parts that depend only on the sizes.
  void sweep(bool is_hermitian, const Sweep<T>& step, int64_t first) {
    const int64_t top = top_of(step.row);
    const int64_t height = a_.rows - top;
    const int64_t groups = ceil_div(columns_ - first, kSweepColumns);
    const int64_t elements = (rows_ - step.row) * (columns_ - step.row) / (is_hermitian ? 2 : 1);
    const int64_t parts = std::min(parts_for(elements), groups);
    const auto start = [&](int64_t part) {
      if (part == 0 || part == parts) return first + (part == 0 ? 0 : groups * kSweepColumns);
      const double share = double(part) / double(parts);
      return first + kSweepColumns * int64_t(double(groups) *
                                             (is_hermitian ? 1 - std::sqrt(1 - share) : share));
    };
    check_time(elements);
    parallel_for(parts, elements / parts * 16 * kTermWork<T>, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        // Going back and forth, a sweep starts on what is still in cache.
        const int64_t part = step.row % 2 == 0 ? i : begin + end - 1 - i;
        T* const sums = vectors_.column(5 + part);
        std::fill_n(sums + top, height, T());
        (is_hermitian ? loops<T>().sweep_hermitian : loops<T>().sweep_general)(
            step, start(part), start(part + 1), sums);
      }
    });
    for (int64_t part = 1; part < parts; ++part)
      loops<T>().combine(sums_ + top, 1, sums_ + top, 1, vectors_.column(5 + part) + top, height);
  }

  int64_t rows_;
  int64_t columns_;
  ScratchMatrix<T> a_;
  /// The next five, and then the sums of each part.
  ScratchMatrix<T> vectors_;
  T* p_;
  T* q_;
  T* v_;
  T* f_;
  T* g_;
  T* sums_;
};

}  // namespace

template <typename T>
double Condensing<T>::tridiagonalize(const Matrix<T>& a, const Matrix<double>& band,
                                     const KeptReflections<T>& q) {
  Condenser<T> condenser(a);
  condenser.mirror();
  const double unit = condenser.normalize(true);
  if (!std::isnan(unit)) condenser.tridiagonalize(band, q);
  return unit;
}

template <typename T>
double Condensing<T>::bidiagonalize(const Matrix<T>& a, const Matrix<double>& band,
                                    const KeptReflections<T>& left,
                                    const KeptReflections<T>& right) {
  Condenser<T> condenser(a);
  const double unit = condenser.normalize(false);
  if (!std::isnan(unit)) condenser.bidiagonalize(band, left, right);
  return unit;
}

template struct Condensing<float>;
template struct Condensing<double>;
template struct Condensing<Complex>;

}  // namespace rl::cpu::linalg
