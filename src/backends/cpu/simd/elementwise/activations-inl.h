// The formulas of prims/expression/activations.h, each in as few steps as it can take.

template <typename T>
struct Activations : Exponentials<T> {
  using Base = Exponentials<T>;
  using Base::all, Base::fused, Base::sigmoid, Base::sum;
  using typename Base::Fit, typename Base::V;

  RL_VECTOR_INLINE static V silu(V x) { return x * sigmoid(x); }
  RL_VECTOR_INLINE static V silu_gradient(V x, V gradient) {
    const V gate = sigmoid(x);
    return gradient * gate + gradient * (1 - gate) * gate * x;
  }

  /// `erf`, with the scales taken into its coefficients.
  RL_VECTOR_INLINE static V gelu(V x) {
    constexpr auto kAbove = stretched(Fit::kErfAbove, 0.5, prims::kGeluScale / 2);
    constexpr auto kBelow = stretched(Fit::kErfBelow, 0.5, 1);
    const V square = Base::not_above(x * x, 2 * Fit::kErfReach * Fit::kErfReach);
    return x * Base::within(fused(x, sum(square, kAbove) / sum(square, kBelow), all(0.5)), 0, 1);
  }
  /// (1 + tanh(y)) / 2 is the sigmoid of 2 y.
  RL_VECTOR_INLINE static V tanh_gelu(V x) {
    constexpr double kSlope = 2 * prims::kTanhGeluScale;
    return x * sigmoid(x * fused(x * x, all(T(kSlope * prims::kTanhGeluCubic)), all(T(kSlope))));
  }

  RL_VECTOR_INLINE static V hardsigmoid(V x) { return Base::within(x + 3, 0, 6) * T(1.0 / 6); }
  RL_VECTOR_INLINE static V hardswish(V x) { return x * hardsigmoid(x); }
  RL_VECTOR_INLINE static V elu(V x) { return x > 0 ? x : Base::expm1(x); }
  RL_VECTOR_INLINE static V leaky_relu(V x, V slope) { return x > 0 ? x : x * slope; }

  /// ln(1 + t) = 2 artanh(t / (2 + t)), for t = e^-|x|. It is magnified on the way, so as to reach
  /// down through the subnormals.
  RL_VECTOR_INLINE static V softness(V x) {
    const auto t =
        Base::exp_ratio(Base::not_below(-Base::size_of(x), Fit::kLeastLog), Base::kBias + 63);
    const V magnified = t.above / fused(t.above, all(0x1p-64), t.below);
    const V s = magnified * T(0x1p-64);
    return magnified * sum(s * s, Fit::kWideArtanh) * T(0x1p-64);
  }
  RL_VECTOR_INLINE static V log_sigmoid(V x) { return Base::not_above(x, 0) - softness(x); }

  /// In float32 the formula gives `beyond` by itself.
  RL_VECTOR_INLINE static V past_threshold(V x, V beyond, V value) {
    return std::is_same_v<T, float> ? value : x > T(prims::kSoftplusThreshold) ? beyond : value;
  }
  RL_VECTOR_INLINE static V softplus(V x) {
    return past_threshold(x, x, Base::not_below(x, 0) + softness(x));
  }
  RL_VECTOR_INLINE static V softplus_gradient(V x, V gradient) {
    return past_threshold(x, gradient, gradient * sigmoid(x));
  }

  /// tanh(ln(1 + t)) = n / (n + 2), for n = t (t + 2).
  RL_VECTOR_INLINE static V mish(V x) {
    const V t = Base::exp(Base::not_above(x, Fit::kFaded));
    const V n = t * (t + 2);
    return x * (n / (n + 2));
  }
};

template <typename T, typename A = Activations<T>>
inline constexpr ActivationKernels kActivations = {
    .silu = map_together<T, A::silu>,
    .silu_gradient = map_together<T, A::silu_gradient>,
    .softplus = map_together<T, A::softplus>,
    .softplus_gradient = map_together<T, A::softplus_gradient>,
    .gelu = map_together<T, A::gelu>,
    .tanh_gelu = map_together<T, A::tanh_gelu>,
    .hardsigmoid = map_together<T, A::hardsigmoid>,
    .hardswish = map_together<T, A::hardswish>,
    .elu = map_together<T, A::elu>,
    .leaky_relu = map_together<T, A::leaky_relu>,
    .log_sigmoid = map_together<T, A::log_sigmoid>,
    .mish = map_together<T, A::mish>,
    .hypotenuse = map_lanes<T, Functions<T>::hypot>,
    .power_of_two = map_together<T, Functions<T>::exp2>,
};
