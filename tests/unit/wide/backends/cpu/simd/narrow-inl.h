// Takes the place of the kernels' own file of this name, as a processor with every instruction.

inline Vec widen_octets(const uint8_t* from) {
  VectorOf<uint8_t, 2 * kLanes>::Type bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return Vec(__builtin_convertvector(bytes, Vector<int16_t>));
}

inline auto low_bytes(Vec x) {
  return __builtin_convertvector(Words(x), VectorOf<uint8_t, kLanes>::Type);
}

using Octets [[gnu::vector_size(64)]] = uint8_t;

inline Vec load_octets(const uint8_t* from, int64_t count) {
  Vec x = {};
  std::memcpy(&x, from, count);
  return x;
}
inline void store_octets(Vec x, uint8_t* to, int64_t count) { std::memcpy(to, &x, count); }

inline void interleave_octets(Vec (&rows)[4]) {
  uint8_t bytes[16 * kLanes];
  for (int i = 0; i < 16 * kLanes; ++i) bytes[i] = Octets(rows[i % 4])[i / 4];
  std::memcpy(rows, bytes, sizeof bytes);
}

inline Vec rounded_octets(const Vec (&x)[4], Vec shifts) {
  const auto shift = static_cast<float>(Words(shifts)[0] >> 16);
  Octets bytes = {};
  for (int i = 0; i < 4 * kLanes; ++i) {
    const float code = std::nearbyint(x[i / kLanes][i % kLanes]) + shift;
    bytes[i] = static_cast<uint8_t>(std::fmin(std::fmax(code, 0.F), 255.F));
  }
  return Vec(bytes);
}

inline constexpr bool kLooksUpOctets = true;
inline Vec looked_up_octets(Vec x, const uint8_t* table) {
  auto bytes = Octets(x);
  for (int i = 0; i < 4 * kLanes; ++i) bytes[i] = table[bytes[i]];
  return Vec(bytes);
}

/// The part of each lane that begins at `bit`, extended by its sign.
inline Words signed_part(Vec x, int bit, int width) {
  using Signed [[gnu::vector_size(64)]] = int32_t;
  return Words(Signed(Words(x) << (32 - width - bit)) >> (32 - width));
}

inline Vec add_pair_products(Vec left, Vec right, Vec sums) {
  for (const int bit : {0, 16})
    sums = Vec(Words(sums) + signed_part(left, bit, 16) * signed_part(right, bit, 16));
  return sums;
}

inline constexpr bool kHasSmallDots = true;
inline Vec add_small_dots(Vec left, Vec right, Vec sums) {
  for (const int bit : {0, 16}) {
    auto pairs = Vector<int32_t>((Words(left) >> bit & 255) * signed_part(right, bit, 8) +
                                 (Words(left) >> (bit + 8) & 255) * signed_part(right, bit + 8, 8));
    for (int i = 0; i < kLanes; ++i) pairs[i] = std::clamp<int32_t>(pairs[i], INT16_MIN, INT16_MAX);
    sums = Vec(Words(sums) + Words(pairs));
  }
  return sums;
}

inline constexpr bool kMayHaveByteDots = true;
inline constexpr bool kMayHaveBfloatDots = true;
inline constexpr int kByteDotOffset = 128;

inline bool has_byte_dots() { return true; }
inline bool has_bfloat_dots() { return true; }

inline Vec add_byte_dots(Vec left, Vec right, Vec sums) {
  for (const int bit : {0, 8, 16, 24})
    sums = Vec(Words(sums) +
               ((Words(left) >> bit & 255) - kByteDotOffset) * signed_part(right, bit, 8));
  return sums;
}

inline constexpr bool kHasPairDots = true;
inline Vec add_pair_dots(Vec left, Vec right, Vec sums) {
  return add_pair_products(left, right, sums);
}

inline Vec add_bfloat_dots(Vec left, Vec right, Vec sums) {
  return sums + Vec(Words(left) << 16) * Vec(Words(right) << 16) +
         Vec(Words(left) >> 16 << 16) * Vec(Words(right) >> 16 << 16);
}

inline Vec widen_signed_bytes(const float* from) {
  Vec floats{};
  for (int i = 0; i < kLanes; ++i) floats[i] = reinterpret_cast<const int8_t*>(from)[i];
  return floats;
}

inline Vec octets_as_words(const uint8_t* from) {
  std::array<int32_t, kLanes> words{};
  std::copy_n(from, kLanes, words.begin());
  return __builtin_bit_cast(Vec, words);
}

inline Vec as_bfloat_pairs(Vec first, Vec second) {
  std::array<uint16_t, 2 * kLanes> halves{};
  for (int i = 0; i < 2 * kLanes; ++i) {
    const uint32_t bits = Words(i < kLanes ? first : second)[i % kLanes];
    const bool is_nan = (bits & 0x7FFF'FFFF) > 0x7F80'0000;
    halves[i] = is_nan ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  }
  return __builtin_bit_cast(Vec, halves);
}

inline void store_low_half(Vec x, float* to) { std::memcpy(to, &x, sizeof x / 2); }
