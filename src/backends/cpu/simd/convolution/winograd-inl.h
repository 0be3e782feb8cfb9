// The input and output transforms of Winograd's F(2, 3) and F(4, 3). With M the polynomial whose
// roots are the finite points, the input row of point p holds the coefficients of M(x) / (x - p),
// and that of infinity those of M. Output i is the sum of p^i times the product at p.

/// The points are 0, 1, -1 and infinity.
RL_VECTOR_INLINE void to_points(const Vec (&d)[4], Vec (&points)[4]) {
  points[0] = d[2] - d[0];
  points[1] = d[2] + d[1];
  points[2] = d[2] - d[1];
  points[3] = d[3] - d[1];
}

RL_VECTOR_INLINE void from_points(const Vec (&m)[4], Vec (&outputs)[2]) {
  outputs[0] = m[0] + (m[1] + m[2]);
  outputs[1] = m[3] + (m[1] - m[2]);
}

/// The points are 0, a, -a, b, -b and infinity.
RL_VECTOR_INLINE void to_points(const Vec (&d)[6], Vec (&points)[6]) {
  constexpr float a = kWinogradNear;
  constexpr float b = kWinogradFar;
  const Vec even_a = mul_add(splat(-b * b), d[2], d[4]);
  const Vec odd_a = mul_add(splat(-b * b), d[1], d[3]);
  const Vec even_b = mul_add(splat(-a * a), d[2], d[4]);
  const Vec odd_b = mul_add(splat(-a * a), d[1], d[3]);
  points[0] = mul_add(splat(-a * a), mul_add(splat(-b * b), d[0], d[2]), even_a);
  points[1] = mul_add(splat(a), odd_a, even_a);
  points[2] = mul_add(splat(-a), odd_a, even_a);
  points[3] = mul_add(splat(b), odd_b, even_b);
  points[4] = mul_add(splat(-b), odd_b, even_b);
  points[5] = mul_add(splat(-a * a), odd_a, mul_add(splat(-b * b), d[3], d[5]));
}

RL_VECTOR_INLINE void from_points(const Vec (&m)[6], Vec (&outputs)[4]) {
  constexpr float a = kWinogradNear;
  constexpr float b = kWinogradFar;
  const Vec even_a = m[1] + m[2];
  const Vec odd_a = m[1] - m[2];
  const Vec even_b = m[3] + m[4];
  const Vec odd_b = m[3] - m[4];
  outputs[0] = m[0] + even_a + even_b;
  outputs[1] = mul_add(splat(a), odd_a, splat(b) * odd_b);
  outputs[2] = mul_add(splat(a * a), even_a, splat(b * b) * even_b);
  outputs[3] = mul_add(splat(a * a * a), odd_a, mul_add(splat(b * b * b), odd_b, m[5]));
}

/// Whether a pixel equals both of its neighbours in a row or in a column. That holds at the centre
/// of any window that equals the next one.
RL_VECTOR_INLINE bool is_flat(const Image& image, int64_t y, int64_t x) {
  const float* const pixel = image.pixel(y, x);
  const auto along = [&](int64_t position, int64_t size, int64_t step) {
    return is_inside(position - 1, size - 2) && are_equal(pixel, pixel + step, image.channels) &&
           are_equal(pixel, pixel - step, image.channels);
  };
  return (image.width > 2 && along(x, image.width, image.step)) ||
         (image.height > 2 && along(y, image.height, image.width * image.step));
}

/// For a tile that lies inside the image: false if the first channels rule out any flat pixel.
template <int kOutputs>
RL_VECTOR_INLINE bool may_be_flat(const float* corner, int64_t down, int64_t across) {
  bool differ = true;
#pragma GCC unroll 4
  for (int i = 1; i <= kOutputs; ++i) {
#pragma GCC unroll 2
    for (int j = 1; j <= kOutputs; j += 2) {
      const float* const in_row = corner + i * down + j * across;
      const float* const in_column = corner + j * down + i * across;
      differ &= nonzero_lanes(load(in_row) - load(in_row + across)) != 0;
      differ &= nonzero_lanes(load(in_column) - load(in_column + down)) != 0;
    }
  }
  return !differ;
}

template <int kSide, bool kInside>
RL_VECTOR_INLINE void transform_tile(const Image& image, int64_t y, int64_t x, float* points,
                                     int64_t point_stride) {
  for_each_vector(
      image.channels, [&](int64_t channel) __attribute__((always_inline)) {
        Vec across[kSide][kSide];
        const float* from = image.pixel(y, x) + channel;
#pragma GCC unroll 6
        for (int i = 0; i < kSide; ++i, advance(from, image.width * image.step)) {
          Vec line[kSide];
          const int64_t width = is_inside(y + i, image.height) ? image.width : 0;
#pragma GCC unroll 6
          for (int j = 0; j < kSide; ++j)
            line[j] = kInside || is_inside(x + j, width) ? load(from + j * image.step) : splat(0);
          to_points(line, across[i]);
        }
        float* to = points + channel;
#pragma GCC unroll 6
        for (int j = 0; j < kSide; ++j, advance(to, point_stride)) {
          Vec column[kSide];
          Vec down[kSide];
#pragma GCC unroll 6
          for (int i = 0; i < kSide; ++i) column[i] = across[i][j];
          to_points(column, down);
#pragma GCC unroll 6
          for (int i = 0; i < kSide; ++i) store(down[i], to + i * kSide * point_stride);
        }
      });
}

template <int kOutputs>
uint16_t winograd_input(const Image& given, int64_t y, int64_t x, float* points,
                        int64_t point_stride) {
  constexpr int kSide = kOutputs + 2;
  const Image image = given;
  if (y >= 0 && x >= 0 && y + kSide <= image.height && x + kSide <= image.width) {
    transform_tile<kSide, true>(image, y, x, points, point_stride);
    if (!may_be_flat<kOutputs>(image.pixel(y, x), image.width * image.step, image.step)) return 0;
  } else {
    transform_tile<kSide, false>(image, y, x, points, point_stride);
  }
  uint16_t flat = 0;
  for (int i = 0; i < kOutputs; ++i) {
    // A window whose centre is in the padding repeats if the pixels nearest to it do.
    const int64_t row = std::clamp<int64_t>(y + i + 1, 0, image.height - 1);
    for (int j = 0; j < kOutputs; ++j) {
      if (is_flat(image, row, std::clamp<int64_t>(x + j + 1, 0, image.width - 1))) [[unlikely]] {
        flat |= 1U << (i * kOutputs + j);
      }
    }
  }
  return flat;
}

template <int kOutputs>
TileDoubts winograd_output(const float* points, int64_t point_stride, const Finish& given_finish,
                           const Image& given, int64_t y, int64_t x) {
  constexpr int kSide = kOutputs + 2;
  const Image image = given;
  const Finish finish = given_finish;
  const int64_t rows = std::min<int64_t>(kOutputs, image.height - y);
  const int64_t columns = std::min<int64_t>(kOutputs, image.width - x);
  Doubter<kOutputs * kOutputs> doubter;
  for_each_vector(
      image.channels, [&](int64_t channel) __attribute__((always_inline)) {
        Vec down[kSide][kOutputs];
        Vec weight = splat(0);
        const float* from = points + channel;
#pragma GCC unroll 6
        for (int j = 0; j < kSide; ++j, advance(from, point_stride)) {
          Vec column[kSide];
          Vec column_weight = splat(0);
#pragma GCC unroll 6
          for (int i = 0; i < kSide; ++i) {
            column[i] = load(from + i * kSide * point_stride);
            column_weight = i == 0 ? magnitude(column[i]) : column_weight + magnitude(column[i]);
          }
          weight = weight + column_weight;
          from_points(column, down[j]);
        }
        doubter.weigh(weight);
        const Vec noise = weight * splat(kWinogradNoise);
        const VectorFinish finished(finish, channel);
        float* to = image.pixel(y, x) + channel;
#pragma GCC unroll 4
        for (int i = 0; i < kOutputs; ++i, advance(to, image.width * image.step)) {
          if (i >= rows) break;
          Vec line[kSide];
          Vec sums[kOutputs];
#pragma GCC unroll 6
          for (int j = 0; j < kSide; ++j) line[j] = down[j][i];
          from_points(line, sums);
#pragma GCC unroll 4
          for (int j = 0; j < kOutputs; ++j) {
            if (j >= columns) break;
            const Vec checked = doubter.checked(i * kOutputs + j, sums[j], noise);
            store(finished(checked, to + j * image.step - image.data), to + j * image.step);
          }
        }
      });
  unsigned written = 0;
  for (int i = 0; i < rows; ++i) written |= ((1U << columns) - 1) << (i * kOutputs);
  return doubter.doubts(written, kWinogradFaint);
}

/// For each point, its powers times its scale.
template <int kTile>
constexpr auto filter_transform() {
  std::array<std::array<float, 3>, kTile + 2> rows{};
  for (int i = 0; i <= kTile; ++i) {
    double scale = winograd_scale(kTile, i);
    for (float& entry : rows[i]) {
      entry = static_cast<float>(scale);
      scale *= winograd_point(kTile, i);
    }
  }
  rows[kTile + 1] = {0, 0, 1};
  return rows;
}

template <int kTile>
void winograd_filters(const float* taps, int64_t tap_stride, int row, int64_t count, float* points,
                      int64_t point_stride) {
  static constexpr auto kRows = filter_transform<kTile>();
  const auto along = [&](const auto& line_at) __attribute__((always_inline)) {
    for (int64_t at = 0; at < count; at += kLanes) {
      const Vec line[] = {line_at(taps + at), line_at(taps + tap_stride + at),
                          line_at(taps + 2 * tap_stride + at)};
      store(line[0] * splat(kRows[0][0]), points + at);
      // Opposite points share their even and their odd part.
#pragma GCC unroll 2
      for (int j = 1; j < kTile; j += 2) {
        const Vec even = mul_add(line[0], splat(kRows[j][0]), line[2] * splat(kRows[j][2]));
        const Vec odd = line[1] * splat(kRows[j][1]);
        store(even + odd, points + j * point_stride + at);
        store(even - odd, points + (j + 1) * point_stride + at);
      }
      store(line[2], points + (kTile + 1) * point_stride + at);
    }
  };
  const int64_t down = 3 * tap_stride;
  const Vec top = splat(kRows[row][0]);
  const Vec middle = splat(kRows[row][1]);
  const Vec bottom = splat(kRows[row][2]);
  if (row == 0) {
    along([&](const float* tap) __attribute__((always_inline)) { return load(tap) * top; });
  } else if (row == kTile + 1) {
    along([&](const float* tap) __attribute__((always_inline)) { return load(tap + 2 * down); });
  } else {
    along([&](const float* tap) __attribute__((always_inline)) {
      return mul_add(load(tap), top,
                     mul_add(load(tap + down), middle, load(tap + 2 * down) * bottom));
    });
  }
}

/// With kInner the row is that of a finite point other than 0. The others are one row of taps.
template <bool kInner>
RL_VECTOR_INLINE void multiply_row_by_taps(const TapProduct& product) {
  constexpr int kTiles = TapProduct::kTiles;
  Vec sums[6][kTiles];
#pragma GCC unroll 24
  for (int i = 0; i < 6 * kTiles; ++i) sums[i / kTiles][i % kTiles] = splat(0);
  const int64_t across = product.tap_stride;
  const int64_t width = product.width;
  const float* taps = product.taps + (product.row == 5 ? 6 * across : 0);
  const float* upcoming = product.upcoming;
  const Vec down = splat(static_cast<float>(winograd_point(4, product.row)));
  const float* const end = product.inputs + product.depth;
  for (const float* inputs = product.inputs; inputs != end;
       ++inputs, taps += width, upcoming += width / 2) {
    __builtin_prefetch(upcoming, 0, 2);
    if (kLanes == 16) __builtin_prefetch(upcoming + kLanes, 0, 2);
    Vec line[3];
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j) {
      const float* const tap = taps + j * across;
      line[j] = kInner ? mul_add(mul_add(load(tap + 6 * across), down, load(tap + 3 * across)),
                                 down, load(tap))
                       : load(tap);
    }
    const auto add = [&](int point, Vec weights) __attribute__((always_inline)) {
#pragma GCC unroll 4
      for (int t = 0; t < kTiles; ++t) {
        const float input = inputs[(point * kTiles + t) * TapProduct::kMostDepth];
        sums[point][t] = mul_add(splat(input), weights, sums[point][t]);
      }
    };
    add(0, line[0]);
    add(5, line[2]);
#pragma GCC unroll 2
    for (int point = 1; point < 5; point += 2) {
      const Vec p = splat(point == 1 ? kWinogradNear : kWinogradFar);
      add(point, mul_add(p, mul_add(p, line[2], line[1]), line[0]));
      add(point + 1, minus_product(line[0], p, minus_product(line[1], p, line[2])));
    }
  }
  const bool accumulates = product.accumulate;
  const int64_t point_stride = product.point_stride;
  const int64_t tile_stride = product.tile_stride;
  float* out = product.sums;
#pragma GCC unroll 6
  for (int point = 0; point < 6; ++point, advance(out, point_stride)) {
#pragma GCC unroll 4
    for (int t = 0; t < kTiles; ++t) {
      float* const to = out + t * tile_stride;
      store(accumulates ? sums[point][t] + load(to) : sums[point][t], to);
    }
  }
}

inline void multiply_by_taps(const TapProduct& product) {
  product.row % 5 != 0 ? multiply_row_by_taps<true>(product) : multiply_row_by_taps<false>(product);
}
