// Products of 8-bit weights, and conversions between codes and floats.

inline constexpr int kInt8PanelVectors = 2;
inline constexpr int64_t kInt8PanelWidth = kInt8PanelVectors * kLanes;

template <int kRows>
[[gnu::noinline]] void multiply_int8_tile(const Int8Product& product, int64_t row,
                                          const int8_t* weights, float* out) {
  PairSums sums[kRows][kInt8PanelVectors];
  const int16_t* rows[kRows];
#pragma GCC unroll 6
  for (int r = 0; r < kRows; ++r) {
    rows[r] = product.rows[row + r];
    sums[r][0] = sums[r][1] = no_pair_sums();
  }
  for (int64_t segment = 0; segment < product.segment_count; ++segment) {
    const int64_t end = product.segments[segment] + product.segment_length;
#pragma GCC unroll 2
    for (int64_t k = product.segments[segment]; k < end; k += 2) {
      const Pairs first = load_pairs(weights);
      const Pairs second = load_pairs(weights + 2 * kLanes);
      weights += 2 * kInt8PanelWidth;
#pragma GCC unroll 6
      for (int r = 0; r < kRows; ++r) {
        const Pairs left = splat_pair(rows[r] + k);
        add_pair_products(left, first, sums[r][0]);
        add_pair_products(left, second, sums[r][1]);
      }
    }
  }
#pragma GCC unroll 6
  for (int r = 0; r < kRows; ++r) {
    store(as_floats(sums[r][0]), out + (row + r) * product.out_stride);
    store(as_floats(sums[r][1]), out + (row + r) * product.out_stride + kLanes);
  }
}

/// The rows from `row` on, in tiles of kRows and then one smaller tile.
template <int kRows>
void multiply_int8_rows(const Int8Product& product, int64_t row, const int8_t* weights,
                        float* out) {
  for (; row + kRows <= product.row_count; row += kRows) {
    multiply_int8_tile<kRows>(product, row, weights, out);
  }
  if constexpr (kRows > 1) multiply_int8_rows<kRows - 1>(product, row, weights, out);
}

inline void multiply_int8(const Int8Product& product) {
  const int64_t panel_size = product.segment_count * product.segment_length * kInt8PanelWidth;
  for (int64_t panel = 0; panel < product.panel_count; ++panel) {
    multiply_int8_rows<kTileRows>(product, 0, product.panels + panel * panel_size,
                                  product.out + panel * kInt8PanelWidth);
  }
}

inline prims::int8::Range value_range(const float* in, int64_t count) {
  Vec lowest = splat(in[0]);
  Vec highest = lowest;
  Vec poison = splat(0);
  for_each_stretch(count, [&](auto at) {
    const Vec x = at.read(in, in[0]);
    lowest = at_most(x, lowest);
    highest = at_least(x, highest);
    poison = poison + x * splat(0);
  });
  const float nan_or_zero = sum_of_lanes(poison);
  return {nan_or_zero - max_of_lanes(negated(lowest)), nan_or_zero + max_of_lanes(highest)};
}

/// The nearest integer within the bounds. A sum with 1.5 * 2^23 has no room for a fraction.
RL_VECTOR_INLINE Vec nearest_within(Vec x, float lowest, float highest) {
  const Vec shift = splat(0x1.8p23F);
  return (at_most(at_least(x, splat(lowest)), splat(highest)) + shift) - shift;
}

RL_VECTOR_INLINE Vec code_of(Vec x, float factor, Rounding rounding) {
  return nearest_within(mul_add(x, splat(factor), splat(rounding.zero_point)), rounding.lowest,
                        UINT8_MAX);
}

template <bool kWhole, typename Integer>
RL_VECTOR_INLINE void write_integers(Stretch<kWhole> at, Vec values, Integer* row) {
  Integer lanes[kLanes];
  store_integers(values, kWhole ? row + at.start : lanes);
  if (!kWhole) std::memcpy(row + at.start, lanes, at.count * sizeof(Integer));
}

inline void quantize_run(const float* in, float factor, Rounding rounding, uint8_t* out,
                         int64_t count) {
  const float zero = rounding.zero_point;
  for_each_stretch(count, [=](auto at) {
    const Vec x = at.read(in);
    write_integers(at,
                   rounding.rounds_first ? nearest_within(x * splat(factor), rounding.lowest - zero,
                                                          UINT8_MAX - zero) +
                                               splat(zero)
                                         : code_of(x, factor, rounding),
                   out);
  });
}

inline void quantize_centered_run(const float* in, float factor, float zero_point, int16_t* out,
                                  int64_t count) {
  for_each_stretch(count, [=](auto at) {
    write_integers(at, code_of(at.read(in), factor, {zero_point, 0}) - splat(zero_point), out);
  });
}

inline void dequantize_run(const uint8_t* in, float zero_point, float scale, float* out,
                           int64_t count) {
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    store((load_bytes(in + i) - splat(zero_point)) * splat(scale), out + i);
  }
  for (; i < count; ++i) out[i] = (static_cast<float>(in[i]) - zero_point) * scale;
}

inline void requantize_run(const float* sums, const float* offsets, const float* factors,
                           Rounding rounding, uint8_t* out, int64_t count) {
  for_each_stretch(count, [=](auto at) {
    const Vec x = (at.read(sums) + at.read(offsets)) * at.read(factors);
    const float zero = rounding.zero_point;
    write_integers(at, nearest_within(x, rounding.lowest - zero, UINT8_MAX - zero) + splat(zero),
                   out);
  });
}

inline void rescale_run(const float* sums, const float* offsets, const float* factors, float lowest,
                        float* out, int64_t count) {
  for_each_stretch(count, [=](auto at) {
    at.write(at_least(at.read(sums) * at.read(factors) + at.read(offsets), splat(lowest)), out);
  });
}
