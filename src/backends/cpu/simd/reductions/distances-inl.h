// Distances between points, from their differences.

template <typename T, Metric kMetric>
struct Distances {
  using L = Lanes<T>;
  using V = Vector<T>;
  static constexpr int64_t kWidth = L::kWidth;
  static constexpr int kRows = 4;
  static constexpr int64_t kPanel = kPanelVectors * kWidth;

  RL_VECTOR_INLINE static V combine(V a, V b) {
    if constexpr (kMetric != Metric::kLargestSize) return a + b;
    // As integers, sizes keep their order, and NaN is above them all.
    using Integers = Vector<Position<T>>;
    return V(Integers(a) > Integers(b) ? Integers(a) : Integers(b));
  }
  RL_VECTOR_INLINE static V add(V total, V gap) {
    return kMetric == Metric::kEuclidean ? L::fused(gap, gap, total)
                                         : combine(total, L::size_of(gap));
  }
  RL_VECTOR_INLINE static V distance(V total) {
    return kMetric == Metric::kEuclidean ? Series<T>::sqrt(total) : total;
  }

  /// From the points that begin at `row` to the others in kVectors of a panel.
  template <int kVectors>
  RL_VECTOR_INLINE static void tile(const PointPairs<T>& pairs, int64_t row, const T* panel,
                                    int64_t column) {
    const T* points[kRows];
    for (int i = 0; i < kRows; ++i)
      points[i] = pairs.points + std::min(row + i, pairs.count - 1) * pairs.dimensions;
    V totals[kRows][kVectors] = {};
    for (int64_t k = 0; k < pairs.dimensions; ++k, panel += kPanel) {
#pragma GCC unroll 4
      for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 4
        for (int j = 0; j < kVectors; ++j)
          totals[i][j] = add(totals[i][j], L::read(panel + j * kWidth) - points[i][k]);
      }
    }
    const int64_t count = kVectors > 1 ? kWidth : std::min(kWidth, pairs.other_count - column);
#pragma GCC unroll 4
    for (int i = 0; i < kRows; ++i) {
      if (row + i >= pairs.count) break;
      T* out = pairs.out + (row + i) * pairs.out_stride + column;
#pragma GCC unroll 4
      for (int j = 0; j < kVectors; ++j)
        write_some(distance(totals[i][j]), out + j * kWidth, count);
    }
  }

  static void by_tiles(const PointPairs<T>& given, T* room) {
    const PointPairs<T> pairs = given;
    const int64_t dimensions = pairs.dimensions;
    const int64_t whole = pairs.other_count - pairs.other_count % kPanel;
    if (whole < pairs.other_count) std::fill_n(room + whole * dimensions, kPanel * dimensions, 0);
    for (int64_t column = 0; column < pairs.other_count; column += kPanel) {
      transpose_block(pairs.others + column * dimensions, dimensions,
                      std::min(kPanel, pairs.other_count - column), dimensions,
                      room + column * dimensions, kPanel);
    }
    for (int64_t row = 0; row < pairs.count; row += kRows) {
      for (int64_t column = 0; column < whole; column += kPanel)
        tile<kPanelVectors>(pairs, row, room + column * dimensions, column);
      for (int64_t column = whole; column < pairs.other_count; column += kWidth)
        tile<1>(pairs, row, room + whole * dimensions + column - whole, column);
    }
  }

  /// For points that fill a vector.
  static void pair_by_pair(const PointPairs<T>& given) {
    const PointPairs<T> pairs = given;
    const int64_t length = pairs.dimensions;
    for (int64_t row = 0; row < pairs.count; ++row) {
      for (int64_t column = 0; column < pairs.other_count; ++column) {
        const auto gap = [&](int64_t at) RL_INLINED {
          return L::read(pairs.points + row * length + at) -
                 L::read(pairs.others + column * length + at);
        };
        V even{};
        V odd{};
        int64_t at = 0;
        for (; at + 2 * kWidth <= length; at += 2 * kWidth) {
          even = add(even, gap(at));
          odd = add(odd, gap(at + kWidth));
        }
        if (at + kWidth <= length) even = add(even, gap(std::exchange(at, at + kWidth)));
        odd = add(odd, last_lanes<T>(gap(length - kWidth), length - at, V{}));
        const T total =
            fold_lanes(combine(even, odd), [](V a, V b) RL_INLINED { return combine(a, b); });
        pairs.out[row * pairs.out_stride + column] =
            kMetric == Metric::kEuclidean ? std::sqrt(total) : total;
      }
    }
  }

  static void run(const PointPairs<T>& pairs, T* room) {
    room != nullptr ? by_tiles(pairs, room) : pair_by_pair(pairs);
  }
};

template <typename T>
void point_distances(Metric metric, const PointPairs<T>& pairs, T* room) {
  switch (metric) {
    case Metric::kSumOfSizes: return Distances<T, Metric::kSumOfSizes>::run(pairs, room);
    case Metric::kEuclidean: return Distances<T, Metric::kEuclidean>::run(pairs, room);
    case Metric::kLargestSize: return Distances<T, Metric::kLargestSize>::run(pairs, room);
  }
}
