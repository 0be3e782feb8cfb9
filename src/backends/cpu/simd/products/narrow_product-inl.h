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
