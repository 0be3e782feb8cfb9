// The types that tensors store, and the conversions between them. Every kernel begins with this.
// No header is included, since a machine that runs a model need not have the toolkit's.

using Word = long long;
using Bits = unsigned long long;

struct Bool8 {
  unsigned char byte;
};
struct Float16 {
  unsigned short bits;
};
struct BFloat16 {
  unsigned short bits;
};
/// The parameters are those of tensor/float8.h.
template <unsigned kMantissa, unsigned kBias, unsigned kLargest, unsigned kOverflow, unsigned kNan>
struct Float8 {
  static constexpr unsigned kDropped = 23 - kMantissa;
  /// The float whose last bit is worth the least subnormal number.
  static constexpr unsigned kBase = (151 - kBias - kMantissa) << 23;

  static Float8 nearest(float value) {
    const unsigned magnitude = __float_as_uint(value) & 0x7FFFFFFF;
    const unsigned rebiased = magnitude - ((127 - kBias) << 23);
    unsigned code =
        (rebiased + (1U << (kDropped - 1)) - 1 + (rebiased >> kDropped & 1)) >> kDropped;
    if (magnitude < (128 - kBias) << 23)
      code = __float_as_uint(fabsf(value) + __uint_as_float(kBase)) - kBase;
    if (code > kLargest) code = value != value ? kNan : kOverflow;
    if (code != 0 || kNan != 0x80) code |= __float_as_uint(value) >> 24 & 0x80;
    return {static_cast<unsigned char>(code)};
  }
  float widened() const {
    if (bits == kNan) return __uint_as_float(0x7FC00000);
    const unsigned magnitude = bits & 0x7F;
    unsigned word = (magnitude << kDropped) + ((127 - kBias) << 23);
    if (magnitude >> kMantissa == 0)
      word = __float_as_uint(__uint_as_float(kBase + magnitude) - __uint_as_float(kBase));
    if (magnitude > kLargest) word = magnitude == kOverflow ? 0x7F800000 : 0x7FC00000;
    return __uint_as_float(word | unsigned(bits & 0x80) << 24);
  }

  unsigned char bits;
};
/// float8_e8m0fnu
struct Exponent8 {
  static Exponent8 nearest(float value) {
    const unsigned magnitude = __float_as_uint(value) & 0x7FFFFFFF;
    const unsigned code = magnitude == 1U << 22 ? 0 : (magnitude + (1U << 22)) >> 23;
    return {static_cast<unsigned char>(code > 0xFF ? 0xFF : code)};
  }
  float widened() const {
    return __uint_as_float(bits == 0xFF ? 0x7FC00000 : bits == 0 ? 1U << 22 : unsigned(bits) << 23);
  }

  unsigned char bits;
};
template <typename T>
struct Complex {
  using Part = T;
  T real;
  T imag;
};

template <typename A, typename B>
constexpr bool kSame = false;
template <typename T>
constexpr bool kSame<T, T> = true;
template <typename T>
constexpr bool kIsFloat = kSame<T, float> || kSame<T, double>;
template <typename T>
constexpr bool kIsComplex = kSame<T, Complex<float>> || kSame<T, Complex<double>>;
template <typename T>
constexpr bool kIsFloat8 = kSame<T, Exponent8>;
template <unsigned kMantissa, unsigned kBias, unsigned kLargest, unsigned kOverflow, unsigned kNan>
constexpr bool kIsFloat8<Float8<kMantissa, kBias, kLargest, kOverflow, kNan>> = true;

/// A stored element in its compute type.
template <typename T>
auto widen(T stored) {
  if constexpr (kSame<T, Bool8>) {
    return stored.byte != 0;
  } else if constexpr (kSame<T, BFloat16>) {
    return __uint_as_float(unsigned(stored.bits) << 16);
  } else if constexpr (kSame<T, Float16>) {
    // The product corrects the exponent's bias, and normalizes a subnormal number.
    const unsigned magnitude = unsigned(stored.bits & 0x7FFF) << 13;
    const unsigned word = magnitude >= 0x7C00U << 13
                              ? magnitude | 0x70000000
                              : __float_as_uint(__uint_as_float(magnitude) * 0x1p112F);
    return __uint_as_float(word | unsigned(stored.bits & 0x8000) << 16);
  } else if constexpr (kIsFloat8<T>) {
    return stored.widened();
  } else if constexpr (kIsFloat<T> || kIsComplex<T>) {
    return stored;
  } else {
    return Word(stored);
  }
}

template <typename T>
using Compute = decltype(widen(T()));

inline Float16 round_to_float16(float value) {
  const unsigned word = __float_as_uint(value);
  const unsigned magnitude = word & 0x7FFFFFFF;
  unsigned bits = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  if (magnitude < 0x38800000) bits = __float_as_uint(fabsf(value) + 0.5F) - 0x3F000000;
  if (magnitude >= 0x477FF000) bits = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
  return {static_cast<unsigned short>((word >> 16 & 0x8000) | bits)};
}

inline BFloat16 round_to_bfloat16(float value) {
  const unsigned word = __float_as_uint(value);
  const unsigned bits = value != value ? 0x7FC0 : (word + 0x7FFF + (word >> 16 & 1)) >> 16;
  return {static_cast<unsigned short>(bits)};
}

/// A value of a compute type as an element, with the same result as on the CPU.
template <typename To, typename From>
To narrow(From value) {
  if constexpr (kIsComplex<To> && kIsComplex<From>) {
    return {typename To::Part(value.real), typename To::Part(value.imag)};
  } else if constexpr (kIsComplex<To>) {
    return {typename To::Part(value), 0};
  } else if constexpr (kIsComplex<From> && kSame<To, Bool8>) {
    return {value.real != 0 || value.imag != 0};
  } else if constexpr (kIsComplex<From>) {
    return narrow<To>(value.real);
  } else if constexpr (kSame<To, Bool8>) {
    return {value != From(0)};
  } else if constexpr (kSame<To, Float16>) {
    return round_to_float16(float(value));
  } else if constexpr (kSame<To, BFloat16>) {
    return round_to_bfloat16(float(value));
  } else if constexpr (kIsFloat8<To>) {
    return To::nearest(float(value));
  } else if constexpr (kIsFloat<To> || !kIsFloat<From>) {
    return To(value);
  } else if constexpr (sizeof(To) == 8 || kSame<To, unsigned char>) {
    return To(value >= From(-0x1p63) && value < From(0x1p63) ? Word(value) : Word(1ULL << 63));
  } else {
    return To(value >= From(-0x1p31) && value < From(0x1p31) ? int(value) : int(1U << 31));
  }
}

/// A constant that the host has stored in the low bytes of `words`.
template <typename T>
T unpack(const Word* words) {
  if constexpr (kSame<T, float>) {
    return __uint_as_float(unsigned(words[0]));
  } else if constexpr (kSame<T, double>) {
    return __longlong_as_double(words[0]);
  } else if constexpr (kSame<T, Complex<float>>) {
    return {unpack<float>(words), __uint_as_float(unsigned(words[0] >> 32))};
  } else if constexpr (kSame<T, Complex<double>>) {
    return {unpack<double>(words), unpack<double>(words + 1)};
  } else {
    return T(words[0]);
  }
}

template <typename T>
T infinity() {
  return T(__uint_as_float(0x7F800000));
}
