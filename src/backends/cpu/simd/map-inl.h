// Scalar primitives over runs of float32.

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

// Bools are bytes. The compiler widens and narrows them as well as we could.
template <typename Compare>
void map_comparison(void* out, const void* a, const void* b, const void*, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<uint8_t*>(out)[i] =
        Compare()(static_cast<const float*>(a)[i], static_cast<const float*>(b)[i]);
  }
}

inline void map_select(void* out, const void* a, const void* b, const void* c, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const float if_true = static_cast<const float*>(b)[i];
    const float if_false = static_cast<const float*>(c)[i];
    static_cast<float*>(out)[i] = static_cast<const uint8_t*>(a)[i] != 0 ? if_true : if_false;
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
    case kEq: return map_comparison<std::equal_to<>>;
    case kNe: return map_comparison<std::not_equal_to<>>;
    case kLt: return map_comparison<std::less<>>;
    case kLe: return map_comparison<std::less_equal<>>;
    case kSelect: return map_select;
    default: return nullptr;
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
