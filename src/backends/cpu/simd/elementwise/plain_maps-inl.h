// Scalar primitives as plain loops, which the compiler vectorizes as well as we could. Bools are
// bytes.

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

template <typename T, typename Function>
void map_each(void* out, const void* a, const void*, const void*, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    static_cast<T*>(out)[i] = Function()(static_cast<const T*>(a)[i]);
}

template <typename T, typename Out, typename Function, NumberAt kNumber>
void map_pairs(void* out, const void* a, const void* b, const void*, int64_t count) {
  const T* const left = static_cast<const T*>(a);
  const T* const right = static_cast<const T*>(b);
  const T number = kNumber == NumberAt::kNeither ? T()
                   : kNumber == NumberAt::kFirst ? *left
                                                 : *right;
  for (int64_t i = 0; i < count; ++i) {
    static_cast<Out*>(out)[i] = Function()(kNumber == NumberAt::kFirst ? number : left[i],
                                           kNumber == NumberAt::kSecond ? number : right[i]);
  }
}

template <typename T, NumberAt kNumber>
MapKernel comparison_map(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kEq: return map_pairs<T, uint8_t, std::equal_to<>, kNumber>;
    case kNe: return map_pairs<T, uint8_t, std::not_equal_to<>, kNumber>;
    case kLt: return map_pairs<T, uint8_t, std::less<>, kNumber>;
    case kLe: return map_pairs<T, uint8_t, std::less_equal<>, kNumber>;
    default: return nullptr;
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
