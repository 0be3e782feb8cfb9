// All that the kernels know of Highway. Like every -inl.h file here, it is included inside the
// namespace of one instruction set.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vec = hn::Vec<Floats>;

inline constexpr int64_t kLanes = hn::MaxLanes(Floats());
/// With kTileRows, this fills the registers: 32 of them with AVX-512 and NEON, 16 otherwise.
inline constexpr int kPanelVectors = kLanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

#define RL_VECTOR_INLINE [[gnu::always_inline]] inline

RL_VECTOR_INLINE Vec splat(float value) { return hn::Set(Floats(), value); }
RL_VECTOR_INLINE Vec load(const float* from) { return hn::LoadU(Floats(), from); }
RL_VECTOR_INLINE void store(Vec value, float* to) { hn::StoreU(value, Floats(), to); }

/// Keeps the compiler from loading it again for each use.
RL_VECTOR_INLINE Vec in_register(Vec x) {
#if HWY_ARCH_X86
  asm("" : "+v"(x.raw));
#endif
  return x;
}

// The first `count` lanes. A load leaves `rest` in the others.
#if HWY_MEM_OPS_MIGHT_FAULT
// By halves, in registers: a vector that was pieced together in memory would be slow to read.
template <typename Tag>
RL_VECTOR_INLINE hn::Vec<Tag> load_first(const float* from, int64_t count, float rest) {
  if constexpr (hn::MaxLanes(Tag()) == 1) {
    return count > 0 ? hn::LoadU(Tag(), from) : hn::Set(Tag(), rest);
  } else {
    using Half = hn::Half<Tag>;
    constexpr int64_t kHalf = hn::MaxLanes(Half());
    if (count < kHalf)
      return hn::Combine(Tag(), hn::Set(Half(), rest), load_first<Half>(from, count, rest));
    return hn::Combine(Tag(), load_first<Half>(from + kHalf, count - kHalf, rest),
                       hn::LoadU(Half(), from));
  }
}

template <typename Tag>
RL_VECTOR_INLINE void store_first(hn::Vec<Tag> value, float* to, int64_t count) {
  if constexpr (hn::MaxLanes(Tag()) == 1) {
    if (count > 0) hn::StoreU(value, Tag(), to);
  } else {
    using Half = hn::Half<Tag>;
    constexpr int64_t kHalf = hn::MaxLanes(Half());
    if (count < kHalf) return store_first<Half>(hn::LowerHalf(Half(), value), to, count);
    hn::StoreU(hn::LowerHalf(Half(), value), Half(), to);
    store_first<Half>(hn::UpperHalf(Half(), value), to + kHalf, count - kHalf);
  }
}

[[gnu::noinline]] inline Vec load_part(const float* from, int64_t count, float rest) {
  return load_first<Floats>(from, count, rest);
}
[[gnu::noinline]] inline void store_part(Vec value, float* to, int64_t count) {
  store_first<Floats>(value, to, count);
}
#else
RL_VECTOR_INLINE Vec load_part(const float* from, int64_t count, float rest) {
  const auto mask = hn::FirstN(Floats(), count);
  return hn::IfThenElse(mask, hn::MaskedLoad(mask, Floats(), from), splat(rest));
}
RL_VECTOR_INLINE void store_part(Vec value, float* to, int64_t count) {
  hn::BlendedStore(value, hn::FirstN(Floats(), count), Floats(), to);
}
#endif

/// Whether `mul_add` rounds once, so that it can give what a product has lost.
inline constexpr bool kFuses = HWY_NATIVE_FMA;

/// a * b + c
RL_VECTOR_INLINE Vec mul_add(Vec a, Vec b, Vec c) { return hn::MulAdd(a, b, c); }
/// c - a * b
RL_VECTOR_INLINE Vec minus_product(Vec c, Vec a, Vec b) { return hn::NegMulAdd(a, b, c); }
RL_VECTOR_INLINE Vec magnitude(Vec x) { return hn::Abs(x); }
RL_VECTOR_INLINE Vec negated(Vec x) { return hn::Neg(x); }
RL_VECTOR_INLINE Vec with_sign_of(Vec x, Vec sign) { return hn::CopySign(x, sign); }
RL_VECTOR_INLINE Vec square_root(Vec x) { return hn::Sqrt(x); }
RL_VECTOR_INLINE float sum_of_lanes(Vec x) { return hn::GetLane(hn::SumOfLanes(Floats(), x)); }
RL_VECTOR_INLINE float max_of_lanes(Vec x) { return hn::GetLane(hn::MaxOfLanes(Floats(), x)); }

using Doubles [[gnu::vector_size(4 * kLanes)]] = double;
#if HWY_ARCH_WASM
// Highway has no arithmetic on its doubles.
RL_VECTOR_INLINE Doubles mul_add_doubles(Doubles a, Doubles b, Doubles c) { return a * b + c; }
RL_VECTOR_INLINE double sum_of_doubles(Doubles x) { return x[0] + x[1]; }
#else
RL_VECTOR_INLINE Doubles mul_add_doubles(Doubles a, Doubles b, Doubles c) {
  using Theirs = hn::Vec<hn::ScalableTag<double>>;
  return __builtin_bit_cast(Doubles,
                            hn::MulAdd(__builtin_bit_cast(Theirs, a), __builtin_bit_cast(Theirs, b),
                                       __builtin_bit_cast(Theirs, c)));
}

RL_VECTOR_INLINE double sum_of_doubles(Doubles x) {
  const hn::ScalableTag<double> tag;
  return hn::GetLane(hn::SumOfLanes(tag, __builtin_bit_cast(hn::Vec<hn::ScalableTag<double>>, x)));
}
#endif

/// a < b ? yes : no
RL_VECTOR_INLINE Vec if_less(Vec a, Vec b, Vec yes, Vec no) {
  return hn::IfThenElse(hn::Lt(a, b), yes, no);
}
RL_VECTOR_INLINE bool any_less(Vec a, Vec b) { return !hn::AllFalse(Floats(), hn::Lt(a, b)); }
/// A bit for each lane that is neither 0 nor -0.
RL_VECTOR_INLINE uint64_t nonzero_lanes(Vec x) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Floats(), hn::Not(hn::Eq(x, splat(0))), reinterpret_cast<uint8_t*>(&bits));
  return bits;
}
RL_VECTOR_INLINE Vec if_nan(Vec x, Vec yes, Vec no) {
  return hn::IfThenElse(hn::Eq(x, x), no, yes);
}

// These two give `x` if either is NaN, as x86 does with its second operand.
RL_VECTOR_INLINE Vec at_least(Vec x, Vec bound) {
  return HWY_ARCH_X86 ? hn::Max(bound, x) : if_less(x, bound, bound, x);
}
RL_VECTOR_INLINE Vec at_most(Vec x, Vec bound) {
  return HWY_ARCH_X86 ? hn::Min(bound, x) : if_less(bound, x, bound, x);
}

/// b > a ? b : a for any of the compiler's vectors, which GCC would not make one instruction.
template <typename V>
RL_VECTOR_INLINE V higher(V a, V b) {
  using T = std::decay_t<decltype(a[0])>;
  if constexpr (HWY_ARCH_X86 && std::is_floating_point_v<T>) {
    using Theirs = hn::Vec<hn::ScalableTag<T>>;
    return __builtin_bit_cast(
        V, hn::Max(__builtin_bit_cast(Theirs, b), __builtin_bit_cast(Theirs, a)));
  }
  return b > a ? b : a;
}

/// The float whose exponent field is the low byte of the bits of `x`.
RL_VECTOR_INLINE Vec low_byte_as_exponent(Vec x) {
  return hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<Floats>(), x)));
}

using Words = hn::RebindToSigned<Floats>;

/// Each run of `group` lanes, a power of two, filled with its lane number `member`.
RL_VECTOR_INLINE Vec spread_in_groups(Vec x, int32_t group, int32_t member) {
  const auto lanes =
      hn::OrAnd(hn::Set(Words(), member), hn::Iota(Words(), 0), hn::Set(Words(), -group));
  return hn::TableLookupLanes(x, hn::IndicesFromVec(Floats(), lanes));
}

RL_VECTOR_INLINE Vec load_bytes(const uint8_t* from) {
  return hn::ConvertTo(Floats(),
                       hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<uint8_t, Floats>(), from)));
}

RL_VECTOR_INLINE Vec load_bfloat16(const uint16_t* from) {
  const auto bits = hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<uint16_t, Floats>(), from));
  return hn::BitCast(Floats(), hn::ShiftLeft<16>(bits));
}

/// Whether the processor converts float16. Highway's emulation has no infinities, and does not
/// round as IEEE does.
inline constexpr bool kConvertsFloat16 = HWY_ARCH_X86 ? kLanes > 4 : HWY_ARCH_ARM_A64;
using Float16s = hn::Rebind<hwy::float16_t, Floats>;

RL_VECTOR_INLINE Vec load_float16(const uint16_t* from) {
  if constexpr (kConvertsFloat16) {
    const auto bits = hn::LoadU(hn::Rebind<uint16_t, Floats>(), from);
    return hn::PromoteTo(Floats(), hn::BitCast(Float16s(), bits));
  }
  // The product moves the exponent's bias, and is right for subnormal numbers too.
  const Vec top = load_bfloat16(from);
  const Vec size = hn::BitCast(Floats(), hn::ShiftRight<3>(hn::BitCast(Words(), magnitude(top)))) *
                   splat(0x1p112F);
  return with_sign_of(if_less(size, splat(0x1p16F), size, hn::Or(size, splat(INFINITY))), top);
}
/// Only with kConvertsFloat16.
RL_VECTOR_INLINE void store_float16(Vec value, uint16_t* to) {
  const hn::Rebind<uint16_t, Floats> bits;
  hn::StoreU(hn::BitCast(bits, hn::DemoteTo(Float16s(), value)), bits, to);
}
RL_VECTOR_INLINE bool any_nan(Vec x) { return !hn::AllTrue(Floats(), hn::Eq(x, x)); }
