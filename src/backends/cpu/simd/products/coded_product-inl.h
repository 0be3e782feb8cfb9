// Float rows times weights that stay codes of 8 or 4 bits, which are read where they lie.

[[gnu::noinline]] inline float byte_dot(const float* left, const uint8_t* codes, int64_t count) {
  float sum = 0;
  for (int64_t k = 0; k < count; ++k) sum += left[k] * static_cast<int8_t>(codes[k]);
  return sum;
}

/// The sums of neighbouring lanes of `a`, and then those of `b`.
template <size_t... kLane>
RL_VECTOR_INLINE Vector<float> pair_sums(Vector<float> a, Vector<float> b,
                                         std::index_sequence<kLane...>) {
  return __builtin_shufflevector(a, b, (2 * kLane)...) +
         __builtin_shufflevector(a, b, (2 * kLane + 1)...);
}

/// Adding the lanes of several vectors together takes fewer steps than for each alone.
RL_VECTOR_INLINE void sum_each(const Vec (&vectors)[kPanelVectors],
                               float (&totals)[kPanelVectors]) {
  const auto lanes = std::make_index_sequence<kLanes>();
  const auto joined = [&](int first) RL_INLINED {
    return pair_sums(__builtin_bit_cast(Vector<float>, vectors[first]),
                     __builtin_bit_cast(Vector<float>, vectors[first + 1]), lanes);
  };
  Vector<float> sums = joined(0);
  if constexpr (kPanelVectors == 4) sums = pair_sums(sums, joined(kPanelVectors - 2), lanes);
#pragma GCC unroll 4
  for (int64_t width = kLanes; width > kPanelVectors; width /= 2)
    sums = pair_sums(sums, sums, lanes);
  __builtin_memcpy(totals, &sums, sizeof totals);
}

/// Dot products of `kRows` rows with kPanelVectors rows of codes. Those past the end repeat the
/// last.
template <int kRows>
void multiply_byte_tile(const CodedBlock& block, int64_t row, int64_t column) {
  const int64_t depth = block.depth;
  const float* const left = block.left + row * depth;
  const int64_t count = std::min<int64_t>(kPanelVectors, block.columns - column);
  const uint8_t* codes[kPanelVectors];
  for (int64_t j = 0; j < kPanelVectors; ++j)
    codes[j] = block.codes + (column + std::min(j, count - 1)) * depth;
  Vec sums[kRows][kPanelVectors];
#pragma GCC unroll 24
  for (int i = 0; i < kRows * kPanelVectors; ++i)
    sums[i / kPanelVectors][i % kPanelVectors] = splat(0);
  int64_t k = 0;
  for (; k + kLanes <= depth; k += kLanes) {
    Vec weights[kPanelVectors];
#pragma GCC unroll 4
    for (int j = 0; j < kPanelVectors; ++j)
      weights[j] = widen_signed_bytes(reinterpret_cast<const float*>(codes[j] + k));
    __builtin_prefetch(codes[0] + kPanelVectors * (depth + k));
#pragma GCC unroll 6
    for (int i = 0; i < kRows; ++i) {
      const Vec x = in_register(load(left + i * depth + k));
#pragma GCC unroll 4
      for (int j = 0; j < kPanelVectors; ++j) sums[i][j] = mul_add(x, weights[j], sums[i][j]);
    }
  }
  const auto* const scales = static_cast<const float*>(block.scales) + column;
#pragma GCC unroll 6
  for (int i = 0; i < kRows; ++i) {
    float totals[kPanelVectors];
    sum_each(sums[i], totals);
    for (int64_t j = 0; k < depth && j < count; ++j)
      totals[j] += byte_dot(left + i * depth + k, codes[j] + k, depth - k);
    float* const out = block.out + (row + i) * block.out_stride + column;
    for (int64_t j = 0; j < count; ++j) out[j] = totals[j] * scales[j];
  }
}

/// The rows from `row` on, in tiles of each height in turn. The last height is 1.
template <int kRows, int... kLower>
void multiply_byte_tiles(const CodedBlock& block, int64_t row) {
  for (; row + kRows <= block.rows; row += kRows) {
    for (int64_t column = 0; column < block.columns; column += kPanelVectors)
      multiply_byte_tile<kRows>(block, row, column);
  }
  if constexpr (sizeof...(kLower) > 0) multiply_byte_tiles<kLower...>(block, row);
}

inline void multiply_by_bytes(const CodedBlock& block) {
  multiply_byte_tiles<kTileRows, 4, 2, 1>(block, 0);
}

RL_VECTOR_INLINE std::array<Vec, 2> load_low_halves_and_bytes(const uint8_t* from) {
  const auto bytes = __builtin_bit_cast(Vector<int32_t>, octets_as_words(from));
  return {__builtin_bit_cast(Vec, __builtin_convertvector(bytes & 15, Vector<float>)),
          __builtin_bit_cast(Vec, __builtin_convertvector(bytes, Vector<float>))};
}

/// A weight is code * scale + offset.
struct NibbleScales {
  Vec scale;
  Vec offset;
};

template <size_t... kLane>
RL_VECTOR_INLINE NibbleScales nibble_scales(const CodedBlock& block, int64_t at,
                                            std::index_sequence<kLane...>) {
  constexpr int64_t kGroupsAhead = 4;
  using L = Lanes<float>;
  const int64_t words = block.has_bfloat_scales ? 1 : 2;
  const float* const pairs = static_cast<const float*>(block.scales) + at * words;
  __builtin_prefetch(pairs + kGroupsAhead * block.out_stride * words);
  L::V scale = L::read(pairs);
  L::V middle;
  if (block.has_bfloat_scales) {
    middle = L::V(L::Bits(scale) & 0xFFFF0000);
    scale = L::V(L::Bits(scale) << 16);
  } else {
    const L::V second = L::read(pairs + kLanes);
    middle = __builtin_shufflevector(scale, second, (2 * kLane + 1)...);
    scale = __builtin_shufflevector(scale, second, (2 * kLane)...);
  }
  return {__builtin_bit_cast(Vec, scale), __builtin_bit_cast(Vec, middle - 8 * scale)};
}

/// Adds one group's share to two vectors of outputs, whose codes share their bytes. The sums for
/// the high halves follow from those for whole bytes, which saves a shift.
template <int kRows>
void add_nibble_tile(const CodedBlock& block, int64_t row, int64_t group, int64_t column) {
  // Few rows have too few sums to hide the latency of an addition.
  constexpr int kWays = kRows <= 2 ? 2 : 1;
  const int64_t half = block.columns / 2;
  const float* const left = block.left + row * block.depth + group * block.group;
  const uint8_t* const codes = block.codes + group * block.group * half + column;
  Vec lows[kWays * kRows];
  Vec wholes[kWays * kRows];
#pragma GCC unroll 12
  for (int i = 0; i < kWays * kRows; ++i) lows[i] = wholes[i] = splat(0);
  for (int64_t k = 0; k < block.group; k += kWays) {
    __builtin_prefetch(codes + k * half + 2048);
#pragma GCC unroll 2
    for (int way = 0; way < kWays; ++way) {
      const auto [low, whole] = load_low_halves_and_bytes(codes + (k + way) * half);
#pragma GCC unroll 12
      for (int i = 0; i < kRows; ++i) {
        const Vec x = splat(left[i * block.depth + k + way]);
        lows[way * kRows + i] = mul_add(x, low, lows[way * kRows + i]);
        wholes[way * kRows + i] = mul_add(x, whole, wholes[way * kRows + i]);
      }
    }
  }
  const int64_t at = group * block.out_stride + column;
  const NibbleScales first = nibble_scales(block, at, std::make_index_sequence<kLanes>());
  const NibbleScales second = nibble_scales(block, at + half, std::make_index_sequence<kLanes>());
  const int64_t groups = block.depth / block.group;
#pragma GCC unroll 12
  for (int i = 0; i < kRows; ++i) {
    const Vec low = kWays == 1 ? lows[i] : lows[i] + lows[(kWays - 1) * kRows + i];
    const Vec whole = kWays == 1 ? wholes[i] : wholes[i] + wholes[(kWays - 1) * kRows + i];
    const Vec sum = splat(block.group_sums[(row + i) * groups + group]);
    float* const out = block.out + (row + i) * block.out_stride + column;
    store(mul_add(low, first.scale, mul_add(sum, first.offset, load(out))), out);
    store(mul_add((whole - low) * splat(0x1p-4F), second.scale,
                  mul_add(sum, second.offset, load(out + half))),
          out + half);
  }
}

template <int kRows, int... kLower>
void multiply_nibble_tiles(const CodedBlock& block, int64_t row) {
  for (; row + kRows <= block.rows; row += kRows) {
    for (int64_t group = 0, groups = block.depth / block.group; group < groups; ++group) {
      for (int64_t column = 0; column < block.columns / 2; column += kLanes)
        add_nibble_tile<kRows>(block, row, group, column);
    }
  }
  if constexpr (sizeof...(kLower) > 0) multiply_nibble_tiles<kLower...>(block, row);
}

inline void multiply_by_nibbles(const CodedBlock& block) {
  for (int64_t row = 0; row < block.rows; ++row)
    std::fill_n(block.out + row * block.out_stride, block.columns, 0.F);
  multiply_nibble_tiles<2 * kPanelVectors, 3, 2, 1>(block, 0);
}
