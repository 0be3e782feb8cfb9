// Scalar primitives and activations over runs of floats.

/// A loop of one instruction would spend as long on its own counting.
inline constexpr int kCheapUnrolling = 4;

RL_VECTOR_INLINE Vec sum_of(Vec a, Vec b) { return a + b; }
RL_VECTOR_INLINE Vec difference_of(Vec a, Vec b) { return a - b; }
RL_VECTOR_INLINE Vec product_of(Vec a, Vec b) { return a * b; }
RL_VECTOR_INLINE Vec quotient_of(Vec a, Vec b) { return a / b; }

template <Vec (*kFunction)(Vec)>
void map_unary(void* out, const void* a, const void*, const void*, int64_t count) {
  for_each_stretch(count, [=](auto at) {
    at.write(kFunction(at.read(static_cast<const float*>(a))), static_cast<float*>(out));
  });
}

template <Vec (*kFunction)(Vec, Vec)>
void map_binary(void* out, const void* a, const void* b, const void*, int64_t count) {
  for_each_stretch<kCheapUnrolling>(count, [=](auto at) {
    at.write(
        kFunction(at.read(static_cast<const float*>(a)), at.read(static_cast<const float*>(b))),
        static_cast<float*>(out));
  });
}

template <Vec (*kFunction)(Vec, Vec)>
void map_with_number(void* out, const void* a, const void* b, const void*, int64_t count) {
  const Vec number = splat(*static_cast<const float*>(b));
  for_each_stretch<kCheapUnrolling>(count, [=](auto at) {
    at.write(kFunction(at.read(static_cast<const float*>(a)), number), static_cast<float*>(out));
  });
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

// The compiler vectorizes these as well as we could. Bools are bytes.
template <typename T, typename Out, typename Function>
void map_pairs(void* out, const void* a, const void* b, const void*, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<Out*>(out)[i] =
        Function()(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]);
  }
}

template <typename T>
void map_select(void* out, const void* a, const void* b, const void* c, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const T if_true = static_cast<const T*>(b)[i];
    const T if_false = static_cast<const T*>(c)[i];
    static_cast<T*>(out)[i] = static_cast<const uint8_t*>(a)[i] != 0 ? if_true : if_false;
  }
}

template <typename T>
MapKernel map_kernel_for_both_types(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kLog: return map_series<T, Series<T>::log>;
    case kLog1p: return map_series<T, Series<T>::log1p>;
    case kSin: return map_series<T, Series<T>::template any_sine<false>>;
    case kCos: return map_series<T, Series<T>::template any_sine<true>>;
    case kEq: return map_pairs<T, uint8_t, std::equal_to<>>;
    case kNe: return map_pairs<T, uint8_t, std::not_equal_to<>>;
    case kLt: return map_pairs<T, uint8_t, std::less<>>;
    case kLe: return map_pairs<T, uint8_t, std::less_equal<>>;
    case kSelect: return map_select<T>;
    default: return nullptr;
  }
}

inline MapKernel map_kernel_for_doubles(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kExp: return map_series<double, DoubleSeries::exp>;
    case kTanh: return map_series<double, DoubleSeries::tanh>;
    case kSigmoid: return map_series<double, DoubleSeries::sigmoid>;
    case kAdd: return map_pairs<double, double, std::plus<>>;
    case kSub: return map_pairs<double, double, std::minus<>>;
    case kMul: return map_pairs<double, double, std::multiplies<>>;
    case kDiv: return map_pairs<double, double, std::divides<>>;
    default: return map_kernel_for_both_types<double>(op);
  }
}

inline MapKernel map_kernel(prims::ScalarOp op) {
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
    case kAdd: return map_binary<sum_of>;
    case kSub: return map_binary<difference_of>;
    case kMul: return map_binary<product_of>;
    case kDiv: return map_binary<quotient_of>;
    case kMin: return map_binary<minimum>;
    case kMax: return map_binary<maximum>;
    default: return map_kernel_for_both_types<float>(op);
  }
}

inline MapKernel map_kernel_with_number(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kAdd: return map_with_number<sum_of>;
    case kSub: return map_with_number<difference_of>;
    case kMul: return map_with_number<product_of>;
    case kDiv: return map_with_number<quotient_of>;
    case kMin: return map_with_number<at_most>;
    case kMax: return map_with_number<at_least>;
    default: return nullptr;
  }
}
