// Scalar primitives and activations over runs of floats.

/// A loop of one instruction would spend as long on its own counting.
inline constexpr int kCheapUnrolling = 4;

/// The steps that are one instruction or two, on a vector or on one number of either float type.
template <prims::ScalarOp kOp, typename V>
RL_VECTOR_INLINE V arithmetic(V a, V b) {
  using enum prims::ScalarOp;
  if constexpr (kOp == kAdd) return a + b;
  if constexpr (kOp == kSub) return a - b;
  if constexpr (kOp == kMul) return a * b;
  if constexpr (kOp == kDiv) return a / b;
  // A NaN is unequal to itself.
  // NOLINTBEGIN(misc-redundant-expression)
  if constexpr (kOp == kMin) return b != b ? b : b < a ? b : a;
  if constexpr (kOp == kMax) return b != b ? b : a < b ? b : a;
  // NOLINTEND(misc-redundant-expression)
}

template <Vec (*kFunction)(Vec)>
void map_unary(void* out, const void* a, const void*, const void*, int64_t count) {
  for_each_stretch(count, [=](auto at) {
    at.write(kFunction(at.read(static_cast<const float*>(a))), static_cast<float*>(out));
  });
}

template <typename T, prims::ScalarOp kOp, NumberAt kNumber>
void map_arithmetic(void* out, const void* a, const void* b, const void*, int64_t count) {
  const auto number = Series<T>::all(
      kNumber == NumberAt::kNeither ? 0
                                    : *static_cast<const T*>(kNumber == NumberAt::kFirst ? a : b));
  for_each_stretch<kCheapUnrolling>(
      count * kFloatsIn<T>, [=](auto at) __attribute__((always_inline)) {
        const auto value =
            arithmetic<kOp>(kNumber == NumberAt::kFirst ? number : read_as<T>(at, a),
                            kNumber == NumberAt::kSecond ? number : read_as<T>(at, b));
        at.write(__builtin_bit_cast(Vec, value), static_cast<float*>(out));
      });
}

template <typename T, prims::ScalarOp kOp, NumberAt kNumber>
void map_by_rows(void* out, const void* rows, const void* numbers, int64_t step, int64_t count,
                 int64_t width) {
  for (int64_t row = 0; row < count; ++row) {
    const auto number = Series<T>::all(static_cast<const T*>(numbers)[row * step]);
    const T* const from = static_cast<const T*>(rows) + row * width;
    auto* const to = reinterpret_cast<float*>(static_cast<T*>(out) + row * width);
    for_each_stretch<kCheapUnrolling>(
        width * kFloatsIn<T>, [=](auto at) __attribute__((always_inline)) {
          const auto other = read_as<T>(at, from);
          const auto value = kNumber == NumberAt::kFirst ? arithmetic<kOp>(number, other)
                                                         : arithmetic<kOp>(other, number);
          at.write(__builtin_bit_cast(Vec, value), to);
        });
  }
}

template <typename T>
RowMapKernel row_map_of(prims::ScalarOp op, NumberAt number) {
  using enum prims::ScalarOp;
  using enum NumberAt;
  switch (op) {
    case kAdd: return map_by_rows<T, kAdd, kSecond>;
    case kMul: return map_by_rows<T, kMul, kSecond>;
    case kSub:
      return number == kFirst ? map_by_rows<T, kSub, kFirst> : map_by_rows<T, kSub, kSecond>;
    case kDiv: return number == kFirst ? nullptr : map_by_rows<T, kDiv, kSecond>;
    default: return nullptr;
  }
}

inline RowMapKernel row_map(prims::ScalarOp op, DType type, NumberAt number) {
  if (type == DType::kFloat32) return row_map_of<float>(op, number);
  return type == DType::kFloat64 ? row_map_of<double>(op, number) : nullptr;
}

// The same steps as in prims/expression/activations.h, in the same order.
RL_VECTOR_INLINE Vec gelu(Vec x) {
  return x * splat(0.5F) * (error_function(x * splat(prims::kGeluScale)) + splat(1));
}
RL_VECTOR_INLINE Vec tanh_gelu(Vec x) {
  const Vec inner = (x + x * x * x * splat(prims::kTanhGeluCubic)) * splat(prims::kTanhGeluScale);
  return x * splat(0.5F) * (hyperbolic_tangent(inner) + splat(1));
}
RL_VECTOR_INLINE Vec hardswish(Vec x) { return x * (clamped(x + splat(3), 0, 6) * splat(1.0 / 6)); }
RL_VECTOR_INLINE Vec elu(Vec x) { return if_less(splat(0), x, x, exponential_minus_one(x)); }

/// `kSecond(kFirst(a), a, b)`. As one loop it would be a chain too long for the processor to
/// overlap with the next.
template <Vec (*kFirst)(Vec), Vec (*kSecond)(Vec, Vec, Vec)>
void map_in_two_passes(void* out, const void* a, const void* b, const void*, int64_t count) {
  constexpr int64_t kRun = 512;
  float halfway[kRun];
  for (int64_t start = 0; start < count; start += kRun) {
    const float* const x = static_cast<const float*>(a) + start;
    const float* const y = static_cast<const float*>(b) + start;
    float* const to = static_cast<float*>(out) + start;
    const int64_t run = std::min(kRun, count - start);
    for_each_stretch(run, [&](auto at) {
      // The second pass then finds these in the cache.
      __builtin_prefetch(y + at.start);
      __builtin_prefetch(to + at.start, 1);
      store(kFirst(at.read(x)), halfway + at.start);
    });
    for_each_stretch(run, [&](auto at) {
      at.write(kSecond(load(halfway + at.start), at.read(x), at.read(y)), to);
    });
  }
}

/// For a function of the sigmoid of x, then x, then a gradient.
template <Vec (*kFunction)(Vec, Vec, Vec)>
struct Gated {
  RL_VECTOR_INLINE static Vec first(Vec x) { return half_exponential(negated(x)); }
  RL_VECTOR_INLINE static Vec second(Vec half, Vec x, Vec gradient) {
    return kFunction(one_over_one_plus_twice(half), x, gradient);
  }
  static constexpr MapKernel kKernel = map_in_two_passes<first, second>;
};

RL_VECTOR_INLINE Vec silu(Vec gate, Vec x, Vec) { return x * gate; }
RL_VECTOR_INLINE Vec silu_gradient(Vec gate, Vec x, Vec gradient) {
  return gradient * gate + gradient * (splat(1) - gate) * gate * x;
}
/// Past the threshold, the sigmoid is exactly 1.
RL_VECTOR_INLINE Vec softplus_gradient(Vec gate, Vec, Vec gradient) { return gradient * gate; }

/// e^-|x|, down to the subnormals.
RL_VECTOR_INLINE Vec decay(Vec x) {
  const Exponential parts = split_exponential(negated(at_most(magnitude(x), splat(104))));
  const Vec scale = power_of_two(parts.exponent + splat(64));
  return mul_add(parts.fraction, scale, scale) * splat(0x1p-64F);
}

/// max(x, 0) + ln(1 + t), for t = e^-|x|. The logarithm is 2 artanh(t / (2 + t)).
RL_VECTOR_INLINE Vec softplus(Vec t, Vec x, Vec) {
  // A fit of 2 artanh(s) / s in s^2, up to s = 1/3.
  constexpr float kFit[] = {0.280293336F, 0.279978556F, 0.400218085F, 0.666664102F, 2};
  const Vec s = t / (t + splat(2));
  return mul_add(s, polynomial(s * s, kFit), at_least(x, splat(0)));
}

/// `second(first(a), a, b)` for doubles, in two passes as well.
template <Doubles (*kFirst)(Doubles), Doubles (*kSecond)(Doubles, Doubles, Doubles)>
struct OnDoubles {
  RL_VECTOR_INLINE static Doubles doubles(Vec x) { return __builtin_bit_cast(Doubles, x); }
  RL_VECTOR_INLINE static Vec first(Vec x) { return __builtin_bit_cast(Vec, kFirst(doubles(x))); }
  RL_VECTOR_INLINE static Vec second(Vec half, Vec a, Vec b) {
    return __builtin_bit_cast(Vec, kSecond(doubles(half), doubles(a), doubles(b)));
  }
  static void map(void* out, const void* a, const void* b, const void* c, int64_t count) {
    map_in_two_passes<first, second>(out, a, b, c, count * kFloatsIn<double>);
  }
};

RL_VECTOR_INLINE Doubles double_decay(Doubles x) {
  return DoubleSeries::exp(-DoubleSeries::size_of(x));
}

RL_VECTOR_INLINE Doubles double_softplus(Doubles t, Doubles x, Doubles) {
  return x > prims::kSoftplusThreshold ? x
                                       : DoubleSeries::log1p_up_to_one(t) + (x < 0 ? Doubles{} : x);
}

RL_VECTOR_INLINE Doubles double_softplus_gradient(Doubles t, Doubles x, Doubles gradient) {
  const Doubles gate = (x < 0 ? t : DoubleSeries::all(1)) / (t + 1);
  return x > prims::kSoftplusThreshold ? gradient : gradient * gate;
}

// The compiler vectorizes these as well as we could. Bools are bytes.
template <typename T, typename Comparison, NumberAt kNumber>
void map_comparison(void* out, const void* a, const void* b, const void*, int64_t count) {
  const T* const left = static_cast<const T*>(a);
  const T* const right = static_cast<const T*>(b);
  const T number = kNumber == NumberAt::kFirst ? *left : *right;
  for (int64_t i = 0; i < count; ++i) {
    static_cast<uint8_t*>(out)[i] = Comparison()(kNumber == NumberAt::kFirst ? number : left[i],
                                                 kNumber == NumberAt::kSecond ? number : right[i]);
  }
}

template <typename Function>
void map_doubles(void* out, const void* a, const void*, const void*, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    static_cast<double*>(out)[i] = Function()(static_cast<const double*>(a)[i]);
}

template <typename T>
void map_select(void* out, const void* a, const void* b, const void* c, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const T if_true = static_cast<const T*>(b)[i];
    const T if_false = static_cast<const T*>(c)[i];
    static_cast<T*>(out)[i] = static_cast<const uint8_t*>(a)[i] != 0 ? if_true : if_false;
  }
}

template <typename T, NumberAt kNumber>
MapKernel binary_map(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kAdd: return map_arithmetic<T, kAdd, kNumber>;
    case kSub: return map_arithmetic<T, kSub, kNumber>;
    case kMul: return map_arithmetic<T, kMul, kNumber>;
    case kDiv: return map_arithmetic<T, kDiv, kNumber>;
    case kMin: return map_arithmetic<T, kMin, kNumber>;
    case kMax: return map_arithmetic<T, kMax, kNumber>;
    case kEq: return map_comparison<T, std::equal_to<>, kNumber>;
    case kNe: return map_comparison<T, std::not_equal_to<>, kNumber>;
    case kLt: return map_comparison<T, std::less<>, kNumber>;
    case kLe: return map_comparison<T, std::less_equal<>, kNumber>;
    default: return nullptr;
  }
}

template <typename T>
MapKernel map_for_both_types(prims::ScalarOp op, NumberAt number) {
  using enum prims::ScalarOp;
  if (number == NumberAt::kFirst) return binary_map<T, NumberAt::kFirst>(op);
  if (number == NumberAt::kSecond) return binary_map<T, NumberAt::kSecond>(op);
  switch (op) {
    case kLog: return map_series<T, Series<T>::log>;
    case kLog1p: return map_series<T, Series<T>::log1p>;
    case kSin: return map_series<T, Series<T>::template any_sine<false>>;
    case kCos: return map_series<T, Series<T>::template any_sine<true>>;
    case kSelect: return map_select<T>;
    default: return binary_map<T, NumberAt::kNeither>(op);
  }
}

struct DoubleRoot {
  RL_VECTOR_INLINE double operator()(double x) const { return __builtin_sqrt(x); }
};

inline MapKernel double_map(prims::ScalarOp op, NumberAt number) {
  using enum prims::ScalarOp;
  switch (op) {
    case kSqrt: return map_doubles<DoubleRoot>;
    case kNeg: return map_doubles<std::negate<>>;
    case kAbs: return map_series<double, DoubleSeries::size_of>;
    case kExp: return map_series<double, DoubleSeries::exp>;
    case kTanh: return map_series<double, DoubleSeries::tanh>;
    case kSigmoid: return map_series<double, DoubleSeries::sigmoid>;
    default: return map_for_both_types<double>(op, number);
  }
}

inline MapKernel float_map(prims::ScalarOp op, NumberAt number) {
  using enum prims::ScalarOp;
  switch (op) {
    case kSqrt: return map_unary<square_root>;
    case kExp: return map_unary<exponential>;
    case kExpm1: return map_unary<exponential_minus_one>;
    case kTanh: return map_unary<hyperbolic_tangent>;
    case kErf: return map_unary<error_function>;
    case kSigmoid: return map_unary<sigmoid>;
    case kNeg: return map_unary<negated>;
    case kAbs: return map_unary<magnitude>;
    default: return map_for_both_types<float>(op, number);
  }
}
