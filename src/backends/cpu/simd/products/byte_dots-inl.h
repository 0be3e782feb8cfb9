// The ways to take exact dot products of bytes, for tiles. All read the same words.

struct IntegerArithmetic : Arithmetic<float> {
  using Weight = void;
  /// If not void, a faster way for codes that are small.
  using ForSmall = void;
  static constexpr bool kFinishes = false;

  /// What is multiplied of these left words.
  RL_VECTOR_INLINE static Vec taken(Vec left) { return left; }
};

template <Vec (*kAdd)(Vec, Vec, Vec)>
struct WholeWords : IntegerArithmetic {
  RL_VECTOR_INLINE static Vec add_product(Vec left, Vec weights, Vec sums) {
    return kAdd(left, weights, sums);
  }
};

/// Without an instruction for bytes, the odd ones are multiplied as 16-bit numbers.
struct OddBytes : WholeWords<add_pair_products> {
  RL_VECTOR_INLINE static Vec taken(Vec left) {
    return __builtin_bit_cast(Vec, __builtin_bit_cast(Vector<uint16_t>, left) >> 8);
  }
  RL_VECTOR_INLINE static Vec left(const float* from) { return taken(Arithmetic::left(from)); }
  RL_VECTOR_INLINE static Vec weights(const float* from) {
    return __builtin_bit_cast(Vec, __builtin_bit_cast(Vector<int16_t>, load(from)) >> 8);
  }
};

/// The even ones, and then the odd.
struct SplitBytes : WholeWords<add_pair_products> {
  using Then = OddBytes;
  using ForSmall = std::conditional_t<kHasSmallDots, WholeWords<add_small_dots>, void>;

  RL_VECTOR_INLINE static Vec taken(Vec left) {
    return __builtin_bit_cast(Vec, __builtin_bit_cast(Vector<uint16_t>, left) & 0xFF);
  }
  RL_VECTOR_INLINE static Vec left(const float* from) { return taken(Arithmetic::left(from)); }
  RL_VECTOR_INLINE static Vec weights(const float* from) {
    const auto raised = __builtin_bit_cast(Vector<uint16_t>, load(from)) << 8;
    return __builtin_bit_cast(Vec, Vector<int16_t>(raised) >> 8);
  }
};

template <typename A>
inline constexpr bool kHasWayForSmall = !std::is_void_v<typename A::ForSmall>;

/// Finds whether words of codes are small enough for `add_small_dots`, as those of 7 bits always
/// are, and those of a layer that was calibrated for 7 bits nearly always.
class PairSums {
 public:
  RL_VECTOR_INLINE void add(Vec words) {
    const auto pairs = __builtin_bit_cast(Vector<uint16_t>, words);
    const auto sums = Vector<int16_t>((pairs & 0xFF) + (pairs >> 8));
    most_ = sums > most_ ? sums : most_;
  }
  /// The words may begin at any byte.
  RL_VECTOR_INLINE void add(const uint8_t* words, int64_t count) {
    for_each_code_stretch(4 * count, [&](auto at) RL_INLINED { add(at.read(words)); });
  }
  RL_VECTOR_INLINE bool are_small() const {
    const auto large = Vector<int32_t>(most_ > kMostSmallPair);
    return nonzero_lanes(__builtin_bit_cast(Vec, large != 0)) == 0;
  }

 private:
  Vector<int16_t> most_ = {};
};

template <typename A>
Multiplier::Loop loop_for_rows(Span<const float*> rows, Ints segments, int64_t length) {
  // Shorter segments take longer to look through than could be gained.
  if (length < kLanes / 2) return multiply<A>;
  PairSums sums;
  for (const float* row : rows) {
    for (const int64_t segment : segments)
      sums.add(reinterpret_cast<const uint8_t*>(row + segment), length);
  }
  return sums.are_small() ? multiply<typename A::ForSmall> : multiply<A>;
}

template <typename A>
constexpr Multiplier byte_multiplier_of(uint8_t left_offset) {
  Multiplier made = multiplier_of<A>(DType::kUInt8, DType::kInt8, DType::kInt32, left_offset);
  if constexpr (kHasWayForSmall<A>) made.loop_for_rows = loop_for_rows<A>;
  return made;
}
