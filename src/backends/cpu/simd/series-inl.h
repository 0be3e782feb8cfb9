// Elementary functions for both float types, from their series, on the compiler's own vectors. They
// are good to a few units in the last place for every input.

template <typename T>
struct Precision;

template <>
struct Precision<float> {
  static constexpr int kLogTerms = 4;
  static constexpr int kSineTerms = 5;
  /// Each part but the last is so short that its product with a count of quarter turns is exact.
  static constexpr float kPi[] = {3.140625F, 9.670257568359375e-4F, 6.2771141529083251953e-7F,
                                  1.2154201256553420762e-10F};
  static constexpr float kLargestAngle = 4096;
  static constexpr float kLn2[] = {0.693145751953125F, 1.42860682e-6F};
};

template <>
struct Precision<double> {
  static constexpr int kLogTerms = 10;
  static constexpr int kSineTerms = 8;
  static constexpr double kPi[] = {0x1.921fb5p+1, 0x1.110b46p-25, 0x1.1a6263p-53,
                                   0x1.8a2e03707344ap-80};
  static constexpr double kLargestAngle = 1 << 20;
  static constexpr double kLn2[] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
};

/// coefficient(0) + coefficient(1) x + ...
template <typename T, int kCount, typename Coefficient>
constexpr auto series_of(Coefficient coefficient) {
  std::array<T, kCount> table{};
  for (int i = 0; i < kCount; ++i) table[i] = static_cast<T>(coefficient(i));
  return table;
}

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

template <typename T>
struct Series : Precision<T>, Lanes<T> {
  using V = typename Lanes<T>::V;
  using Bits = typename Lanes<T>::Bits;
  using Lanes<T>::kWidth, Lanes<T>::all, Lanes<T>::fused, Lanes<T>::size_of, Lanes<T>::signed_as;
  using Limits = std::numeric_limits<T>;

  static constexpr int kFraction = Limits::digits - 1;
  static constexpr T kBias = Limits::max_exponent - 1;
  /// From here on, the last place is worth 1.
  static constexpr T kWhole = T(uint64_t{1} << kFraction);

  template <size_t kCount>
  RL_VECTOR_INLINE static V sum(V x, const std::array<T, kCount>& coefficients) {
    V total = all(coefficients[kCount - 1]);
#pragma GCC unroll 16
    for (size_t i = 2; i <= kCount; ++i) total = fused(total, x, all(coefficients[kCount - i]));
    return total;
  }

  /// x = 2^e (1 + f) with 1 + f near 1, and ln(1 + f) = 2 artanh(f / (2 + f)).
  RL_VECTOR_INLINE static V log(V x) {
    constexpr auto kArtanh =
        series_of<T, Series::kLogTerms>([](int i) { return 2.0 / (2 * i + 3); });
    const auto is_subnormal = x < Limits::min();
    const Bits least = Bits(all(T(0.70710678118654752)));
    const Bits bits = Bits(is_subnormal ? x * kWhole : x) + (Bits(all(1)) - least);
    const V e = V(bits >> kFraction | Bits(all(kWhole))) -
                (is_subnormal ? all(kWhole + kBias + kFraction) : all(kWhole + kBias));
    const V f = V((bits & (Bits(all(Limits::min())) - 1)) + least) - 1;
    const V s = f / (f + 2);
    const V rest = fused(s, s * s * sum(s * s, kArtanh) - f, e * Series::kLn2[1]);
    const V value = fused(e, all(Series::kLn2[0]), f + rest);
    const V special = x == 0 ? all(-Limits::infinity()) : all(Limits::quiet_NaN());
    return x > 0 ? (x < Limits::infinity() ? value : x) : special;
  }

  RL_VECTOR_INLINE static V log1p(V x) {
    const V rounded = x + 1;
    // What the sum lost, times the slope there. At the ends it is NaN, unequal to itself.
    const V lost = (x - (rounded - 1)) / rounded;
    const V value = log(rounded);
    return x == 0 ? x : lost == lost ? value + lost : value;  // NOLINT(misc-redundant-expression)
  }

  /// For angles up to kLargestAngle. Near its peaks it takes the cosine's series, which reaches 1
  /// exactly and never passes it.
  template <bool kCosine>
  RL_VECTOR_INLINE static V sine(V x) {
    constexpr auto kOdd = series_of<T, Series::kSineTerms>(
        [](int i) { return (i % 2 == 0 ? -1 : 1) / factorial(2 * i + 3); });
    constexpr auto kEven = series_of<T, Series::kSineTerms>(
        [](int i) { return (i % 2 == 0 ? -1 : 1) / factorial(2 * i + 2); });
    V r = size_of(x);
    const V counted = fused(r, all(T(0.63661977236758134)), all(kWhole));
    const V quarter_turns = counted - kWhole;
#pragma GCC unroll 4
    for (const T part : Series::kPi) r = fused(quarter_turns, all(-part / 2), r);
    const V square = r * r;
    const Bits quadrant = Bits(counted) + (kCosine ? 1 : 0);
    const Bits is_peak = -(quadrant & 1);
    const Bits value = (Bits(fused(square, sum(square, kEven), all(1))) & is_peak) |
                       (Bits(fused(square * r, sum(square, kOdd), r)) & ~is_peak);
    return V(value ^ (quadrant >> 1 << (8 * sizeof(T) - 1)) ^
             (kCosine ? Bits{} : Bits(signed_as(V{}, x))));
  }

  template <bool kCosine>
  RL_VECTOR_INLINE static V any_sine(V x) {
    V value = sine<kCosine>(x);
    const auto is_large = size_of(x) > Series::kLargestAngle;
    if (max_of_lanes(__builtin_bit_cast(Vec, is_large ? all(1) : all(0))) > 0) [[unlikely]] {
      for (int i = 0; i < kWidth; ++i) {
        if (is_large[i]) value[i] = kCosine ? std::cos(x[i]) : std::sin(x[i]);
      }
    }
    return value;
  }
};

/// What math-inl.h has for float32.
struct DoubleSeries : Series<double> {
  static constexpr double kRounder = 1.5 * kWhole;

  RL_VECTOR_INLINE static V within(V x, double least, double most) {
    return x < least ? all(least) : x > most ? all(most) : x;
  }
  RL_VECTOR_INLINE static V power_of_two(V n) {
    return V(Bits(n + (kRounder + kBias)) << kFraction);
  }

  /// e^x = 2^n (1 + the result)
  RL_VECTOR_INLINE static V exponential_fraction(V x, V& n) {
    constexpr auto kTaylor = series_of<double, 12>([](int i) { return 1 / factorial(i + 2); });
    n = fused(x, all(1.4426950408889634), all(kRounder)) - kRounder;
    const V r = fused(n, all(-kLn2[1]), fused(n, all(-kLn2[0]), x));
    return fused(r * r, sum(r, kTaylor), r);
  }

  RL_VECTOR_INLINE static V exp(V x) {
    V n;
    const V fraction = exponential_fraction(within(x, -746, 710), n);
    // Two factors reach the subnormals and infinity.
    const V half = n * 0.5 + kRounder - kRounder;
    return fused(fraction, power_of_two(half), power_of_two(half)) * power_of_two(n - half);
  }

  RL_VECTOR_INLINE static V tanh(V x) {
    V n;
    const V fraction = exponential_fraction(2 * within(size_of(x), 0, 20), n);
    const V grown = fused(fraction, power_of_two(n), power_of_two(n) - 1);
    return signed_as(grown / (grown + 2), x);
  }

  /// ln(1 + t) = 2 artanh(t / (2 + t)), or ln 2 and the same of half of 1 + t.
  RL_VECTOR_INLINE static V log1p_up_to_one(V t) {
    constexpr auto kArtanh = series_of<double, kLogTerms>([](int i) { return 2.0 / (2 * i + 3); });
    const auto is_halved = t > 0.41421356237309503;
    const V s = (is_halved ? t - 1 : t) / (t + (is_halved ? all(3) : all(2)));
    return fused(s, fused(s * s, sum(s * s, kArtanh), all(2)),
                 is_halved ? all(kLn2[0] + kLn2[1]) : V{});
  }

  RL_VECTOR_INLINE static V sigmoid(V x) { return 1 / (1 + exp(-x)); }
};

template <typename T, typename Series<T>::V (*kFunction)(typename Series<T>::V)>
void map_series(void* out, const void* a, const void*, const void*, int64_t count) {
  using S = Series<T>;
  const T* in = static_cast<const T*>(a);
  T* to = static_cast<T*>(out);
  for (; count >= S::kWidth; count -= S::kWidth, in += S::kWidth, to += S::kWidth) {
    S::write(kFunction(S::read(in)), to);
  }
  if (count == 0) return;
  T lanes[S::kWidth] = {};
  std::copy_n(in, count, lanes);
  map_series<T, kFunction>(lanes, lanes, nullptr, nullptr, S::kWidth);
  std::copy_n(lanes, count, to);
}
