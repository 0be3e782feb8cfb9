// Elementary functions, good to a few units in the last place for every input, NaN included.

#include "backends/cpu/simd/fits-inl.h"

/// Coefficients from the highest power down.
template <size_t kCount>
RL_VECTOR_INLINE Vec polynomial(Vec x, const float (&coefficients)[kCount]) {
  Vec sum = splat(coefficients[0]);
#pragma GCC unroll 8
  for (size_t i = 1; i < kCount; ++i) sum = mul_add(sum, x, splat(coefficients[i]));
  return sum;
}

RL_VECTOR_INLINE Vec clamped(Vec x, float lowest, float highest) {
  return at_most(at_least(x, splat(lowest)), splat(highest));
}

// NaN if either is.
RL_VECTOR_INLINE Vec maximum(Vec a, Vec b) { return if_nan(b, b, at_least(a, b)); }
RL_VECTOR_INLINE Vec minimum(Vec a, Vec b) { return if_nan(b, b, at_most(a, b)); }

/// Adding this to a small number rounds it to an integer, which lands in the sum's low bits.
inline constexpr float kRounder = 0x1.8p23F;

/// 2^n, for n from -126 to 127 after rounding.
RL_VECTOR_INLINE Vec power_of_two(Vec n) { return low_byte_as_exponent(n + splat(kRounder + 127)); }

inline constexpr float kLog2OfE = 1.44269504F;

/// 2^(x - halvings) for x <= 0 and a whole number of halvings. Below about 2^-126 it is zero, which
/// spares the sums that follow a slow path.
RL_VECTOR_INLINE Vec decaying_power(Vec x, float halvings = 0) {
  // A minimax fit between -1/2 and 1/2, good to one part in ten million.
  constexpr float kFit[] = {0.00132647272F, 0.00967151281F, 0.0555073374F,
                            0.240222421F,   0.693146978F,   1};
  const Vec bounded = at_least(x, splat(halvings - 127));
  const Vec bias = splat(kRounder + 127 - halvings);
  const Vec rounded = bounded + bias;
  const Vec power = polynomial(bounded - (rounded - bias), kFit);
  return power * low_byte_as_exponent(rounded);
}

/// The exponential and its kin, for both float types.
template <typename T>
struct Exponentials : Fits<T>, Lanes<T> {
  using V = typename Lanes<T>::V;
  using Bits = typename Lanes<T>::Bits;
  using Lanes<T>::all, Lanes<T>::fused, Lanes<T>::size_of, Lanes<T>::signed_as;
  using Fit = Fits<T>;
  using Limits = std::numeric_limits<T>;

  static constexpr int kFraction = Limits::digits - 1;
  static constexpr T kBias = Limits::max_exponent - 1;
  /// From here on, the last place is worth 1.
  static constexpr T kWhole = T(uint64_t{1} << kFraction);
  static constexpr T kRounder = T(1.5) * kWhole;
  static constexpr T kLog2OfE = T(1.4426950408889634);
  static constexpr T kLogOfTwo = T(0.6931471805599453);

  template <size_t kCount>
  RL_VECTOR_INLINE static V sum(V x, const std::array<T, kCount>& coefficients) {
    V total = all(coefficients[kCount - 1]);
#pragma GCC unroll 32
    for (size_t i = 2; i <= kCount; ++i) total = fused(total, x, all(coefficients[kCount - i]));
    return total;
  }

  // These keep a NaN.
  RL_VECTOR_INLINE static V not_above(V x, T most) {
    if constexpr (std::is_same_v<T, double>) {
      return all(most) < x ? all(most) : x;
    } else {
      return __builtin_bit_cast(V, at_most(__builtin_bit_cast(Vec, x), splat(most)));
    }
  }
  RL_VECTOR_INLINE static V not_below(V x, T least) {
    if constexpr (std::is_same_v<T, double>) {
      return x < all(least) ? all(least) : x;
    } else {
      return __builtin_bit_cast(V, at_least(__builtin_bit_cast(Vec, x), splat(least)));
    }
  }
  RL_VECTOR_INLINE static V within(V x, T least, T most) {
    return not_above(not_below(x, least), most);
  }

  /// x = n ln(2) + rest, where `field` has n + bias in its low bits.
  struct Reduced {
    RL_VECTOR_INLINE V power() const { return V(field << kFraction); }
    /// For twice kBias. Two factors reach the subnormals and infinity.
    RL_VECTOR_INLINE V times_power(V x) const {
      const Bits half = field >> 1;
      return x * V(half << kFraction) * V((field - half) << kFraction);
    }

    Bits field;
    V n;
    V rest;
  };
  RL_VECTOR_INLINE static Reduced reduced(V x, T bias) {
    const V counted = fused(x, all(kLog2OfE), all(kRounder + bias));
    const V n = counted - (kRounder + bias);
    return {Bits(counted), n, fused(n, all(-Fit::kLn2[1]), fused(n, all(-Fit::kLn2[0]), x))};
  }

  RL_VECTOR_INLINE static V exp_of(const Reduced& parts) {
    const V r = parts.rest;
    return parts.times_power(fused(fused(sum(r, Fit::kExp), r, all(1)), r, all(1)));
  }

  RL_VECTOR_INLINE static V exp(V x) {
    return exp_of(reduced(within(x, Fit::kLeastLog, Fit::kMostLog), 2 * kBias));
  }

  RL_VECTOR_INLINE static V expm1(V x) {
    // Halved, since the largest power is no float.
    const Reduced parts = reduced(within(x, -Fit::kFaded, Fit::kMostLog), kBias - 1);
    const V r = parts.rest;
    const V half = fused(fused(r * r, sum(r, Fit::kExp), r), parts.power(), parts.power() - T(0.5));
    return signed_as(size_of(half + half), x);
  }

  /// e^x times 2^(bias - kBias), for what divides anyway: e^r = (c + r) / (c - r), where
  /// c = r coth(r / 2) has few terms.
  struct Ratio {
    V above;
    V below;
  };
  RL_VECTOR_INLINE static Ratio exp_ratio(V x, T bias) {
    const Reduced parts = reduced(x, bias);
    const V c = sum(parts.rest * parts.rest, Fit::kCoth);
    return {parts.power() * (c + parts.rest), c - parts.rest};
  }

  /// Zero from just past where e^-x overflows. It is magnified on the way, so as to reach that far.
  RL_VECTOR_INLINE static V sigmoid(V x) {
    const Ratio ratio = exp_ratio(within(x, -(kBias + 2) * kLogOfTwo, Fit::kFaded), kBias + 2);
    return ratio.above / fused(ratio.below, all(4), ratio.above);
  }

  /// The same ratio for e^2|x|, arranged so that nothing cancels and the result stays within 1.
  RL_VECTOR_INLINE static V tanh(V x) {
    constexpr auto kCoth = stretched(Fit::kCoth, 4, 0.5);
    const V size = not_above(size_of(x), Fit::kFaded / 2);
    const V counted = fused(size, all(2 * kLog2OfE), all(kRounder + kBias - 1));
    const V r = fused(counted - (kRounder + kBias - 1), all(-kLogOfTwo / 2), size);
    const V growth = V(Bits(counted) << kFraction) - T(0.5);
    const V c = sum(r * r, kCoth);
    return signed_as(fused(growth, c + r, r) / fused(growth, c + r, c), x);
  }

  /// Past the reach of the fit it would grow as x does, and so is clamped to exactly 1.
  RL_VECTOR_INLINE static V erf(V x) {
    const V square = not_above(x * x, Fit::kErfReach * Fit::kErfReach);
    return within(x * (sum(square, Fit::kErfAbove) / sum(square, Fit::kErfBelow)), -1, 1);
  }
};

template <Vector<float> (*kFunction)(Vector<float>)>
RL_VECTOR_INLINE Vec of_floats(Vec x) {
  return __builtin_bit_cast(Vec, kFunction(__builtin_bit_cast(Vector<float>, x)));
}

RL_VECTOR_INLINE Vec exponential(Vec x) { return of_floats<Exponentials<float>::exp>(x); }
RL_VECTOR_INLINE Vec hyperbolic_tangent(Vec x) { return of_floats<Exponentials<float>::tanh>(x); }
RL_VECTOR_INLINE Vec sigmoid(Vec x) { return of_floats<Exponentials<float>::sigmoid>(x); }
