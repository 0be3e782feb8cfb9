// Conversions between codes and floats.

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

/// In each lane's low byte: round(x) + `shift`, for x kept within the bounds. A sum with 1.5 * 2^23
/// has no room for a fraction, and its low bits are the integer's.
RL_VECTOR_INLINE Vector<uint32_t> rounded_bits(Vec x, Vec lowest, Vec highest, uint32_t shift) {
  const Vec rounded = at_most(at_least(x, lowest), highest) + splat(0x1.8p23F);
  return __builtin_bit_cast(Vector<uint32_t>, rounded) + shift;
}

template <bool kWhole>
RL_VECTOR_INLINE void write_codes(Stretch<kWhole> at, Vec x, Vec lowest, Vec highest,
                                  uint32_t shift, uint8_t* row) {
  const auto codes = low_bytes(__builtin_bit_cast(Vec, rounded_bits(x, lowest, highest, shift)));
  if (kWhole) {
    std::memcpy(row + at.start, &codes, kLanes);
  } else if (kLanes == 16 && at.count == 8) {
    std::memcpy(row + at.start, &codes, 8);
  } else {
    std::memcpy(row + at.start, &codes, at.count);
  }
}

inline void quantize_run(const float* in, float factor, Rounding rounding, uint8_t* out,
                         int64_t count) {
  const float after = rounding.rounds_first ? rounding.zero_point : 0;
  const Vec before = splat(rounding.zero_point - after);
  const Vec lowest = splat(rounding.lowest - after);
  const Vec highest = splat(UINT8_MAX - after);
  for_each_stretch(
      count, [ =, shift = static_cast<uint32_t>(after) ](auto at) __attribute__((always_inline)) {
        write_codes(at, mul_add(at.read(in), splat(factor), before), lowest, highest, shift, out);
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

/// Calls `write(stretch, row, sums, offsets, factors)`, for a few rows at a time, which share the
/// loads of the terms.
template <bool kCorrects, typename Write>
RL_VECTOR_INLINE void for_each_sum(const Rescaling block, const Write& write) {
  constexpr int64_t kRows = 4;
  for (int64_t first = 0; first < block.rows; first += kRows) {
    for_each_stretch(
        block.columns, [&](auto at) __attribute__((always_inline)) {
          const Vec offsets = at.read(block.terms.offsets);
          const Vec factors = at.read(block.terms.factors);
          const auto corrections =
              kCorrects ? read_as<uint32_t>(at, block.terms.corrections) : Vector<uint32_t>{};
#pragma GCC unroll 4
          for (int64_t row = first; row < first + kRows; ++row) {
            if (row == block.rows) break;
            const Vec sums = at.read(block.sums + row * block.stride);
            const auto exact =
                Vector<int32_t>(__builtin_bit_cast(Vector<uint32_t>, sums) + corrections);
            write(at, row,
                  kCorrects ? __builtin_bit_cast(Vec, __builtin_convertvector(exact, Vector<float>))
                            : sums,
                  offsets, factors);
          }
        });
  }
}

template <typename Write>
RL_VECTOR_INLINE void for_each_sum(const Rescaling& block, const Write& write) {
  block.terms.corrections != nullptr ? for_each_sum<true>(block, write)
                                     : for_each_sum<false>(block, write);
}

inline void requantize(const Rescaling& block, Rounding rounding, uint8_t* out, int64_t stride) {
  const Vec lowest = splat(rounding.lowest - rounding.zero_point);
  const Vec highest = splat(UINT8_MAX - rounding.zero_point);
  const auto shift = static_cast<uint32_t>(rounding.zero_point);
  for_each_sum(
      block, [=](auto at, int64_t row, Vec sums, Vec offsets,
                 Vec factors) __attribute__((always_inline)) {
        write_codes(at, (sums + offsets) * factors, lowest, highest, shift, out + row * stride);
      });
}

inline void rescale(const Rescaling& block, float lowest, float* out, int64_t stride) {
  for_each_sum(
      block, [=](auto at, int64_t row, Vec sums, Vec offsets, Vec factors)
                 __attribute__((always_inline)) {
                   at.write(at_least(sums * factors + offsets, splat(lowest)), out + row * stride);
                 });
}
