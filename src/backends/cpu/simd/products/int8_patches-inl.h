// The three stages of Winograd's convolution in integers, which all wrap. See int8_loops.h.

/// At the points 0, 1, -1, 2, -2 and infinity.
RL_VECTOR_INLINE void spread_six(Vector<uint16_t>* x, int step) {
  const auto a = x[0], b = x[step], c = x[2 * step], d = x[3 * step], e = x[4 * step];
  const auto near_even = e - (c << 2), near_odd = d - (b << 2);
  const auto far_even = e - c, far_odd = (d - b) + (d - b);
  x[0] = ((a - c) << 2) + far_even;
  x[step] = near_even + near_odd;
  x[2 * step] = near_even - near_odd;
  x[3 * step] = far_even + far_odd;
  x[4 * step] = far_even - far_odd;
  x[5 * step] = x[5 * step] - d - (far_odd + far_odd);
}

inline void transform_patch(const uint8_t* const* pixels, int64_t channels, int16_t* out) {
  for (int64_t next = 0; next < channels; next += 2 * kLanes) {
    const int64_t channel = std::min(next, channels - 2 * kLanes);
    Vector<uint16_t> x[patches::kPoints];
#pragma GCC unroll 6
    for (int i = 0; i < patches::kPoints; i += 6) {
#pragma GCC unroll 6
      for (int k = i; k < i + 6; ++k)
        x[k] = __builtin_bit_cast(Vector<uint16_t>, widen_octets(pixels[k] + channel));
      spread_six(x + i, 1);
    }
#pragma GCC unroll 6
    for (int i = 0; i < 6; ++i) {
      spread_six(x + i, 6);
      // No other point sees a constant.
      if (i == 1) x[7] -= 36 * patches::kCentre;
      int16_t* to = out + i * channels + channel;
#pragma GCC unroll 6
      for (int k = i; k < patches::kPoints; k += 6, advance(to, 6 * channels))
        std::memcpy(to, &x[k], sizeof x[k]);
    }
  }
}

template <Vec (*kAdd)(Vec, Vec, Vec), int kRows, int kVectors>
RL_VECTOR_INLINE void multiply_point(const float* left, int64_t depth, const float* weights,
                                     const float*& fetch, float* out) {
  Vec sums[kRows][kVectors];
#pragma GCC unroll 24
  for (int i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = splat(0);
  const float* const end = left + depth;
  do {
    if (kRows >= kTileRows) __builtin_prefetch(std::exchange(fetch, fetch + 4 * kVectors), 0, 2);
    add_word_products<WholeWords<kAdd>>(reinterpret_cast<const uint8_t*>(left),
                                        4 * patches::kPoints * depth, weights, sums);
    weights += kVectors * kLanes;
    advance(left, 1);
  } while (left != end);
#pragma GCC unroll 24
  for (int i = 0; i < kRows * kVectors; ++i) {
    store(sums[i / kVectors][i % kVectors],
          out + (i / kVectors * patches::kPoints * kVectors + i % kVectors) * kLanes);
  }
}

template <Vec (*kAdd)(Vec, Vec, Vec), int kVectors = kPanelVectors>
void multiply_patches(const patches::Product& given) {
  if constexpr (kVectors > 1) {
    if (given.columns < kVectors * kLanes) return multiply_patches<kAdd, kVectors - 1>(given);
  }
  const patches::Product product = given;
  const int64_t depth = product.depth;
  for (int64_t point = 0; point < patches::kPoints; ++point) {
    const float* const weights = product.weights + point * depth * kVectors * kLanes;
    const float* fetch = weights + depth * kVectors * kLanes;
    for (int64_t patch = 0; patch < product.count;) {
      const int64_t at = patch * patches::kPoints + point;
      const float* const left = product.left + at * depth;
      float* const out = product.out + at * kVectors * kLanes;
      if (product.count - patch >= kTileRows - 1) {
        multiply_point<kAdd, kTileRows, kVectors>(left, depth, weights, fetch, out);
        patch += kTileRows;
      } else {
        multiply_point<kAdd, 2, kVectors>(left, depth, weights, fetch, out);
        patch += 2;
      }
    }
  }
}

/// To the first four. The filters hold half of the last point, so that it fits.
RL_VECTOR_INLINE void gather_four(Vector<uint32_t>* x, int step) {
  const auto near_even = x[step] + x[2 * step], near_odd = x[step] - x[2 * step];
  const auto far_even = x[3 * step] + x[4 * step], far_odd = x[3 * step] - x[4 * step];
  x[0] += near_even + far_even;
  x[step] = near_odd + far_odd + far_odd;
  x[2 * step] = near_even + (far_even << 2);
  x[3 * step] = near_odd + (far_odd << 3) + x[5 * step] + x[5 * step];
}

inline void finish_patch(const float* products, const CodeRows& given, int64_t lines,
                         int64_t line_stride) {
  constexpr uint32_t kNinth = 0x38E38E39;
  static_assert(kNinth * 9 == 1);
  const CodeRows out = given;
  const CodeRounder rounded(out.rounding.zero_point, out.rounding.lowest);
  const int64_t width = (out.columns + kLanes - 1) & -kLanes;
  for (int64_t column = 0; column < width; column += kLanes) {
    Vector<uint32_t> x[patches::kPoints];
    const float* from = products + column;
#pragma GCC unroll 6
    for (int i = 0; i < patches::kPoints; i += 6) {
#pragma GCC unroll 6
      for (int k = i; k < i + 6; ++k, advance(from, width))
        x[k] = __builtin_bit_cast(Vector<uint32_t>, load(from));
      gather_four(x + i, 1);
    }
    const ColumnTerms terms = out.terms.from(column);
    CodeTile<16, 1> tile(terms);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      gather_four(x + i, 6);
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        Vec& sum = tile.sums[4 * k + i][0];
        sum = __builtin_bit_cast(Vec, __builtin_bit_cast(Vector<int32_t>, sum) +
                                          (Vector<int32_t>(x[6 * k + i] * kNinth) >> 6));
      }
    }
    tile.scale(terms);
#pragma GCC unroll 4
    for (int line = 0; line < 4; ++line) {
      if (line == lines) break;
      uint8_t* to = out.data + line * line_stride + column;
      tile.write_four(4 * line, rounded, to, out.stride, out.count,
                      std::min(out.columns - column, kLanes));
    }
  }
}
