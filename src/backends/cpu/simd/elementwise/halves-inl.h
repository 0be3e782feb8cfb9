// Single steps from runs of float16 or bfloat16 to another, with one rounding. A number is a float.

template <typename Half, prims::ScalarOp kOp, NumberAt kNumber>
void map_halves(void* out, const void* a, const void* b, const void*, int64_t count) {
  constexpr bool kHasNumber = kNumber == NumberAt::kSecond;
  auto* const to = static_cast<uint16_t*>(out);
  const auto* const left = static_cast<const uint16_t*>(a);
  const auto* const right = static_cast<const uint16_t*>(b);
  const float number = kHasNumber ? *static_cast<const float*>(b) : 0;
  if constexpr (kConvertsFloat16 && std::is_same_v<Half, Float16>) {
    const auto compute = [=](uint16_t * result, const uint16_t* first, const uint16_t* second,
                             int64_t at) __attribute__((always_inline)) {
      const Vec other = kHasNumber ? splat(number) : load_float16(second + at);
      const auto value =
          arithmetic<kOp>(__builtin_bit_cast(Vector<float>, load_float16(first + at)),
                          __builtin_bit_cast(Vector<float>, other));
      store_float16(with_plain_nans(__builtin_bit_cast(Vec, value)), result + at);
    };
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) compute(to, left, right, i);
    // A whole vector for one element is still quicker than converting it by its bits.
    using Halves = VectorOf<uint16_t, kLanes>::Type;
    for (; i < count; ++i) {
      const Halves first = Halves{} + left[i];
      const Halves second = kHasNumber ? first : Halves{} + right[i];
      uint16_t lanes[2][kLanes];
      __builtin_memcpy(lanes[0], &first, sizeof first);
      __builtin_memcpy(lanes[1], &second, sizeof second);
      compute(lanes[0], lanes[0], lanes[1], 0);
      to[i] = lanes[0][0];
    }
  } else {
    for (int64_t i = 0; i < count; ++i) {
      const float other = kHasNumber ? number : convert_stored<float, Half>(right[i]);
      to[i] =
          convert_stored<Half, float>(arithmetic<kOp>(convert_stored<float, Half>(left[i]), other));
    }
  }
}

template <prims::ScalarOp kOp>
struct OnSignBit {
  RL_VECTOR_INLINE uint16_t operator()(uint16_t a) const {
    return kOp == prims::ScalarOp::kNeg ? a ^ 0x8000 : a & 0x7FFF;
  }
};

template <typename Half, NumberAt kNumber>
MapKernel half_map_of(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kNeg: return map_each<uint16_t, OnSignBit<kNeg>>;
    case kAbs: return map_each<uint16_t, OnSignBit<kAbs>>;
    case kAdd: return map_halves<Half, kAdd, kNumber>;
    case kMul: return map_halves<Half, kMul, kNumber>;
    case kMax: return map_halves<Half, kMax, kNumber>;
    default: break;
  }
  // With a number these are too rare for their size.
  if constexpr (kNumber == NumberAt::kNeither) {
    if (op == kSub) return map_halves<Half, kSub, kNumber>;
    if (op == kMin) return map_halves<Half, kMin, kNumber>;
  }
  return nullptr;
}

template <NumberAt kNumber>
MapKernel half_map(prims::ScalarOp op, DType type) {
  if (type == DType::kFloat16) return half_map_of<Float16, kNumber>(op);
  return type == DType::kBFloat16 ? half_map_of<BFloat16, kNumber>(op) : nullptr;
}

inline MapKernel narrow_map(prims::ScalarOp op, DType type, NumberAt number) {
  if (number == NumberAt::kFirst) return nullptr;
  if (number == NumberAt::kSecond) return half_map<NumberAt::kSecond>(op, type);
  switch (type) {
    case DType::kUInt8: return narrow_map_of<uint8_t>(op);
    case DType::kInt8: return narrow_map_of<int8_t>(op);
    case DType::kInt16: return narrow_map_of<int16_t>(op);
    case DType::kInt32: return narrow_map_of<int32_t>(op);
    default: return half_map<NumberAt::kNeither>(op, type);
  }
}
