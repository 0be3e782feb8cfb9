// Scalar primitives over runs of int64 and of bools.

/// Unsigned, so that overflow wraps.
using Wrapping = uint64_t;

RL_VECTOR_INLINE Wrapping integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  Wrapping result = 1;
  Wrapping factor = base;
  for (Wrapping bits = exponent; bits != 0; bits >>= 1, factor *= factor) {
    if ((bits & 1) != 0) result *= factor;
  }
  return result;
}

template <prims::ScalarOp kOp>
struct OnIntegers {
  using enum prims::ScalarOp;

  RL_VECTOR_INLINE Wrapping operator()(int64_t a) const {
    if constexpr (kOp == kNeg) return -Wrapping(a);
    if constexpr (kOp == kAbs) return a < 0 ? -Wrapping(a) : a;
    if constexpr (kOp == kNot) return ~a;
  }
  RL_VECTOR_INLINE Wrapping operator()(int64_t a, int64_t b) const {
    if constexpr (kOp == kAdd) return Wrapping(a) + b;
    if constexpr (kOp == kSub) return Wrapping(a) - b;
    if constexpr (kOp == kMul) return Wrapping(a) * b;
    if constexpr (kOp == kPow) return integer_power(a, b);
    if constexpr (kOp == kMin) return b < a ? b : a;
    if constexpr (kOp == kMax) return b > a ? b : a;
    if constexpr (kOp == kAnd) return a & b;
    if constexpr (kOp == kOr) return a | b;
    if constexpr (kOp == kXor) return a ^ b;
    if constexpr (kOp == kShiftLeft) return Wrapping(b) < 64 ? Wrapping(a) << (b & 63) : 0;
    if constexpr (kOp == kShiftRight) return a >> (Wrapping(b) < 64 ? b : 63);
    if constexpr (kOp == kDiv || kOp == kRem) {
      RL_CHECK(b != 0, "ZeroDivisionError: integer division or remainder by zero");
      if (b == -1) return kOp == kDiv ? -Wrapping(a) : 0;
      return kOp == kDiv ? a / b : a % b;
    }
  }
};

template <prims::ScalarOp kOp, NumberAt kNumber>
inline constexpr MapKernel map_integers = map_pairs<int64_t, int64_t, OnIntegers<kOp>, kNumber>;

/// Numbers below 2^50 are divided as doubles, where rounding cannot reach the next whole quotient.
template <prims::ScalarOp kOp>
struct SmallDivision {
  static constexpr double kShift = 0x1.8p52;
  static constexpr auto kShiftBits = std::bit_cast<int64_t>(kShift);

  // Only AVX-512 converts vectors of int64.
  RL_VECTOR_INLINE static double as_double(int64_t x) {
    return __builtin_bit_cast(double, x + kShiftBits) - kShift;
  }
  RL_VECTOR_INLINE int64_t operator()(int64_t a, int64_t b) const {
    const double quotient = __builtin_trunc(as_double(a) / as_double(b));
    const double result =
        kOp == prims::ScalarOp::kDiv ? quotient : as_double(a) - quotient * as_double(b);
    return __builtin_bit_cast(int64_t, result + kShift) - kShiftBits;
  }
};

template <prims::ScalarOp kOp, NumberAt kNumber>
void divide_integers(void* out, const void* a, const void* b, const void* c, int64_t count) {
  constexpr Wrapping kReach = Wrapping{1} << 50;
  const auto* const dividends = static_cast<const Wrapping*>(a);
  const auto* const divisors = static_cast<const Wrapping*>(b);
  Wrapping spread = 0;
  for (int64_t i = 0; i < count; ++i) spread |= dividends[i] + kReach;
  for (int64_t i = 0; i < (kNumber == NumberAt::kSecond ? 1 : count); ++i)
    spread |= divisors[i] == 0 ? 2 * kReach : divisors[i] + kReach;
  if (spread >= 2 * kReach) return map_integers<kOp, kNumber>(out, a, b, c, count);
  map_pairs<int64_t, int64_t, SmallDivision<kOp>, kNumber>(out, a, b, c, count);
}

template <NumberAt kNumber>
MapKernel integer_map_of(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  // Elsewhere a first number is rare enough to be spread.
  if constexpr (kNumber != NumberAt::kFirst) {
    switch (op) {
      case kAdd: return map_integers<kAdd, kNumber>;
      case kMul: return map_integers<kMul, kNumber>;
      case kDiv: return divide_integers<kDiv, kNumber>;
      case kRem: return divide_integers<kRem, kNumber>;
      case kPow: return map_integers<kPow, kNumber>;
      case kMin: return map_integers<kMin, kNumber>;
      case kMax: return map_integers<kMax, kNumber>;
      case kAnd: return map_integers<kAnd, kNumber>;
      case kOr: return map_integers<kOr, kNumber>;
      case kXor: return map_integers<kXor, kNumber>;
      case kShiftLeft: return map_integers<kShiftLeft, kNumber>;
      case kShiftRight: return map_integers<kShiftRight, kNumber>;
      default: break;
    }
  }
  return op == kSub ? map_integers<kSub, kNumber> : comparison_map<int64_t, kNumber>(op);
}

inline MapKernel integer_map(prims::ScalarOp op, NumberAt number) {
  using enum prims::ScalarOp;
  if (number == NumberAt::kFirst) return integer_map_of<NumberAt::kFirst>(op);
  if (number == NumberAt::kSecond) return integer_map_of<NumberAt::kSecond>(op);
  switch (op) {
    case kNeg: return map_each<int64_t, OnIntegers<kNeg>>;
    case kAbs: return map_each<int64_t, OnIntegers<kAbs>>;
    case kNot: return map_each<int64_t, OnIntegers<kNot>>;
    case kSelect: return map_select<int64_t>;
    default: return integer_map_of<NumberAt::kNeither>(op);
  }
}

/// In 32 bits, the narrowest lanes that the processor shifts by counts of their own.
template <prims::ScalarOp kOp>
struct NarrowShift {
  RL_VECTOR_INLINE uint32_t operator()(int32_t a, uint32_t b) const {
    if constexpr (kOp == prims::ScalarOp::kShiftLeft) return b < 32 ? uint32_t(a) << (b & 31) : 0;
    return a >> (b < 32 ? b : 31);
  }
};

template <prims::ScalarOp kOp>
struct NarrowNegation {
  RL_VECTOR_INLINE uint32_t operator()(int32_t a) const {
    return kOp == prims::ScalarOp::kNeg || a < 0 ? -uint32_t(a) : a;
  }
};

template <typename T>
MapKernel narrow_map_of(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  using Word = std::make_unsigned_t<T>;
  constexpr NumberAt kRuns = NumberAt::kNeither;
  switch (op) {
    case kNeg: return map_each<Word, NarrowNegation<kNeg>>;
    case kAbs: return map_each<T, NarrowNegation<kAbs>>;
    case kNot: return map_each<Word, OnIntegers<kNot>>;
    case kShiftLeft: return map_pairs<Word, Word, NarrowShift<kShiftLeft>, kRuns>;
    case kShiftRight: return map_pairs<T, T, NarrowShift<kShiftRight>, kRuns>;
    case kAdd: return map_pairs<Word, Word, OnIntegers<kAdd>, kRuns>;
    case kSub: return map_pairs<Word, Word, OnIntegers<kSub>, kRuns>;
    case kMul: return map_pairs<Word, Word, OnIntegers<kMul>, kRuns>;
    case kAnd: return map_pairs<Word, Word, OnIntegers<kAnd>, kRuns>;
    case kOr: return map_pairs<Word, Word, OnIntegers<kOr>, kRuns>;
    case kXor: return map_pairs<Word, Word, OnIntegers<kXor>, kRuns>;
    case kMin: return map_pairs<T, T, OnIntegers<kMin>, kRuns>;
    case kMax: return map_pairs<T, T, OnIntegers<kMax>, kRuns>;
    case kEq: return map_pairs<Word, uint8_t, std::equal_to<>, kRuns>;
    case kNe: return map_pairs<Word, uint8_t, std::not_equal_to<>, kRuns>;
    case kLt: return map_pairs<T, uint8_t, std::less<>, kRuns>;
    case kLe: return map_pairs<T, uint8_t, std::less_equal<>, kRuns>;
    case kSelect: return map_select<Word>;
    default: return nullptr;
  }
}

/// Any byte but zero is true.
template <typename Function>
struct OnBools {
  RL_VECTOR_INLINE uint8_t operator()(uint8_t a, uint8_t b) const {
    return Function()(std::min<uint8_t>(a, 1), std::min<uint8_t>(b, 1));
  }
};

template <typename Function>
inline constexpr MapKernel map_bools =
    map_pairs<uint8_t, uint8_t, OnBools<Function>, NumberAt::kNeither>;

inline MapKernel bool_map(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kNot: return map_each<uint8_t, std::logical_not<>>;
    case kMul:
    case kMin:
    case kAnd: return map_bools<std::bit_and<uint8_t>>;
    case kAdd:
    case kMax:
    case kOr: return map_bools<std::bit_or<uint8_t>>;
    case kXor:
    case kNe: return map_bools<std::bit_xor<uint8_t>>;
    case kEq: return map_bools<std::equal_to<>>;
    case kLt: return map_bools<std::less<>>;
    case kLe: return map_bools<std::less_equal<>>;
    case kSelect: return map_select<uint8_t>;
    default: return nullptr;
  }
}
