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
using Octets = hn::Repartition<uint8_t, Floats>;

// The first `count` bytes of a vector. A load leaves zeros in the others.
#if HWY_TARGET == HWY_AVX3
RL_VECTOR_INLINE Vec load_octets(const uint8_t* from, int64_t count) {
  return Vec{_mm512_castsi512_ps(_mm512_maskz_loadu_epi8(_bzhi_u64(~0ULL, count), from))};
}
RL_VECTOR_INLINE void store_octets(Vec x, uint8_t* to, int64_t count) {
  _mm512_mask_storeu_epi8(to, _bzhi_u64(~0ULL, count), _mm512_castps_si512(x.raw));
}
#else
RL_VECTOR_INLINE Vec load_octets(const uint8_t* from, int64_t count) {
  if (count % 4 == 0) return load_part(reinterpret_cast<const float*>(from), count / 4, 0);
  float words[kLanes] = {};
  std::memcpy(words, from, count);
  return load(words);
}
RL_VECTOR_INLINE void store_octets(Vec x, uint8_t* to, int64_t count) {
  if (count % 4 == 0) return store_part(x, reinterpret_cast<float*>(to), count / 4);
  std::memcpy(to, &x, count);
}
#endif

/// Shuffles of bytes keep within blocks of four words. This deals the words out to the blocks in
/// turn, or with kBack collects them again.
template <bool kBack>
RL_VECTOR_INLINE Vec dealt_to_blocks(Vec x) {
  if constexpr (kLanes == 4) return x;
  static constexpr auto kOrder = [] {
    std::array<int32_t, kLanes> order = {};
    for (int32_t i = 0; i < kLanes; ++i) {
      const int32_t dealt = i % (kLanes / 4) * 4 + i / (kLanes / 4);
      order[kBack ? i : dealt] = kBack ? dealt : i;
    }
    return order;
  }();
  return hn::TableLookupLanes(x, hn::SetTableIndices(Floats(), kOrder.data()));
}

/// Byte j of row i becomes byte i of word j, counted through all four.
RL_VECTOR_INLINE void interleave_octets(Vec (&rows)[4]) {
  const auto dealt = [&](int i) __attribute__((always_inline)) {
    return hn::BitCast(Octets(), dealt_to_blocks<false>(rows[i]));
  };
  const auto a = dealt(0), b = dealt(1), c = dealt(2), d = dealt(3);
  const auto spread = [](auto upper, auto lower, Vec* to) __attribute__((always_inline)) {
    const auto x = hn::BitCast(Shorts(), upper), y = hn::BitCast(Shorts(), lower);
    to[0] = hn::BitCast(Floats(), hn::InterleaveLower(Shorts(), x, y));
    to[1] = hn::BitCast(Floats(), hn::InterleaveUpper(Shorts(), x, y));
  };
  spread(hn::InterleaveLower(Octets(), a, b), hn::InterleaveLower(Octets(), c, d), rows);
  spread(hn::InterleaveUpper(Octets(), a, b), hn::InterleaveUpper(Octets(), c, d), rows + 2);
}

/// round(x) + shift, saturated to bytes, for floats below 2^31. The shifts have 16 bits.
RL_VECTOR_INLINE Vec rounded_octets(const Vec (&x)[4], Vec shifts) {
  const auto shift = hn::BitCast(Shorts(), shifts);
#if HWY_TARGET == HWY_AVX3
  const auto half = [&](Vec a, Vec b) __attribute__((always_inline)) {
    return _mm512_adds_epi16(_mm512_packs_epi32(_mm512_maskz_cvtps_epi32(0xFFFF, a.raw),
                                                _mm512_maskz_cvtps_epi32(0xFFFF, b.raw)),
                             shift.raw);
  };
  return dealt_to_blocks<true>(
      Vec{_mm512_castsi512_ps(_mm512_packus_epi16(half(x[0], x[1]), half(x[2], x[3])))});
#elif HWY_TARGET == HWY_AVX2
  const auto half = [&](Vec a, Vec b) __attribute__((always_inline)) {
    return _mm256_adds_epi16(
        _mm256_packs_epi32(_mm256_cvtps_epi32(a.raw), _mm256_cvtps_epi32(b.raw)), shift.raw);
  };
  return dealt_to_blocks<true>(
      Vec{_mm256_castsi256_ps(_mm256_packus_epi16(half(x[0], x[1]), half(x[2], x[3])))});
#elif HWY_ARCH_X86
  const auto half = [&](Vec a, Vec b) __attribute__((always_inline)) {
    return _mm_adds_epi16(_mm_packs_epi32(_mm_cvtps_epi32(a.raw), _mm_cvtps_epi32(b.raw)),
                          shift.raw);
  };
  return Vec{_mm_castsi128_ps(_mm_packus_epi16(half(x[0], x[1]), half(x[2], x[3])))};
#else
  const auto half = [&](Vec a, Vec b) __attribute__((always_inline)) {
    const hn::Half<Shorts> four;
    const auto eight = hn::Combine(Shorts(), hn::DemoteTo(four, hn::NearestInt(b)),
                                   hn::DemoteTo(four, hn::NearestInt(a)));
    return hn::DemoteTo(hn::Half<Octets>(), hn::SaturatedAdd(eight, shift));
  };
  return hn::BitCast(Floats(), hn::Combine(Octets(), half(x[2], x[3]), half(x[0], x[1])));
#endif
}

/// With narrower shuffles, a byte at a time is faster.
inline constexpr bool kLooksUpOctets = HWY_TARGET == HWY_AVX3;

/// Each byte replaced by its entry in a table of 256. Only with kLooksUpOctets.
RL_VECTOR_INLINE Vec looked_up_octets(Vec x, [[maybe_unused]] const uint8_t* table) {
#if HWY_TARGET == HWY_AVX3
  // Pairs of entries are looked up, by seven bits of a 16-bit lane.
  const __m512i bytes = _mm512_castps_si512(x.raw);
  const auto pairs = [&](__m512i index) __attribute__((always_inline)) {
    const auto among = [&](const uint8_t* half) __attribute__((always_inline)) {
      return _mm512_permutex2var_epi16(_mm512_loadu_si512(half), index,
                                       _mm512_loadu_si512(half + 64));
    };
    return _mm512_mask_blend_epi16(_mm512_test_epi16_mask(index, _mm512_set1_epi16(64)),
                                   among(table), among(table + 128));
  };
  const __m512i places =
      _mm512_or_si512(_mm512_and_si512(bytes, _mm512_set1_epi8(1)),
                      _mm512_set4_epi32(0x0E0E0C0C, 0x0A0A0808, 0x06060404, 0x02020000));
  const __m512i even = _mm512_shuffle_epi8(pairs(_mm512_srli_epi16(bytes, 1)), places);
  return Vec{_mm512_castsi512_ps(_mm512_mask_shuffle_epi8(
      even, 0xAAAAAAAAAAAAAAAA, pairs(_mm512_srli_epi16(bytes, 9)), places))};
#else
  return x;
#endif
}

/// From half a vector, to pairs of 16-bit integers.
RL_VECTOR_INLINE Vec widen_octets(const uint8_t* from) {
  return hn::BitCast(Floats(),
                     hn::PromoteTo(Shorts(), hn::LoadU(hn::Rebind<uint8_t, Shorts>(), from)));
}

RL_VECTOR_INLINE Vec add_pair_products(Vec left, Vec right, Vec sums) {
  auto rest = hn::Zero(Words());
  const auto first = hn::ReorderWidenMulAccumulate(Words(), hn::BitCast(Shorts(), left),
                                                   hn::BitCast(Shorts(), right), rest, rest);
  // Otherwise GCC would first add up the products of several steps, and run out of registers.
  return in_register(
      hn::BitCast(Floats(), hn::BitCast(Words(), sums) + hn::RearrangeToOddPlusEven(first, rest)));
}

inline constexpr bool kHasSmallDots = HWY_ARCH_X86 && kLanes > 4;

/// Of four unsigned bytes with four signed ones. Each half is summed in 16 bits, so this is right
/// if no aligned pair of the unsigned ones adds up to more than 256.
RL_VECTOR_INLINE Vec add_small_dots([[maybe_unused]] Vec left, [[maybe_unused]] Vec right,
                                    Vec sums) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  // A tile has no register left for these.
  alignas(64) static constexpr auto kOnes = [] {
    std::array<int16_t, 2 * kLanes> ones = {};
    ones.fill(1);
    return ones;
  }();
  Vec dots;
  asm("vpmaddubsw %3, %2, %1\n vpmaddwd %4, %1, %1\n vpaddd %1, %0, %0"
      : "+v"(sums.raw), "=v"(dots.raw)
      : "v"(left.raw), "v"(right.raw), "m"(kOnes));
#endif
  return sums;
}

inline constexpr bool kMayHaveByteDots = HWY_TARGET != HWY_SSSE3 && !HWY_ARCH_WASM;
inline constexpr bool kMayHaveBfloatDots = HWY_TARGET == HWY_AVX3;
/// Arm multiplies only signed bytes.
inline constexpr int kByteDotOffset = HWY_ARCH_ARM_A64 ? 128 : 0;

inline bool has_byte_dots() {
  return kLanes == 16 ? platform::processor().wide_byte_dots : platform::processor().byte_dots;
}
inline bool has_bfloat_dots() { return platform::processor().wide_bfloat_dots; }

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

/// Whether the byte dots come with `add_pair_dots`.
inline constexpr bool kHasPairDots = HWY_ARCH_X86;

/// `add_pair_products` in one instruction.
RL_VECTOR_INLINE Vec add_pair_dots([[maybe_unused]] Vec left, [[maybe_unused]] Vec right,
                                   Vec sums) {
#if HWY_TARGET == HWY_AVX3
  asm("vpdpwssd %2, %1, %0" : "+v"(sums.raw) : "v"(left.raw), "v"(right.raw));
#elif HWY_TARGET == HWY_AVX2
  asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sums.raw) : "x"(left.raw), "x"(right.raw));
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

/// A byte in each lane, as an integer.
RL_VECTOR_INLINE Vec octets_as_words(const uint8_t* from) {
  return hn::BitCast(Floats(),
                     hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<uint8_t, Floats>(), from)));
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
