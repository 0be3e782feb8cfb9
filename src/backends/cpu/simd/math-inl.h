// Elementary functions, good to a few units in the last place for every input, NaN included.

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

/// e^x = 2^exponent * (1 + fraction)
struct Exponential {
  Vec exponent;
  Vec fraction;
};

RL_VECTOR_INLINE Exponential split_exponential(Vec x) {
  const Vec n = mul_add(x, splat(kLog2OfE), splat(kRounder)) - splat(kRounder);
  // ln 2 in two parts. The first is short enough for its product with n to be exact.
  const Vec r = mul_add(n, splat(-1.42860682e-6F), mul_add(n, splat(-0.693145751953125F), x));
  constexpr float kTaylor[] = {1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2};
  return {n, mul_add(r * r, polynomial(r, kTaylor), r)};
}

RL_VECTOR_INLINE Vec exponential(Vec x) {
  const Exponential parts = split_exponential(clamped(x, -104, 89));
  // Two factors reach the subnormals and infinity.
  const Vec half = mul_add(parts.exponent, splat(0.5F), splat(kRounder)) - splat(kRounder);
  const Vec scale = power_of_two(half);
  return mul_add(parts.fraction, scale, scale) * power_of_two(parts.exponent - half);
}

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

RL_VECTOR_INLINE Vec exponential_minus_one(Vec x) {
  const Exponential parts = split_exponential(clamped(x, -20, 89));
  // Halved, since 2^128 is no float.
  const Vec scale = power_of_two(parts.exponent - splat(1));
  const Vec half = mul_add(parts.fraction, scale, scale - splat(0.5F));
  return with_sign_of(half + half, x);
}

RL_VECTOR_INLINE Vec hyperbolic_tangent(Vec x) {
  const Vec size = at_most(magnitude(x), splat(10));
  const Exponential parts = split_exponential(size + size);
  const Vec scale = power_of_two(parts.exponent);
  const Vec grown = mul_add(parts.fraction, scale, scale - splat(1));
  return with_sign_of(grown / (grown + splat(2)), x);
}

/// e^x / 2, in fewer steps than `exponential`, for where a tiny value is as good as any other.
RL_VECTOR_INLINE Vec half_exponential(Vec x) {
  const Exponential parts = split_exponential(clamped(x, -80, 89));
  const Vec scale = power_of_two(parts.exponent - splat(1));
  return mul_add(parts.fraction, scale, scale);
}

RL_VECTOR_INLINE Vec one_over_one_plus_twice(Vec x) {
  return splat(1) / mul_add(x, splat(2), splat(1));
}

RL_VECTOR_INLINE Vec sigmoid(Vec x) {
  return one_over_one_plus_twice(half_exponential(negated(x)));
}

RL_VECTOR_INLINE Vec error_function(Vec x) {
  // A minimax fit of erf(x) / x in x^2, up to where erf rounds to 1.
  constexpr float kReach = 3.92F;
  constexpr float kAbove[] = {2.05008587e-6F, 2.84883427e-4F, 3.76564008e-3F,
                              5.27487956e-2F, 0.190406978F,   1.12837911F};
  constexpr float kBelow[] = {3.80917372e-5F, 1.16254145e-3F, 1.49692623e-2F,
                              0.11410933F,    0.502076507F,   1};
  const Vec size = magnitude(x);
  const Vec square = size * size;
  const Vec value = size * polynomial(square, kAbove) / polynomial(square, kBelow);
  return with_sign_of(if_less(splat(kReach), size, splat(1), at_most(value, splat(1))), x);
}
