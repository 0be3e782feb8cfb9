// The instructions that multiply numbers narrower than a lane. Integer sums are the bits of a Vec.
// Those that Highway lacks are written in assembly, which needs no target of its own.

/// The low byte of each lane's bits.
RL_VECTOR_INLINE auto low_bytes(Vec x) {
#if HWY_TARGET == HWY_AVX3
  return _mm512_maskz_cvtepi32_epi8(0xFFFF, hn::BitCast(Words(), x).raw);
#else
  return hn::TruncateTo(hn::Rebind<uint8_t, Floats>(),
                        hn::BitCast(hn::RebindToUnsigned<Floats>(), x))
      .raw;
#endif
}

using Shorts = hn::Repartition<int16_t, Floats>;

/// From half a vector, to pairs of 16-bit integers.
RL_VECTOR_INLINE Vec widen_byte_pairs(const float* from) {
  return hn::BitCast(Floats(),
                     hn::PromoteTo(Shorts(), hn::LoadU(hn::Rebind<int8_t, Shorts>(),
                                                       reinterpret_cast<const int8_t*>(from))));
}

RL_VECTOR_INLINE Vec add_pair_products(Vec left, Vec right, Vec sums) {
  auto rest = hn::Zero(Words());
  const auto first = hn::ReorderWidenMulAccumulate(Words(), hn::BitCast(Shorts(), left),
                                                   hn::BitCast(Shorts(), right), rest, rest);
  return hn::BitCast(Floats(),
                     hn::BitCast(Words(), sums) + hn::RearrangeToOddPlusEven(first, rest));
}

inline constexpr bool kMayHaveByteDots = HWY_TARGET != HWY_SSSE3;
inline constexpr bool kMayHaveBfloatDots = HWY_TARGET == HWY_AVX3;
/// Arm multiplies only signed bytes.
inline constexpr int kByteDotOffset = HWY_ARCH_ARM_A64 ? 128 : 0;

inline bool has_byte_dots() {
  return kLanes == 16 ? extensions().wide_byte_dots : extensions().byte_dots;
}
inline bool has_bfloat_dots() { return extensions().wide_bfloat_dots; }

/// Of four unsigned bytes, less kByteDotOffset, with four signed ones.
RL_VECTOR_INLINE Vec add_byte_dots([[maybe_unused]] Vec left, [[maybe_unused]] Vec right,
                                   Vec sums) {
#if HWY_TARGET == HWY_AVX3
  asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(left.raw), "v"(right.raw));
#elif HWY_TARGET == HWY_AVX2
  asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.raw) : "x"(left.raw), "x"(right.raw));
#elif HWY_ARCH_ARM_A64
  const Vec lowered =
      hn::Xor(left, hn::BitCast(Floats(), hn::Set(hn::ScalableTag<uint8_t>(), 128)));
  asm(".arch armv8.2-a+dotprod\nsdot %0.4s, %1.16b, %2.16b"
      : "+w"(sums.raw)
      : "w"(lowered.raw), "w"(right.raw));
#endif
  return sums;
}

/// Of two bfloat16 numbers with two.
RL_VECTOR_INLINE Vec add_bfloat_dots([[maybe_unused]] Vec left, [[maybe_unused]] Vec right,
                                     Vec sums) {
#if HWY_TARGET == HWY_AVX3
  asm("vdpbf16ps %2, %1, %0" : "+v"(sums.raw) : "v"(left.raw), "v"(right.raw));
#endif
  return sums;
}

/// From a quarter of a vector, to floats.
RL_VECTOR_INLINE Vec widen_signed_bytes(const float* from) {
  const auto bytes = hn::LoadU(hn::Rebind<int8_t, Floats>(), reinterpret_cast<const int8_t*>(from));
  return hn::ConvertTo(Floats(), hn::PromoteTo(Words(), bytes));
}

/// Both vectors, rounded to bfloat16. Only with `has_bfloat_dots`.
RL_VECTOR_INLINE Vec as_bfloat_pairs(Vec first, [[maybe_unused]] Vec second) {
#if HWY_TARGET == HWY_AVX3
  asm("vcvtne2ps2bf16 %0, %1, %0" : "+v"(first.raw) : "v"(second.raw));
#endif
  return first;
}

RL_VECTOR_INLINE void store_low_half(Vec x, float* to) {
  const hn::Half<Floats> half;
  hn::StoreU(hn::LowerHalf(half, x), half, to);
}
