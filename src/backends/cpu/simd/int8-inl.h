// Products of 8-bit weights, and conversions between codes and floats.

struct IntegerArithmetic : Arithmetic<float> {
  using Weight = void;
  static constexpr bool kFinishes = false;
};

/// Codes take 16 bits here, since pairs of products of bytes would saturate.
struct PairArithmetic : IntegerArithmetic {
  static constexpr int64_t kWeightWords = kLanes / 2;

  RL_VECTOR_INLINE static Vec weights(const float* from) { return widen_byte_pairs(from); }
  RL_VECTOR_INLINE static Vec add_product(Vec left, Vec weights, Vec sums) {
    return add_pair_products(left, weights, sums);
  }
};

struct QuadArithmetic : IntegerArithmetic {
  RL_VECTOR_INLINE static Vec add_product(Vec left, Vec weights, Vec sums) {
    return add_byte_dots(left, weights, sums);
  }
};

template <bool kMayHave = kMayHaveByteDots>
const Multiplier* byte_quads() {
  if constexpr (kMayHave) {
    static constexpr Multiplier kQuads =
        multiplier_of<QuadArithmetic>(DType::kUInt8, DType::kInt8, DType::kInt32, kByteDotOffset);
    if (has_byte_dots()) return &kQuads;
  }
  return nullptr;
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

inline void dequantize_run(const uint8_t* in, float zero_point, float scale, float* out,
                           int64_t count) {
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    store((load_bytes(in + i) - splat(zero_point)) * splat(scale), out + i);
  }
  for (; i < count; ++i) out[i] = (static_cast<float>(in[i]) - zero_point) * scale;
}

/// Calls `write(stretch, row, sums, offsets, factors)` along each row.
template <typename Write>
RL_VECTOR_INLINE void for_each_sum(const Rescaling& given, const Write& write) {
  const Rescaling block = given;
  for (int64_t row = 0; row < block.rows; ++row) {
    for_each_stretch(
        block.columns, [&](auto at) __attribute__((always_inline)) {
          Vec sums = at.read(block.sums + row * block.stride);
          if (block.corrections != nullptr) {
            const auto exact = Vector<int32_t>(__builtin_bit_cast(Vector<uint32_t>, sums) +
                                               read_as<uint32_t>(at, block.corrections));
            sums = __builtin_bit_cast(Vec, __builtin_convertvector(exact, Vector<float>));
          }
          write(at, row, sums, at.read(block.offsets), at.read(block.factors));
        });
  }
}

inline void requantize(const Rescaling& block, Rounding rounding, uint8_t* out, int64_t stride) {
  const float zero = rounding.zero_point;
  for_each_sum(
      block, [=](auto at, int64_t row, Vec sums, Vec offsets,
                 Vec factors) __attribute__((always_inline)) {
        const Vec steps =
            nearest_within((sums + offsets) * factors, rounding.lowest - zero, UINT8_MAX - zero);
        write_integers(at, steps + splat(zero), out + row * stride);
      });
}

inline void rescale(const Rescaling& block, float lowest, float* out, int64_t stride) {
  for_each_sum(
      block, [=](auto at, int64_t row, Vec sums, Vec offsets, Vec factors)
                 __attribute__((always_inline)) {
                   at.write(at_least(sums * factors + offsets, splat(lowest)), out + row * stride);
                 });
}
