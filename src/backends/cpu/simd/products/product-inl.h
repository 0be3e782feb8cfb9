// Matrix products over packed panels, a tile of registers at a time.

#include "backends/cpu/simd/strides-inl.h"

inline constexpr int64_t kPanelWidth = kPanelVectors * kLanes;
inline constexpr int64_t kCacheLine = 64 / sizeof(float);

/// Fetches a range evenly over the steps of a tile. In bursts, the fetches would hold up its loads.
class Fetcher {
 public:
  RL_VECTOR_INLINE Fetcher(Lookahead::Range range, int64_t fetches)
      : next_(range.begin),
        gap_(std::min<uint32_t>(
            64, uint32_t(range.end - range.begin + fetches) / uint32_t(fetches + 1))) {}

  RL_VECTOR_INLINE void fetch() {
    __builtin_prefetch(next_, 0, 2);
    next_ += gap_;
  }
  RL_VECTOR_INLINE void fetch_beside(int64_t floats) const {
    __builtin_prefetch(next_ + 4 * floats, 0, 2);
  }

 private:
  const std::byte* next_;
  int64_t gap_;
};

/// How a tile multiplies. This one has operands and sums of type T, and the others derive from it.
template <typename T>
struct Arithmetic {
  using Sum = T;
  /// Void if weights must be packed.
  using Weight = T;
  /// If not void, it takes each step after this one, for another part of the same words.
  using Then = void;
  /// In one step along the depth: the words of a left row, and those of a vector's weights.
  static constexpr int64_t kLeftWords = kFloatsIn<T>;
  static constexpr int64_t kWeightWords = kLanes;
  /// Otherwise the sums come in whole vectors, and without a Finish.
  static constexpr bool kFinishes = true;

  RL_VECTOR_INLINE static Vec left(const float* from) {
    std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t> bits;
    __builtin_memcpy(&bits, reinterpret_cast<const std::byte*>(from), sizeof bits);
    return __builtin_bit_cast(Vec, typename Lanes<T>::Bits{} + bits);
  }
  RL_VECTOR_INLINE static Vec weights(const float* from) { return load(from); }
  RL_VECTOR_INLINE static Vec add_product(Vec left, Vec weights, Vec sums) {
    return words(Lanes<T>::fused(numbers(left), numbers(weights), numbers(sums)));
  }

  RL_VECTOR_INLINE static Vec bounded(Vec x, Vec lowest, Vec highest) {
    if constexpr (std::is_same_v<T, float>) return at_most(at_least(x, lowest), highest);
    const Vector<T> raised = numbers(x) < numbers(lowest) ? numbers(lowest) : numbers(x);
    return words(numbers(highest) < raised ? numbers(highest) : raised);
  }

  RL_VECTOR_INLINE static Vector<T> numbers(Vec x) { return __builtin_bit_cast(Vector<T>, x); }
  RL_VECTOR_INLINE static Vec words(Vector<T> x) { return __builtin_bit_cast(Vec, x); }
};

/// Calls `step(A())`, and then the same for the arithmetic that follows A.
template <typename A, typename Step>
RL_VECTOR_INLINE void for_each_pass(const Step& step) {
  step(A());
  if constexpr (!std::is_void_v<typename A::Then>) {
    // The words are to be loaded again, since there are no registers to keep them in.
    asm volatile("" ::: "memory");
    for_each_pass<typename A::Then>(step);
  }
}

/// Whether it has the tiles that follow marks.
template <typename A>
inline constexpr bool kSkipsZeros = std::is_same_v<A, Arithmetic<float>>;

/// kVectors past kPanelVectors take several panels at once. That gives a tile of few rows enough
/// independent sums to keep the multipliers busy.
template <typename A, int kRows, int kVectors, bool kWhole>
struct Tile {
  static constexpr int kRowVectors = std::min(kVectors, kPanelVectors);
  /// In two steps. With one or two rows, the processor follows the stream of weights by itself, and
  /// the tallest tiles have no load to spare.
  static constexpr int kFetches = kRows < 3 || kRows > kTileRows
                                      ? 0
                                      : std::max<int>(kVectors* A::kWeightWords / kCacheLine, 1);

  /// Calls `visit(sum, stretch, row)` for each vector of a matrix.
  template <typename T, typename Visit>
  RL_VECTOR_INLINE void over(T* matrix, int64_t stride, const Visit& visit) {
#pragma GCC unroll 12
    for (int r = 0; r < kRows; ++r, advance(matrix, stride)) {
#pragma GCC unroll 8
      for (int v = 0; v < kVectors - 1; ++v)
        visit(sums[r][v], Stretch<true>{v * kLanes, kLanes}, matrix);
      visit(sums[r][kVectors - 1], Stretch<kWhole>{(kVectors - 1) * kLanes, last_lanes}, matrix);
    }
  }

  RL_VECTOR_INLINE void clear() {
#pragma GCC unroll 12
    for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) sums[r][v] = splat(0);
    }
  }

  /// Replaces each sum by `combine(sum, its column's term)`.
  template <typename Combine>
  RL_VECTOR_INLINE void by_column(const float* terms, const Combine& combine) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      const Vec term = v < kVectors - 1 ? load(terms + v * kLanes)
                                        : Stretch<kWhole>{v * kLanes, last_lanes}.read(terms);
#pragma GCC unroll 12
      for (int r = 0; r < kRows; ++r)
        sums[r][v] = A::words(combine(A::numbers(sums[r][v]), A::numbers(term)));
    }
  }

  template <typename Pass>
  RL_VECTOR_INLINE void pass(const float* const (&rows)[kRows], int64_t k, const float* weights,
                             int64_t panel_stride) {
    const auto right_of = [&](int v) __attribute__((always_inline)) {
      return Pass::weights(weights + v / kRowVectors * panel_stride +
                           v % kRowVectors * Pass::kWeightWords);
    };
    // The side with fewer vectors is held, while the other passes through one register.
    if constexpr ((kRows + 1) * kVectors >= 8 * kPanelVectors && kRows < kVectors) {
      Vec left[kRows];
#pragma GCC unroll 12
      for (int r = 0; r < kRows; ++r) left[r] = Pass::left(rows[r] + k);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        const Vec right = in_register(right_of(v));
#pragma GCC unroll 12
        for (int r = 0; r < kRows; ++r) sums[r][v] = Pass::add_product(left[r], right, sums[r][v]);
      }
    } else {
      Vec right[kVectors];
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v)
        right[v] = kRows > 1 ? in_register(right_of(v)) : right_of(v);
#pragma GCC unroll 12
      for (int r = 0; r < kRows; ++r) {
        const Vec left = Pass::left(rows[r] + k);
#pragma GCC unroll 8
        for (int v = 0; v < kVectors; ++v)
          sums[r][v] = Pass::add_product(left, right[v], sums[r][v]);
      }
    }
  }

  /// One step in depth, at `k` of the rows.
  RL_VECTOR_INLINE void step(const float* const (&rows)[kRows], int64_t k, const float* weights,
                             int64_t panel_stride) {
    for_each_pass<A>([&](auto each)
                         RL_INLINED { pass<decltype(each)>(rows, k, weights, panel_stride); });
  }

  RL_VECTOR_INLINE void add_marked_products(const BlockProduct& product,
                                            const float* const (&rows)[kRows],
                                            const uint64_t* marks, const float* weights,
                                            Lookahead::Range ahead) {
    const int64_t panel_stride = product.panel_stride;
    const int64_t length = product.segment_length;
    int64_t steps = 0;
    for (int64_t i = 0; kFetches > 0 && i < product.segment_count * ((length + 63) / 64); ++i)
      steps += __builtin_popcountll(marks[i]);
    Fetcher fetcher(ahead, steps);
    for (const int64_t segment : Ints(product.segments, product.segment_count)) {
      for (int64_t start = 0; start < length; start += 64) {
        const float* here[kRows];
#pragma GCC unroll 3
        for (int r = 0; r < kRows; ++r) advance(here[r] = rows[r], segment + start);
        const float* const first = weights + start * kRowVectors * A::kWeightWords;
        for (uint64_t bits = *marks++; bits != 0; bits &= bits - 1) {
          if (kFetches > 0 && kVectors > kRowVectors) fetcher.fetch_beside(panel_stride);
          if (kFetches > 0) fetcher.fetch();
          const int64_t k = __builtin_ctzll(bits);
          const float* line = first;
          advance(line, k * kRowVectors * A::kWeightWords);
          step(here, k, line, panel_stride);
        }
      }
      weights += length * kRowVectors * A::kWeightWords;
    }
  }

  RL_VECTOR_INLINE void add_products(const BlockProduct& product, int64_t row, const float* weights,
                                     Lookahead::Range ahead) {
    const float* rows[kRows];
#pragma GCC unroll 12
    for (int r = 0; r < kRows; ++r) rows[r] = product.rows[row + r];
    if constexpr (kSkipsZeros<A> &&
                  (kRows == 1 || (kRows <= kMarkedRows && kVectors == kMarkedVectors))) {
      if (product.marks != nullptr) {
        return add_marked_products(
            product, rows, product.marks + uint64_t(row) / kMarkedRows * product.mark_stride,
            weights, ahead);
      }
    }
    // Fetches take the slots of loads, so a tile with little to fetch makes few.
    const int64_t pairs = product.segment_count * (product.segment_length / (2 * A::kLeftWords));
    if (kFetches > 1 && ahead.end - ahead.begin <= 64 * pairs)
      return add_all_products<1>(product, rows, weights, Fetcher(ahead, pairs));
    add_all_products<kFetches>(product, rows, weights, Fetcher(ahead, pairs * kFetches));
  }

  template <int kInTwoSteps>
  RL_VECTOR_INLINE void add_all_products(const BlockProduct& product,
                                         const float* const (&rows)[kRows], const float* weights,
                                         Fetcher fetcher) {
    constexpr int64_t kStep = A::kLeftWords;
    const int64_t panel_stride = product.panel_stride;
    const auto next = [&](int64_t k) __attribute__((always_inline)) {
      step(rows, k, weights, panel_stride);
      weights += kRowVectors * A::kWeightWords;
    };
    const int64_t* segment = product.segments;
    do {
      int64_t k = *segment;
      const int64_t end = k + product.segment_length;
      if ((product.segment_length & kStep) != 0) next(std::exchange(k, k + kStep));
      for (; k != end; k += 2 * kStep) {
#pragma GCC unroll 4
        for (int i = 0; i < (kInTwoSteps + 1) / 2; ++i) fetcher.fetch();
        next(k);
#pragma GCC unroll 4
        for (int i = 0; i < kInTwoSteps / 2; ++i) fetcher.fetch();
        next(k + kStep);
      }
    } while (++segment != product.segments + product.segment_count);
  }

  int64_t last_lanes;
  Vec sums[kRows][kVectors];
};

/// Tiles one below the other. Each fetches its share of the weights to come. Without kWhole,
/// they end in a part of a vector.
template <typename A, int kRows, int kVectors, bool kWhole>
[[gnu::noinline]] void multiply_stack(const BlockProduct& product, int64_t row, int64_t tiles,
                                      int64_t column) {
  const float* const weights =
      product.panels + uint64_t(column) / kPanelWidth * product.panel_stride;
  const bool clamps = product.finish.lowest != -INFINITY || product.finish.highest != INFINITY;
  const int64_t stride = product.out_stride;
  const int64_t share = kRows * product.upcoming_share;
  const float* fetch = product.upcoming + row * product.upcoming_share;
  for (int64_t offset = row * stride + column; tiles > 0;
       --tiles, row += kRows, offset += kRows * stride, fetch += share) {
    Tile<A, kRows, kVectors, kWhole> tile;
    tile.last_lanes = product.columns - column - (kVectors - 1) * kLanes;
    if (product.accumulate) {
      tile.over(
          product.out + offset, stride,
          [](Vec & sum, auto at, const float* start)
              __attribute__((always_inline)) { sum = at.read(start); });
    } else {
      tile.clear();
    }
    if (A::kFinishes && kRows >= kTileRows && product.finish.residual != nullptr) {
      // A tile's few lines in each row are no stream that the processor would fetch by itself.
      for (int r = 0; r < kRows; ++r) {
        for (int64_t at = 0; at < kVectors * kLanes; at += kCacheLine)
          __builtin_prefetch(product.finish.residual + offset + r * stride + at);
      }
    }
    Lookahead::Range ahead{reinterpret_cast<const std::byte*>(fetch),
                           reinterpret_cast<const std::byte*>(fetch + share)};
    if (tile.kFetches > 0 && product.lookahead != nullptr && product.lookahead->has_more()) {
      ahead = product.lookahead->take(product.segment_length / (2 * A::kLeftWords) *
                                      std::min(tile.kFetches, 2) * 64);
    }
    tile.add_products(product, row, weights, ahead);
    if (A::kFinishes && product.finish.scale != nullptr) {
      tile.by_column(
          product.finish.scale + column,
          [](auto sum, auto scale) __attribute__((always_inline)) { return sum * scale; });
    }
    if (A::kFinishes && product.finish.bias != nullptr) {
      tile.by_column(
          product.finish.bias + column,
          [](auto sum, auto bias) __attribute__((always_inline)) { return sum + bias; });
    }
    if (A::kFinishes && product.finish.residual != nullptr) {
      tile.over(
          product.finish.residual + offset, stride,
          [](Vec & sum, auto at, const float* terms) __attribute__((always_inline)) {
            sum = A::words(A::numbers(sum) + A::numbers(at.read(terms)));
          });
    }
    if (A::kFinishes && clamps) {
      const auto lowest = Lanes<typename A::Sum>::all(product.finish.lowest);
      const auto highest = Lanes<typename A::Sum>::all(product.finish.highest);
      tile.over(
          product.out + offset,
          stride, [&](Vec sum, auto at, float* out) __attribute__((always_inline)) {
            at.write(A::bounded(sum, A::words(lowest), A::words(highest)), out);
          });
    } else {
      tile.over(
          product.out + offset, stride,
          [](Vec sum, auto at, float* out) __attribute__((always_inline)) { at.write(sum, out); });
    }
  }
}

template <typename A, int kRows, int kVectors>
void multiply_tiles(const BlockProduct& product, int64_t row, int64_t tiles, int64_t column) {
  if (product.columns - column >= kVectors * kLanes) {
    return multiply_stack<A, kRows, kVectors, true>(product, row, tiles, column);
  }
  multiply_stack<A, kRows, kVectors, !A::kFinishes>(product, row, tiles, column);
}

template <typename A, int kRows, int kVectors>
void multiply_rest(const BlockProduct& product, int64_t row, int64_t column) {
  if constexpr (kRows > 0) {
    if (product.row_count - row != kRows) {
      return multiply_rest<A, kRows - 1, kVectors>(product, row, column);
    }
    multiply_tiles<A, kRows, kVectors>(product, row, 1, column);
  }
}

/// All rows by one panel.
template <typename A, int kVectors>
void multiply_panel(const BlockProduct& product, int64_t column) {
  if constexpr (kVectors > 1) {
    if (product.columns - column <= (kVectors - 1) * kLanes) {
      return multiply_panel<A, kVectors - 1>(product, column);
    }
  }
  // A tile of one or two rows would wait on its own sums, so the last two tiles share evenly.
  const int64_t rest = product.row_count % kTileRows;
  const bool rebalance = product.row_count > kTileRows && (rest == 1 || rest == 2);
  const int64_t tiles = product.row_count / kTileRows - (rebalance ? 1 : 0);
  // One vector needs twice the rows to keep the multipliers busy.
  const int64_t pairs = kVectors == 1 ? tiles / 2 : 0;
  if (pairs > 0) {
    multiply_tiles<A, 2 * kTileRows, 1>(product, 0, pairs, column);
  }
  if (tiles > 2 * pairs) {
    multiply_tiles<A, kTileRows, kVectors>(product, 2 * pairs * kTileRows, tiles - 2 * pairs,
                                           column);
  }
  int64_t row = tiles * kTileRows;
  if (rebalance) {
    multiply_tiles<A, 4, kVectors>(product, row, 1, column);
    row += 4;
  }
  multiply_rest<A, kTileRows - 1, kVectors>(product, row, column);
}

/// Returns the first column that it leaves undone.
template <typename A, int kRows, int kVectors>
int64_t multiply_wide(const BlockProduct& product) {
  int64_t column = 0;
  if constexpr (kVectors > kPanelVectors) {
    for (; column + kVectors * kLanes <= product.columns; column += kVectors * kLanes) {
      multiply_stack<A, kRows, kVectors, true>(product, 0, 1, column);
    }
  }
  return column;
}

template <typename A>
void multiply(const BlockProduct& product) {
  if constexpr (kSkipsZeros<A>) {
    if (product.marks != nullptr && product.row_count > 1) {
      const int64_t tiles = product.row_count / kMarkedRows;
      multiply_tiles<A, kMarkedRows, kMarkedVectors>(product, 0, tiles, 0);
      return multiply_rest<A, kMarkedRows - 1, kMarkedVectors>(product, tiles * kMarkedRows, 0);
    }
  }
  int64_t column = 0;
  // Four sums of whole cache lines keep up with L2, which serves one stream faster than two.
  const bool is_one_stream =
      std::is_same_v<A, Arithmetic<typename A::Sum>> && kLanes == kCacheLine && product.may_be_near;
  if (product.row_count == 1 && !is_one_stream) column = multiply_wide<A, 1, 8>(product);
  if (product.row_count == 2) column = multiply_wide<A, 2, 4>(product);
  for (; column < product.columns; column += kPanelWidth) {
    multiply_panel<A, kPanelVectors>(product, column);
  }
}

template <typename A, int kRows>
RL_VECTOR_INLINE void dot_rows(const float* vector, const typename A::Weight* rows,
                               int64_t row_stride, int64_t length, typename A::Sum* out) {
  Vec sums[kRows];
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) sums[r] = splat(0);
  for_each_stretch(
      length * A::kLeftWords, [&](auto at) __attribute__((always_inline)) {
        const Vec left = at.read(vector);
#pragma GCC unroll 8
        for (int r = 0; r < kRows; ++r) {
          const auto* const from =
              reinterpret_cast<const float*>(rows + r * row_stride + at.start / A::kLeftWords);
          sums[r] = A::add_product(
              left, at.count == kLanes ? A::weights(from) : load_part(from, at.count, 0), sums[r]);
        }
      });
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) {
    out[r] = A::kLeftWords == 1 ? sum_of_lanes(sums[r])
                                : sum_of_doubles(__builtin_bit_cast(Doubles, sums[r]));
  }
}

template <typename A>
void dots(const float* vector, const std::byte* weights, int64_t row_stride, int64_t count,
          int64_t length, float* sums) {
  constexpr int kTogether = 8;
  const auto* const rows = reinterpret_cast<const typename A::Weight*>(weights);
  auto* const out = reinterpret_cast<typename A::Sum*>(sums);
  int64_t row = 0;
  for (; row + kTogether <= count; row += kTogether) {
    dot_rows<A, kTogether>(vector, rows + row * row_stride, row_stride, length, out + row);
  }
  for (; row < count; ++row) dot_rows<A, 1>(vector, rows + row * row_stride, 0, length, out + row);
}

template <typename A>
constexpr Multiplier multiplier_of(DType left, DType weights, DType sums, uint8_t left_offset = 0) {
  const auto grain = static_cast<uint8_t>(4 * A::kLeftWords / item_size(left));
  Multiplier made{multiply<A>,
                  nullptr,
                  left,
                  weights,
                  sums,
                  grain,
                  static_cast<uint8_t>(__builtin_ctzll(kLanes * A::kLeftWords / A::kWeightWords)),
                  left_offset};
  if constexpr (!std::is_void_v<typename A::Weight>) made.dots = dots<A>;
  made.skips_zeros = kSkipsZeros<A>;
  return made;
}
