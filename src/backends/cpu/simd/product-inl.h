// Matrix products over packed panels, a tile of registers at a time.

inline constexpr int64_t kPanelWidth = kPanelVectors * kLanes;
inline constexpr int64_t kCacheLine = 64 / sizeof(float);

/// Where a tile's sums start and end. It is the output itself unless the last vector is a part of
/// one; then they pass through `staging`.
template <int kRows, int kVectors>
struct TileEnds {
  static constexpr int64_t kWidth = kVectors * kLanes;

  [[gnu::noinline]] void stage(int64_t columns) {
    std::fill_n(staging, kRows * kWidth, 0.F);
    for (int r = 0; start != nullptr && r < kRows; ++r) {
      std::copy_n(start + r * start_stride, columns, staging + r * kWidth);
    }
    start = staging;
    start_stride = kWidth;
    destination = std::exchange(out, staging);
    out_stride = kWidth;
    finish = {};
  }

  [[gnu::noinline]] void unstage(const BlockProduct& product, int64_t columns) const {
    const Finish& wanted = product.finish;
    for (int r = 0; r < kRows; ++r) {
      float* row = destination + r * product.out_stride;
      for (int64_t c = 0; c < columns; ++c) {
        float sum = staging[r * kWidth + c];
        if (wanted.residual != nullptr) sum += wanted.residual[row + c - product.out];
        row[c] = std::min(std::max(sum, wanted.lowest), wanted.highest);
      }
    }
  }

  const float* start;
  int64_t start_stride;
  float* out;
  int64_t out_stride;
  Finish finish;
  float* destination;
  float staging[kRows * kWidth];
};

/// kVectors past kPanelVectors take several panels at once. That gives a tile of few rows enough
/// independent sums to keep the multipliers busy.
template <int kRows, int kVectors>
[[gnu::noinline]] void multiply_tile(const BlockProduct& product, int64_t row, int64_t column,
                                     const float* fetch, const float* fetch_end) {
  constexpr int kRowVectors = std::min(kVectors, kPanelVectors);
  const int64_t offset = row * product.out_stride + column;
  const int64_t columns = std::min(product.columns - column, kVectors * kLanes);

  TileEnds<kRows, kVectors> ends;
  ends.out = product.out + offset;
  ends.out_stride = product.out_stride;
  ends.start = product.bias != nullptr ? product.bias + column : nullptr;
  ends.start_stride = 0;
  if (product.accumulate) {
    ends.start = ends.out;
    ends.start_stride = ends.out_stride;
  }
  ends.finish = product.finish;
  if (ends.finish.residual != nullptr) ends.finish.residual += offset;
  if (columns % kLanes != 0) ends.stage(columns);

  Vec sums[kRows][kVectors];
#pragma GCC unroll 6
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      sums[r][v] =
          ends.start != nullptr ? load(ends.start + r * ends.start_stride + v * kLanes) : splat(0);
    }
  }

  const float* rows[kRows];
#pragma GCC unroll 6
  for (int r = 0; r < kRows; ++r) rows[r] = product.rows[row + r];
  const int64_t panel_stride = product.panel_stride;
  const float* weights = product.panels + column / kPanelWidth * panel_stride;
  const auto step = [&](int64_t k) __attribute__((always_inline)) {
    Vec right[kVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      right[v] = load(weights + v / kRowVectors * panel_stride + v % kRowVectors * kLanes);
    }
    weights += kRowVectors * kLanes;
#pragma GCC unroll 6
    for (int r = 0; r < kRows; ++r) {
      const Vec left = splat(rows[r][k]);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) sums[r][v] = mul_add(left, right[v], sums[r][v]);
    }
  };
  for (int64_t segment = 0; segment < product.segment_count; ++segment) {
    int64_t k = product.segments[segment];
    const int64_t end = k + product.segment_length;
    for (; k + 2 <= end && fetch < fetch_end; k += 2) {
#pragma GCC unroll 2
      for (int line = 0; line < (kPanelWidth > kCacheLine ? 2 : 1); ++line) {
        __builtin_prefetch(fetch, 0, 2);
        fetch += kCacheLine;
      }
      step(k);
      step(k + 1);
    }
    for (; k + 2 <= end; k += 2) {
      step(k);
      step(k + 1);
    }
    if (k < end) step(k);
  }

  const Finish finish = ends.finish;
  float* const out = ends.out;
  const int64_t out_stride = ends.out_stride;
#pragma GCC unroll 6
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      const int64_t at = r * out_stride + v * kLanes;
      store(finished(sums[r][v], finish, at), out + at);
    }
  }
  if (columns % kLanes != 0) ends.unstage(product, columns);
}

template <int kRows, int kVectors>
void multiply_rest(const BlockProduct& product, int64_t row, int64_t column) {
  if constexpr (kRows > 0) {
    if (product.row_count - row != kRows) {
      return multiply_rest<kRows - 1, kVectors>(product, row, column);
    }
    multiply_tile<kRows, kVectors>(product, row, column, nullptr, nullptr);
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
  const int64_t share = product.upcoming_count / std::max<int64_t>(tiles, 1);
  const float* fetch = product.upcoming;
  int64_t row = 0;
  for (; row < tiles * kTileRows; row += kTileRows, fetch += share) {
    multiply_tile<kTileRows, kVectors>(product, row, column, fetch, fetch + share);
  }
  if (rebalance) {
    multiply_tile<4, kVectors>(product, row, column, nullptr, nullptr);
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
      multiply_tile<kRows, kVectors>(product, 0, column, nullptr, nullptr);
    }
  }
  return column;
}

inline void multiply(const BlockProduct& product) {
  int64_t column = 0;
  if (product.row_count == 1) column = multiply_wide<1, 8>(product);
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
