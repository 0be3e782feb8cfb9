// Arithmetic on complex numbers, as runs of their parts.

template <typename T>
struct ComplexMaps {
  using V = Vector<T>;
  using L = Lanes<T>;

  /// Lane i gets lane (i & kKept) ^ kFlipped.
  template <size_t kKept, size_t kFlipped, size_t... kLane>
  RL_VECTOR_INLINE static V rearranged(V z, std::index_sequence<kLane...>) {
    return __builtin_shufflevector(z, z, ((kLane & kKept) ^ kFlipped)...);
  }
  template <size_t... kLane>
  RL_VECTOR_INLINE static V conjugated(V z, std::index_sequence<kLane...>) {
    return V(typename L::Bits(z) ^ typename L::Bits(V{(kLane % 2 == 0 ? T(0) : -T(0))...}));
  }
  static constexpr auto kAll = std::make_index_sequence<L::kWidth>();
  RL_VECTOR_INLINE static V reals(V z) { return rearranged<~1U, 0>(z, kAll); }
  RL_VECTOR_INLINE static V imaginaries(V z) { return rearranged<~1U, 1>(z, kAll); }
  RL_VECTOR_INLINE static V over_i(V z) { return conjugated(rearranged<~0U, 1>(z, kAll), kAll); }

  /// By the plain formula, as in PyTorch. C++ would turn some of its NaNs back into infinities.
  RL_VECTOR_INLINE static V multiply(V a, V b) { return reals(a) * b - imaginaries(a) * over_i(b); }

  /// Smith's method, which squares nothing.
  RL_VECTOR_INLINE static V divide(V a, V b) {
    const auto is_wide = L::size_of(reals(b)) >= L::size_of(imaginaries(b));
    const V larger = is_wide ? reals(b) : imaginaries(b);
    const V smaller = is_wide ? imaginaries(b) : reals(b);
    const V ratio = smaller / larger;
    const V above = is_wide ? a + over_i(a) * ratio : a * ratio + over_i(a);
    const V below = larger + smaller * ratio;
    const auto is_zero = L::size_of(larger) + L::size_of(smaller) == 0;
    return (is_zero ? a : above) / (is_zero ? V{} : below);
  }

  template <MapKernel kKernel>
  static void of_parts(void* out, const void* a, const void* b, const void* c, int64_t count) {
    kKernel(out, a, b, c, 2 * count);
  }

  static MapKernel find(prims::ScalarOp op) {
    using enum prims::ScalarOp;
    switch (op) {
      case kNeg: return of_parts<map_together<T, Functions<T>::negative>>;
      case kAdd: return of_parts<map_arithmetic<T, kAdd, NumberAt::kNeither>>;
      case kSub: return of_parts<map_arithmetic<T, kSub, NumberAt::kNeither>>;
      case kMul: return of_parts<map_together<T, multiply>>;
      case kDiv: return of_parts<map_lanes<T, divide>>;
      default: return nullptr;
    }
  }
};

inline MapKernel complex_map(prims::ScalarOp op, DType type) {
  return type == DType::kComplex64 ? ComplexMaps<float>::find(op) : ComplexMaps<double>::find(op);
}
