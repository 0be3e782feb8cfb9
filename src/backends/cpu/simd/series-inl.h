// Logarithms and sines for both float types. They are good to a few units in the last place for
// every input.

template <typename T>
struct Series : Exponentials<T> {
  using Base = Exponentials<T>;
  using Base::all, Base::fused, Base::size_of, Base::signed_as, Base::sum;
  using Base::kBias, Base::kFraction, Base::kWhole, Base::kWidth;
  using typename Base::Bits, typename Base::Fit, typename Base::Limits, typename Base::V;

  static constexpr T kLargestAngle = Fit::kLargestAngles[kFuses ? 0 : 1];

  /// `value`, but for the lanes where `measure` is not below `limit`, which the C library computes.
  template <typename... Operands>
  RL_VECTOR_INLINE static V patched(V value, V measure, T limit,
                                    T (*library)(std::conditional_t<true, T, Operands>...),
                                    Operands... operands) {
    // As a float, the upper half of a negative double is negative too.
    const V marks = measure < limit ? V{} : all(-2);
    if (!any_less(__builtin_bit_cast(Vec, marks), splat(0))) [[likely]] {
      return value;
    }
    return by_lane<Operands...>(value, marks, library, operands...);
  }

  template <typename... Operands>
  [[gnu::noinline, gnu::cold]] static V by_lane(
      V value, V marks, T (*library)(std::conditional_t<true, T, Operands>...),
      Operands... operands) {
    for (int i = 0; i < kWidth; ++i) {
      if (marks[i] != 0) value[i] = library(operands[i]...);
    }
    return value;
  }

  RL_VECTOR_INLINE static V sqrt(V x) {
    if constexpr (std::is_same_v<T, float>) {
      return __builtin_bit_cast(V, square_root(__builtin_bit_cast(Vec, x)));
    } else {
      T lanes[kWidth];
      Base::write(x, lanes);
#pragma GCC unroll 1
      for (T& lane : lanes) lane = __builtin_sqrt(lane);
      return Base::read(lanes);
    }
  }

  /// x = 2^exponent (1 + excess), with 1 + excess between the roots of 1/2 and 2.
  struct Normalized {
    V exponent;
    V excess;
  };
  RL_VECTOR_INLINE static Normalized normalized(V x) {
    const auto is_subnormal = x < Limits::min();
    const Bits least = Bits(all(T(0.70710678118654752)));
    const Bits bits = Bits(is_subnormal ? x * kWhole : x) + (Bits(all(1)) - least);
    return {V(bits >> kFraction | Bits(all(kWhole))) -
                (is_subnormal ? all(kWhole + kBias + kFraction) : all(kWhole + kBias)),
            V((bits & (Bits(all(Limits::min())) - 1)) + least) - 1};
  }

  /// ln(1 + f) + small, by ln(1 + f) = 2 artanh(f / (2 + f)).
  RL_VECTOR_INLINE static V log_near_one(V f, V small) {
    const V s = f / (f + 2);
    return f + fused(s, fused(s * s, sum(s * s, Fit::kArtanh), -f), small);
  }

  /// `value` where x is positive and finite.
  RL_VECTOR_INLINE static V with_log_limits(V value, V x) {
    const V special = x == 0 ? all(-Limits::infinity()) : all(Limits::quiet_NaN());
    return x > 0 ? (x < Limits::infinity() ? value : x) : special;
  }

  RL_VECTOR_INLINE static V log(V x) {
    const auto [e, f] = normalized(x);
    return with_log_limits(fused(e, all(Fit::kLn2[0]), log_near_one(f, e * Fit::kLn2[1])), x);
  }

  RL_VECTOR_INLINE static V log2(V x) {
    const auto [e, f] = normalized(x);
    return with_log_limits(fused(log_near_one(f, V{}), all(Base::kLog2OfE), e), x);
  }

  RL_VECTOR_INLINE static V log1p(V x) {
    const V rounded = x + 1;
    // What the sum lost, times the slope there. At the ends it is NaN, unequal to itself.
    const V lost = (x - (rounded - 1)) / rounded;
    const V value = log(rounded);
    return x == 0 ? x : lost == lost ? value + lost : value;  // NOLINT(misc-redundant-expression)
  }

  /// Of what is left of |x| after a whole number of quarter turns, for x up to kLargestAngle.
  struct Turned {
    Bits quadrant;
    V sine;
    V cosine;
  };
  RL_VECTOR_INLINE static Turned turned(V x) {
    V r = size_of(x);
    const V counted = fused(r, all(T(0.63661977236758134)), all(kWhole));
    const V quarter_turns = counted - kWhole;
    if constexpr (kFuses) {
#pragma GCC unroll 4
      for (const T part : Fit::kHalfPi) r = fused(quarter_turns, all(-part), r);
    } else {
#pragma GCC unroll 4
      for (const T part : Fit::kPi) r = fused(quarter_turns, all(-part / 2), r);
    }
    const V square = r * r;
    return {Bits(counted), fused(square * r, sum(square, Fit::kSine), r),
            fused(square, sum(square, Fit::kCosine), all(1))};
  }

  RL_VECTOR_INLINE static V if_odd(Bits count, V yes, V no) {
    const Bits is_odd = -(count & 1);
    return V((Bits(yes) & is_odd) | (Bits(no) & ~is_odd));
  }
  RL_VECTOR_INLINE static V negated_if_odd(Bits count, V x) {
    return V(Bits(x) ^ count << (8 * sizeof(T) - 1));
  }
  RL_VECTOR_INLINE static V times_sign_of(V value, V x) {
    return V(Bits(value) ^ Bits(signed_as(V{}, x)));
  }

  /// For angles up to kLargestAngle. Near its peaks it takes the cosine's series, which reaches 1
  /// exactly and never passes it.
  template <bool kCosine>
  RL_VECTOR_INLINE static V sine(V x) {
    const Turned parts = turned(x);
    const Bits quadrant = parts.quadrant + (kCosine ? 1 : 0);
    const V value = negated_if_odd(quadrant >> 1, if_odd(quadrant, parts.cosine, parts.sine));
    return kCosine ? value : times_sign_of(value, x);
  }

  template <bool kCosine>
  RL_VECTOR_INLINE static V any_sine(V x) {
    if constexpr (kCosine) return patched<V>(sine<true>(x), size_of(x), kLargestAngle, std::cos, x);
    return patched<V>(sine<false>(x), size_of(x), kLargestAngle, std::sin, x);
  }

  RL_VECTOR_INLINE static V tan(V x) {
    const auto [quadrant, sine, cosine] = turned(x);
    const V value = if_odd(quadrant, -cosine, sine) / if_odd(quadrant, sine, cosine);
    return patched<V>(times_sign_of(value, x), size_of(x), kLargestAngle, std::tan, x);
  }
};

using DoubleSeries = Series<double>;
