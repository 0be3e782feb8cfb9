// Products of float16 and bfloat16 numbers, and of int8 weights, with float32 sums.

template <typename Narrow>
struct WideningArithmetic : Arithmetic<float> {
  using Weight = Narrow;
  static constexpr int64_t kWeightWords = kLanes / 2;

  RL_VECTOR_INLINE static Vec weights(const float* from) {
    return words(read_whole(reinterpret_cast<const Narrow*>(from)));
  }
};

struct ByteWeightArithmetic : Arithmetic<float> {
  using Weight = void;
  static constexpr int64_t kWeightWords = kLanes / 4;

  RL_VECTOR_INLINE static Vec weights(const float* from) { return widen_signed_bytes(from); }
};

struct BfloatPairArithmetic : Arithmetic<float> {
  using Weight = void;

  RL_VECTOR_INLINE static Vec add_product(Vec left, Vec weights, Vec sums) {
    return add_bfloat_dots(left, weights, sums);
  }
};

template <>
inline constexpr bool kSkipsZeros<ByteWeightArithmetic> = true;
template <>
inline constexpr bool kSkipsZeros<BfloatPairArithmetic> = true;

/// The rows from `row` on, in tiles of each height in turn. The last height is 1.
template <int kVectors, bool kWhole, int kRows, int... kLower>
void multiply_byte_rows(const BlockProduct& product, int64_t column, int64_t row = 0) {
  const int64_t tiles = (product.row_count - row) / kRows;
  if (tiles > 0)
    multiply_stack<ByteWeightArithmetic, kRows, kVectors, kWhole>(product, row, tiles, column);
  if constexpr (sizeof...(kLower) > 0)
    multiply_byte_rows<kVectors, kWhole, kLower...>(product, column, row + tiles * kRows);
}

template <int kVectors>
void multiply_last_byte_panel(const BlockProduct& product, int64_t column) {
  if constexpr (kVectors > 1) {
    if (product.columns - column <= (kVectors - 1) * kLanes)
      return multiply_last_byte_panel<kVectors - 1>(product, column);
  }
  if constexpr (kVectors == 1) {
    multiply_byte_rows<1, false, 4, 2, 1>(product, column);
  } else {
    multiply_byte_rows<kVectors, false, 3, 1>(product, column);
  }
}

/// These products have few rows, and so have fewer shapes of tile than others, to save code.
template <>
inline void multiply<ByteWeightArithmetic>(const BlockProduct& product) {
  if (product.marks != nullptr && product.row_count > 1) {
    if (product.columns == kMarkedVectors * kLanes)
      return multiply_byte_rows<kMarkedVectors, true, kMarkedRows, 2, 1>(product, 0);
    BlockProduct unmarked = product;
    unmarked.marks = nullptr;
    return multiply<ByteWeightArithmetic>(unmarked);
  }
  int64_t column = 0;
  if (product.row_count == 1) column = multiply_wide<ByteWeightArithmetic, 1, 8>(product);
  if (product.row_count == 2) column = multiply_wide<ByteWeightArithmetic, 2, 4>(product);
  for (; column + kPanelWidth <= product.columns; column += kPanelWidth)
    multiply_byte_rows<kPanelVectors, true, kTileRows, 4, 3, 2, 1>(product, column);
  if (column < product.columns) multiply_last_byte_panel<kPanelVectors>(product, column);
}

inline void to_bfloat_pairs(const float* from, int64_t count, float* to) {
  for (; count >= 2 * kLanes; count -= 2 * kLanes, from += 2 * kLanes, to += kLanes)
    store(as_bfloat_pairs(load(from), load(from + kLanes)), to);
  if (count == 0) return;
  const Vec second = count > kLanes ? load_part(from + kLanes, count - kLanes, 0) : splat(0);
  store_part(as_bfloat_pairs(load_part(from, std::min(count, kLanes), 0), second), to,
             (count + 1) / 2);
}

template <bool kMayHave = kMayHaveBfloatDots>
const Multiplier* bfloat_pairs() {
  if constexpr (kMayHave) {
    static constexpr Multiplier kPairs =
        multiplier_of<BfloatPairArithmetic>(DType::kBFloat16, DType::kBFloat16, DType::kFloat32);
    if (has_bfloat_dots()) return &kPairs;
  }
  return nullptr;
}
