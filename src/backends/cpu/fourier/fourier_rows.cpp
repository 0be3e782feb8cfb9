#include "backends/cpu/fourier/fourier_rows.h"

#include "base/memory.h"

namespace rl::cpu {

template <typename T>
class ComplexRowFourier {
 public:
  /// The two lie apart.
  virtual void run(const T* from, T* to) const = 0;

 protected:
  ~ComplexRowFourier() = default;
};

namespace {

/// A row as a matrix of `height` rows.
struct RowSplit {
  int64_t height = 0;
  double cost = INFINITY;
};

RowSplit best_split(int64_t points, int64_t lanes) {
  RowSplit best;
  for (int64_t height = 2; height * height <= points; ++height) {
    if (points % height != 0) continue;
    const int64_t width = points / height;
    const double cost = cost_of_tiles(height, width, lanes) + cost_of_tiles(width, height, lanes);
    if (cost < best.cost) best = {height, cost};
  }
  return best;
}

double cost_of_chirped_row(int64_t points, int64_t lanes) {
  const int64_t padded = padded_for_chirp(points);
  return 2 * best_split(padded, lanes).cost + 16 * double(padded) / double(lanes);
}

/// The four-step method: the columns of the matrix are transformed, twisted and stored as rows, and
/// then the columns of those are transformed where they lie.
template <typename T>
class SplitRow final : public ComplexRowFourier<T> {
 public:
  SplitRow(int64_t points, bool is_inverse, double scale, Region& region)
      : SplitRow(FourierLine::of_complex(best_split(points, tile_lanes<T>()).height, is_inverse),
                 points, scale, region) {}

  void run(const T* from, T* to) const override {
    first_.run(from, to);
    second_.run(to, to);
  }

 private:
  SplitRow(const FourierLine& column, int64_t points, double scale, Region& region)
      : first_(columns(column, points / column.length, true, region)),
        second_(columns(FourierLine::of_complex(points / column.length, column.is_inverse, scale),
                        column.length, false, region)) {
    first_.twist_by(points, region);
  }

  static TiledFourier<T> columns(const FourierLine& column, int64_t count, bool become_rows,
                                 Region& region) {
    const LineGrid::Dimension across{count, {2, become_rows ? 2 * column.length : 2}};
    return {column, {{&across, 1}, {2 * count, become_rows ? 2 : 2 * count}}, region};
  }

  TiledFourier<T> first_;
  TiledFourier<T> second_;
};

/// Bluestein's algorithm, for a row that splits badly.
template <typename T>
class ChirpedRow final : public ComplexRowFourier<T> {
 public:
  ChirpedRow(int64_t points, bool is_inverse, double scale, Region& region)
      : points_(points),
        padded_(padded_for_chirp(points)),
        forward_(padded_, false, 1, region),
        backward_(padded_, true, scale, region),
        chirp_(region.array<T>(2 * points).data()),
        filter_(region.array<T>(2 * padded_).data()) {
    const Scratch<T> taps(2 * padded_);
    fill_chirp(points, padded_, is_inverse, chirp_, taps.data());
    forward_.run(taps.data(), filter_);
    for (int64_t i = 0; i < 2 * padded_; ++i) filter_[i] /= static_cast<T>(padded_);
  }

  void run(const T* from, T* to) const override {
    const auto multiply = fourier_loops<T>().multiply_rows;
    const Scratch<T> signal(2 * padded_);
    const Scratch<T> spectrum(2 * padded_);
    multiply(from, chirp_, signal.data(), points_);
    std::fill(signal.data() + 2 * points_, signal.data() + 2 * padded_, T{0});
    forward_.run(signal.data(), spectrum.data());
    multiply(spectrum.data(), filter_, spectrum.data(), padded_);
    backward_.run(spectrum.data(), signal.data());
    multiply(signal.data(), chirp_, to, points_);
  }

 private:
  int64_t points_;
  int64_t padded_;
  SplitRow<T> forward_;
  SplitRow<T> backward_;
  T* chirp_;
  T* filter_;
};

/// Completes a spectrum of `length` from its first half, as far as `count`.
template <typename T>
void mirror_row(T* row, int64_t length, int64_t count) {
  for (int64_t k = length / 2 + 1; k < count; ++k) {
    row[2 * k] = row[2 * (length - k)];
    row[2 * k + 1] = -row[2 * (length - k) + 1];
  }
}

template <typename T>
void copy_half(const T* from, T* to, int64_t length, T sign) {
  for (int64_t k = 0; k <= length / 2; ++k) {
    to[2 * k] = from[2 * k];
    to[2 * k + 1] = from[2 * k + 1] * sign;
  }
  to[1] = 0 * sign;
}

}  // namespace

double cost_of_row(int64_t points, int64_t lanes) {
  if (points < 2 * kMostTileLanes) return INFINITY;
  const double inner = std::min(best_split(points, lanes).cost, cost_of_chirped_row(points, lanes));
  return 100 + inner + 4 * double(points) / double(lanes);
}

template <typename T>
RowFourier<T>::RowFourier(const FourierLine& line, Region& region)
    : line_(line), fold_(fold_for<T>(line, region)) {
  const int64_t points = line.points();
  const bool is_inverse = line.is_inverse && line.real == RealEnd::kNeither;
  if (best_split(points, tile_lanes<T>()).cost <= cost_of_chirped_row(points, tile_lanes<T>())) {
    within_ = &region.make<SplitRow<T>>(points, is_inverse, line.scale, region);
  } else {
    within_ = &region.make<ChirpedRow<T>>(points, is_inverse, line.scale, region);
  }
}

template <typename T>
void RowFourier<T>::run(const T* from, T* to) const {
  const int64_t given = line_.inputs * line_.input_parts();
  const int64_t full = line_.full_inputs() * line_.input_parts();
  const Scratch<T> filled(given < full ? full : 0);
  if (given < full) {
    std::fill(std::copy_n(from, given, filled.data()), filled.data() + full, T{0});
    from = filled.data();
  }
  switch (line_.real) {
    case RealEnd::kNeither: return within_->run(from, to);
    case RealEnd::kInput: return from_reals(from, to);
    case RealEnd::kResult: return to_reals(from, to);
  }
}

template <typename T>
void RowFourier<T>::from_reals(const T* from, T* to) const {
  const int64_t points = line_.points();
  if (line_.folds()) {
    within_->run(from, to);
    fourier_loops<T>().fold_row(fold_, to, to);
    to[2 * points] = to[0] - to[1];
    to[0] += to[1];
    to[1] = to[2 * points + 1] = 0 * fold_.sign_after;
  } else {
    const Scratch<T> signal(2 * points);
    const Scratch<T> spectrum(2 * points);
    for (int64_t j = 0; j < points; ++j) {
      signal[2 * j] = from[j];
      signal[2 * j + 1] = 0;
    }
    within_->run(signal.data(), spectrum.data());
    copy_half(spectrum.data(), to, points, fold_.sign_after);
  }
  mirror_row(to, line_.length, line_.results);
}

template <typename T>
void RowFourier<T>::to_reals(const T* from, T* to) const {
  const int64_t points = line_.points();
  const Scratch<T> spectrum(2 * points);
  if (line_.folds()) {
    fourier_loops<T>().fold_row(fold_, from, spectrum.data());
    spectrum[0] = from[0] + from[2 * points];
    spectrum[1] = from[0] - from[2 * points];
    return within_->run(spectrum.data(), to);
  }
  const Scratch<T> signal(2 * points);
  copy_half(from, spectrum.data(), points, fold_.sign_before);
  mirror_row(spectrum.data(), points, points);
  within_->run(spectrum.data(), signal.data());
  for (int64_t j = 0; j < points; ++j) to[j] = signal[2 * j];
}

template class RowFourier<float>;
template class RowFourier<double>;

}  // namespace rl::cpu
