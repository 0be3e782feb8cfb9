// The rarer functions of the C library, for both float types.

template <typename T>
struct Functions : Series<T> {
  using Base = Series<T>;
  using Base::all, Base::fused, Base::size_of, Base::signed_as, Base::sum;
  using Base::exp, Base::expm1, Base::log1p, Base::sqrt, Base::kRounder, Base::kWhole;
  using typename Base::Bits, typename Base::Fit, typename Base::Limits, typename Base::V;

  static constexpr T kInfinity = Limits::infinity();
  static constexpr T kNan = Limits::quiet_NaN();

  RL_VECTOR_INLINE static V negative(V x) { return -x; }
  RL_VECTOR_INLINE static V copysign(V x, V sign) { return signed_as(size_of(x), sign); }

  RL_VECTOR_INLINE static V round(V x) {
    const V size = size_of(x);
    return signed_as(size < kWhole ? size + kWhole - kWhole : size, x);
  }
  RL_VECTOR_INLINE static V floor(V x) { return x < round(x) ? round(x) - 1 : round(x); }
  RL_VECTOR_INLINE static V ceil(V x) { return -floor(-x); }
  RL_VECTOR_INLINE static V trunc(V x) { return signed_as(floor(size_of(x)), x); }

  RL_VECTOR_INLINE static V atan2(V y, V x) {
    const auto is_steep = size_of(y) > size_of(x);
    const V shorter = size_of(is_steep ? x : y);
    const V longer = size_of(is_steep ? y : x);
    const V t = shorter == longer ? (longer == 0 ? V{} : all(1)) : shorter / longer;
    const V flat = fused(t * t * t, sum(t * t, Fit::kAtan), t);
    const V acute = is_steep ? Fit::kHalfPi[0] - (flat - Fit::kHalfPi[1]) : flat;
    const V obtuse = 2 * Fit::kHalfPi[0] - (acute - 2 * Fit::kHalfPi[1]);
    return copysign(signed_as(all(1), x) < 0 ? obtuse : acute, y);
  }
  RL_VECTOR_INLINE static V other_leg(V x) {
    return sqrt(kFuses ? fused(-x, x, all(1)) : (1 - x) * (1 + x));
  }
  RL_VECTOR_INLINE static V atan(V x) { return atan2(x, all(1)); }
  RL_VECTOR_INLINE static V asin(V x) { return atan2(x, other_leg(x)); }
  RL_VECTOR_INLINE static V acos(V x) { return atan2(other_leg(x), x); }

  RL_VECTOR_INLINE static V exp2(V x) {
    const V bounded =
        Base::within(x, Fit::kLeastLog * Base::kLog2OfE, Fit::kMostLog * Base::kLog2OfE);
    const V counted = bounded + (kRounder + 2 * Base::kBias);
    const V n = counted - (kRounder + 2 * Base::kBias);
    return Base::exp_of({Bits(counted), n, (bounded - n) * Base::kLogOfTwo});
  }

  RL_VECTOR_INLINE static V sinh(V x) {
    const V grown = expm1(size_of(x));
    const V value = copysign((grown + grown / (grown + 1)) * T(0.5), x);
    return Base::template patched<V>(value, grown, kInfinity, std::sinh, x);
  }
  RL_VECTOR_INLINE static V cosh(V x) {
    const V power = exp(size_of(x));
    return Base::template patched<V>((power + 1 / power) * T(0.5), power, kInfinity, std::cosh, x);
  }

  RL_VECTOR_INLINE static V asinh(V x) {
    const V value = log1p(size_of(x) + x * x / (1 + sqrt(fused(x, x, all(1)))));
    return Base::template patched<V>(copysign(value, x), x * x, kInfinity, std::asinh, x);
  }
  RL_VECTOR_INLINE static V acosh(V x) {
    const V excess = x - 1;
    const V value = x < 1 ? all(kNan) : log1p(excess + sqrt(excess * (x + 1)));
    return Base::template patched<V>(value, x * x, kInfinity, std::acosh, x);
  }
  RL_VECTOR_INLINE static V atanh(V x) {
    const V size = size_of(x);
    return copysign(log1p((size + size) / (1 - size)) * T(0.5) + (size > 1 ? all(kNan) : V{}), x);
  }

  RL_VECTOR_INLINE static V hypot(V a, V b) {
    const V square = fused(a, a, b * b);
    const V if_tiny = size_of(a) + size_of(b) == 0 ? V{} : all(kInfinity);
    const V measure = square < Limits::min() * kWhole ? if_tiny : square;
    return Base::template patched<V, V>(sqrt(square), measure, kInfinity, std::hypot, a, b);
  }

  // The rest need exact products, and without them are the C library's.

  /// The sum of two numbers, of which the second is what the first has lost.
  struct Precise {
    V high;
    V low;
  };
  RL_VECTOR_INLINE static Precise exact_sum(V larger, V smaller) {
    const V high = larger + smaller;
    return {high, larger - high + smaller};
  }
  RL_VECTOR_INLINE static Precise product(const Precise& a, V b) {
    const V high = a.high * b;
    return {high, fused(a.low, b, fused(a.high, b, -high))};
  }
  RL_VECTOR_INLINE static Precise product(const Precise& a, const Precise& b) {
    const Precise most = product(a, b.high);
    return {most.high, fused(a.high, b.low, most.low)};
  }

  /// For a positive and finite x. A power magnifies its error up to a thousandfold.
  RL_VECTOR_INLINE static Precise precise_log(V x) {
    const auto [e, f] = Base::normalized(x);
    const Precise divisor = exact_sum(all(2), f);
    const V inverse = 1 / divisor.high;
    const V rough = f * inverse;
    const Precise s{rough, fused(-rough, divisor.low, fused(-rough, divisor.high, f)) * inverse};
    const Precise square = product(s, s);
    const Precise cube = product(square, s);
    const Precise second = product(cube, {all(Fit::kTwoThirds[0]), all(Fit::kTwoThirds[1])});
    const Precise two_terms = exact_sum(e * Fit::kLn2[0], s.high + s.high);
    const Precise three_terms = exact_sum(two_terms.high, second.high);
    const V lost = two_terms.low + three_terms.low + fused(s.low, all(2), second.low);
    return exact_sum(three_terms.high,
                     fused(cube.high * square.high, sum(square.high, Fit::kArtanhRest),
                           fused(e, all(Fit::kLn2[1]), lost)));
  }

  /// It is rounded once from well within half a unit, so a power that is a float comes out exactly.
  RL_VECTOR_INLINE static V precise_exp(const Precise& x) {
    const V bounded = Base::within(x.high, Fit::kLeastLog, Fit::kMostLog);
    const auto parts = Base::reduced(bounded, 2 * Base::kBias);
    const V most = fused(parts.n, all(-Fit::kLn2[0]), bounded);
    const V little = fused(parts.n, all(-Fit::kLn2[1]), bounded == x.high ? x.low : V{});
    const V r = most + little;
    const Precise line = exact_sum(all(1), most);
    return parts.times_power(line.high + fused(r * r, sum(r, Fit::kExp), line.low + little));
  }

  RL_VECTOR_INLINE static V log10(V x) {
    if constexpr (!kFuses) return Base::template by_lane<V>(x, all(1), std::log10, x);
    const Precise value = product(precise_log(x), {all(Fit::kLog10OfE[0]), all(Fit::kLog10OfE[1])});
    return Base::with_log_limits(value.high + value.low, x);
  }

  RL_VECTOR_INLINE static V pow(V x, V y) {
    if constexpr (!kFuses) return Base::template by_lane<V, V>(x, all(1), std::pow, x, y);
    const V of_zero = y > 0 ? V{} : y < 0 ? all(kInfinity) : all(1);
    const V size = x == 0 ? of_zero : precise_exp(product(precise_log(size_of(x)), y));
    const V counted = y + kRounder;
    const V if_whole = Base::negated_if_odd(Bits(counted) & Bits(x) >> (8 * sizeof(T) - 1), size);
    const V value = counted - kRounder == y ? if_whole : x < 0 ? all(kNan) : size;
    // The measure is NaN unless x is finite.
    return Base::template patched<V, V>(value, fused(x, V{}, size_of(y)), kWhole / 2, std::pow, x,
                                        y);
  }

  RL_VECTOR_INLINE static V fmod(V a, V b) {
    if constexpr (!kFuses) return Base::template by_lane<V, V>(a, all(1), std::fmod, a, b);
    const V quotient = size_of(a) / size_of(b);
    // With the nearest whole quotient this is exact, and at most one divisor too low.
    const V rest = fused(kWhole - (quotient + kWhole), size_of(b), size_of(a));
    const V value = copysign(rest < 0 ? rest + size_of(b) : rest, a);
    return Base::template patched<V, V>(value, fused(b, V{}, quotient), kWhole / 2, std::fmod, a,
                                        b);
  }

  RL_VECTOR_INLINE static V erfc(V x) {
    if constexpr (!kFuses) return Base::template by_lane<V>(x, all(1), std::erfc, x);
    const V size = Base::not_above(size_of(x), Fit::kErfcReach);
    const V square = size * size;
    const V ratio = sum(size, Fit::kErfcAbove) / sum(size, Fit::kErfcBelow);
    const V tail = fused(fused(-size, size, square), ratio, ratio) * exp(-square);
    return x < 0 ? 2 - tail : tail;
  }
};
