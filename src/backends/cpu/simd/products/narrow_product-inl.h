// Products of float16 and bfloat16 numbers, with float32 sums.

template <typename Narrow>
struct WideningArithmetic : Arithmetic<float> {
  using Weight = Narrow;
  static constexpr int64_t kWeightWords = kLanes / 2;

  RL_VECTOR_INLINE static Vec weights(const float* from) {
    return words(read_whole(reinterpret_cast<const Narrow*>(from)));
  }
};

struct BfloatPairArithmetic : Arithmetic<float> {
  using Weight = void;

  RL_VECTOR_INLINE static Vec add_product(Vec left, Vec weights, Vec sums) {
    return add_bfloat_dots(left, weights, sums);
  }
};

template <bool kMayHave = kMayHaveBfloatDots>
const Multiplier* bfloat_pairs() {
  if constexpr (kMayHave) {
    static constexpr Multiplier kPairs =
        multiplier_of<BfloatPairArithmetic>(DType::kBFloat16, DType::kBFloat16, DType::kFloat32);
    if (has_bfloat_dots()) return &kPairs;
  }
  return nullptr;
}
