// Matrix products over packed panels, a tile of registers at a time.

inline constexpr int64_t kPanelWidth = kPanelVectors * kLanes;
inline constexpr int64_t kCacheLine = 64 / sizeof(float);
/// What a tile fetches for every two steps in depth.
inline constexpr int64_t kFetchBytes = kPanelWidth > kCacheLine ? 128 : 64;

/// Keeps the compiler from working out every address of a tile ahead, and spilling them.
template <typename T>
RL_VECTOR_INLINE void advance(T*& pointer, int64_t step) {
  pointer += step;
  asm("" : "+r"(pointer));
}

/// kVectors past kPanelVectors take several panels at once. That gives a tile of few rows enough
/// independent sums to keep the multipliers busy.
template <int kRows, int kVectors, bool kWhole>
struct Tile {
  static constexpr int kRowVectors = std::min(kVectors, kPanelVectors);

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
      for (int r = 0; r < kRows; ++r) sums[r][v] = combine(sums[r][v], term);
    }
  }

  RL_VECTOR_INLINE void add_products(const BlockProduct& product, int64_t row, const float* weights,
                                     Lookahead::Range ahead) {
    const float* rows[kRows];
#pragma GCC unroll 12
    for (int r = 0; r < kRows; ++r) rows[r] = product.rows[row + r];
    const int64_t panel_stride = product.panel_stride;
    const auto step = [&](int64_t k) __attribute__((always_inline)) {
      Vec right[kVectors];
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        right[v] = load(weights + v / kRowVectors * panel_stride + v % kRowVectors * kLanes);
      }
      weights += kRowVectors * kLanes;
#pragma GCC unroll 12
      for (int r = 0; r < kRows; ++r) {
        const Vec left = splat(rows[r][k]);
#pragma GCC unroll 8
        for (int v = 0; v < kVectors; ++v) sums[r][v] = mul_add(left, right[v], sums[r][v]);
      }
    };
    const int64_t* segment = product.segments;
    if (kRows == 1 && product.places != nullptr) {
      const float* const first = weights;
      for (const int32_t k : Span<int32_t>(product.places, product.place_count)) {
        weights = first + (k - *segment) * kRowVectors * kLanes;
        step(k);
      }
      return;
    }
    do {
      int64_t k = *segment;
      const int64_t end = k + product.segment_length;
      if ((product.segment_length & 1) != 0) step(k++);
      for (; k != end && ahead.begin < ahead.end; k += 2, ahead.begin += kFetchBytes) {
        __builtin_prefetch(ahead.begin, 0, 2);
        if (kFetchBytes > 64) __builtin_prefetch(ahead.begin + 64, 0, 2);
        step(k);
        step(k + 1);
      }
      for (; k != end; k += 2) {
        step(k);
        step(k + 1);
      }
    } while (++segment != product.segments + product.segment_count);
  }

  int64_t last_lanes;
  Vec sums[kRows][kVectors];
};

/// Tiles one below the other. Each fetches `share` floats of the weights to come. Without kWhole,
/// they end in a part of a vector.
template <int kRows, int kVectors, bool kWhole>
[[gnu::noinline]] void multiply_stack(const BlockProduct& product, int64_t row, int64_t tiles,
                                      int64_t column, int64_t share) {
  const float* const weights =
      product.panels + uint64_t(column) / kPanelWidth * product.panel_stride;
  const bool clamps = product.finish.lowest != -INFINITY || product.finish.highest != INFINITY;
  const int64_t stride = product.out_stride;
  const float* fetch = product.upcoming;
  for (int64_t offset = row * stride + column; tiles > 0;
       --tiles, row += kRows, offset += kRows * stride, fetch += share) {
    Tile<kRows, kVectors, kWhole> tile;
    tile.last_lanes = product.columns - column - (kVectors - 1) * kLanes;
    if (product.accumulate) {
      tile.over(
          product.out + offset, stride,
          [](Vec & sum, auto at, const float* start)
              __attribute__((always_inline)) { sum = at.read(start); });
    } else {
      tile.clear();
    }
    if (kRows >= kTileRows && product.finish.residual != nullptr) {
      // A tile's few lines in each row are no stream that the processor would fetch by itself.
      for (int r = 0; r < kRows; ++r) {
        for (int64_t at = 0; at < kVectors * kLanes; at += kCacheLine)
          __builtin_prefetch(product.finish.residual + offset + r * stride + at);
      }
    }
    Lookahead::Range ahead{reinterpret_cast<const std::byte*>(fetch),
                           reinterpret_cast<const std::byte*>(fetch + share)};
    if (product.lookahead != nullptr)
      ahead = product.lookahead->take(product.segment_length / 2 * kFetchBytes);
    tile.add_products(product, row, weights, ahead);
    if (product.finish.scale != nullptr) {
      tile.by_column(
          product.finish.scale + column,
          [](Vec sum, Vec scale) __attribute__((always_inline)) { return sum * scale; });
    }
    if (product.finish.bias != nullptr) {
      tile.by_column(
          product.finish.bias + column,
          [](Vec sum, Vec bias) __attribute__((always_inline)) { return sum + bias; });
    }
    if (product.finish.residual != nullptr) {
      tile.over(
          product.finish.residual + offset, stride,
          [](Vec & sum, auto at, const float* terms)
              __attribute__((always_inline)) { sum = sum + at.read(terms); });
    }
    if (clamps) {
      const Vec lowest = splat(product.finish.lowest);
      const Vec highest = splat(product.finish.highest);
      tile.over(
          product.out + offset,
          stride, [&](Vec sum, auto at, float* out) __attribute__((always_inline)) {
            at.write(at_most(at_least(sum, lowest), highest), out);
          });
    } else {
      tile.over(
          product.out + offset, stride,
          [](Vec sum, auto at, float* out) __attribute__((always_inline)) { at.write(sum, out); });
    }
  }
}

template <int kRows, int kVectors>
void multiply_tiles(const BlockProduct& product, int64_t row, int64_t tiles, int64_t column,
                    int64_t share = 0) {
  if (product.columns - column >= kVectors * kLanes) {
    return multiply_stack<kRows, kVectors, true>(product, row, tiles, column, share);
  }
  multiply_stack<kRows, kVectors, false>(product, row, tiles, column, share);
}

template <int kRows, int kVectors>
void multiply_rest(const BlockProduct& product, int64_t row, int64_t column) {
  if constexpr (kRows > 0) {
    if (product.row_count - row != kRows) {
      return multiply_rest<kRows - 1, kVectors>(product, row, column);
    }
    multiply_tiles<kRows, kVectors>(product, row, 1, column);
  }
}

/// All rows by one panel. Each tile fetches its share of the weights to come.
template <int kVectors>
void multiply_panel(const BlockProduct& product, int64_t column) {
  if constexpr (kVectors > 1) {
    if (product.columns - column <= (kVectors - 1) * kLanes) {
      return multiply_panel<kVectors - 1>(product, column);
    }
  }
  // A tile of one or two rows would wait on its own sums, so the last two tiles share evenly.
  const int64_t rest = product.row_count % kTileRows;
  const bool rebalance = product.row_count > kTileRows && (rest == 1 || rest == 2);
  const int64_t tiles = product.row_count / kTileRows - (rebalance ? 1 : 0);
  // One vector needs twice the rows to keep the multipliers busy.
  const int64_t pairs = kVectors == 1 ? tiles / 2 : 0;
  if (pairs > 0) {
    multiply_tiles<2 * kTileRows, 1>(product, 0, pairs, column, product.upcoming_count / pairs);
  }
  if (tiles > 2 * pairs) {
    multiply_tiles<kTileRows, kVectors>(product, 2 * pairs * kTileRows, tiles - 2 * pairs, column,
                                        product.upcoming_count / tiles);
  }
  int64_t row = tiles * kTileRows;
  if (rebalance) {
    multiply_tiles<4, kVectors>(product, row, 1, column);
    row += 4;
  }
  multiply_rest<kTileRows - 1, kVectors>(product, row, column);
}

/// Returns the first column that it leaves undone.
template <int kRows, int kVectors>
int64_t multiply_wide(const BlockProduct& product) {
  int64_t column = 0;
  if constexpr (kVectors > kPanelVectors) {
    for (; column + kVectors * kLanes <= product.columns; column += kVectors * kLanes) {
      multiply_stack<kRows, kVectors, true>(product, 0, 1, column, 0);
    }
  }
  return column;
}

inline void multiply(const BlockProduct& product) {
  int64_t column = 0;
  // Four sums of whole cache lines keep up with L2, which serves one stream faster than two.
  const bool is_one_stream = kLanes == kCacheLine && product.may_be_near;
  if (product.row_count == 1 && !is_one_stream) column = multiply_wide<1, 8>(product);
  if (product.row_count == 2) column = multiply_wide<2, 4>(product);
  for (; column < product.columns; column += kPanelWidth) {
    multiply_panel<kPanelVectors>(product, column);
  }
}

template <int kRows>
RL_VECTOR_INLINE void dot_rows(const float* vector, const float* rows, int64_t row_stride,
                               int64_t length, float* out) {
  Vec sums[kRows];
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) sums[r] = splat(0);
  int64_t k = 0;
  for (; k + kLanes <= length; k += kLanes) {
    const Vec left = load(vector + k);
#pragma GCC unroll 8
    for (int r = 0; r < kRows; ++r)
      sums[r] = mul_add(left, load(rows + r * row_stride + k), sums[r]);
  }
#pragma GCC unroll 8
  for (int r = 0; r < kRows; ++r) out[r] = sum_of_lanes(sums[r]);
  for (; k < length; ++k) {
    for (int r = 0; r < kRows; ++r) out[r] += vector[k] * rows[r * row_stride + k];
  }
}

inline void dots(const float* vector, const float* rows, int64_t row_stride, int64_t count,
                 int64_t length, float* out) {
  constexpr int kTogether = 8;
  int64_t row = 0;
  for (; row + kTogether <= count; row += kTogether) {
    dot_rows<kTogether>(vector, rows + row * row_stride, row_stride, length, out + row);
  }
  for (; row < count; ++row) dot_rows<1>(vector, rows + row * row_stride, 0, length, out + row);
}
