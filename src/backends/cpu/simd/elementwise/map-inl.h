// Scalar primitives over runs of floats.

/// A loop of one instruction would spend as long on its own counting.
inline constexpr int kCheapUnrolling = 4;

/// A MapKernel for a function of one vector or two. It takes `kTogether` vectors at a time.
template <typename T, auto kFunction, NumberAt kNumber = NumberAt::kNeither, int kTogether = 1>
void map_lanes(void* out, const void* a, const void* b, const void*, int64_t count) {
  using L = Lanes<T>;
  using V = Vector<T>;
  const V number = L::all(kNumber == NumberAt::kNeither
                              ? 0
                              : *static_cast<const T*>(kNumber == NumberAt::kFirst ? a : b));
  const auto compute = [=](int64_t start, int64_t lanes) __attribute__((always_inline)) {
    const auto read = [=](const void* run) __attribute__((always_inline)) {
      const T* const from = static_cast<const T*>(run) + start;
      return lanes >= L::kWidth ? L::read(from) : L::read_part(from, lanes);
    };
    if constexpr (requires { kFunction(number); }) {
      return kFunction(read(a));
    } else {
      return kFunction(kNumber == NumberAt::kFirst ? number : read(a),
                       kNumber == NumberAt::kSecond ? number : read(b));
    }
  };
  T* const to = static_cast<T*>(out);
  int64_t start = 0;
  for (; kTogether > 1 && start + kTogether * L::kWidth <= count; start += kTogether * L::kWidth) {
    V values[kTogether];
#pragma GCC unroll 8
    for (int i = 0; i < kTogether; ++i) values[i] = compute(start + i * L::kWidth, L::kWidth);
#pragma GCC unroll 8
    for (int i = 0; i < kTogether; ++i) L::write(values[i], to + start + i * L::kWidth);
  }
  for (; start < count; start += L::kWidth) {
    const V value = compute(start, count - start);
    count - start >= L::kWidth ? L::write(value, to + start)
                               : L::write_part(value, to + start, count - start);
  }
}

/// One vector's steps are a chain too long for the processor to overlap with the next, so the
/// compiler is given several to interleave, where there are registers for them.
template <typename T, auto kFunction>
inline constexpr MapKernel map_together =
    map_lanes<T, kFunction, NumberAt::kNeither, kPanelVectors == 4 ? 4 : kLanes / 4>;

template <typename T, prims::ScalarOp kOp, NumberAt kNumber>
inline constexpr MapKernel map_arithmetic =
    map_lanes<T, arithmetic<kOp, Vector<T>>, kNumber, kCheapUnrolling>;

template <typename T, prims::ScalarOp kOp, NumberAt kNumber>
void map_by_rows(const RowMap& given) {
  const RowMap map = given;
  for (int64_t layer = 0; layer < map.layers; ++layer) {
    for (int64_t row = 0; row < map.rows; ++row) {
      const auto start = [&](const RowMap::Rows& rows) RL_INLINED {
        return reinterpret_cast<T*>(rows.data) + layer * rows.layer_step + row * rows.row_step;
      };
      const T* const first = start(map.first);
      const T* const second = start(map.second);
      auto* const to = reinterpret_cast<float*>(start(map.out));
      const auto number = Series<T>::all(kNumber == NumberAt::kFirst ? *first : *second);
      for_each_stretch<kCheapUnrolling>(map.width * kFloatsIn<T>, [=](auto at) RL_INLINED {
        const auto value =
            arithmetic<kOp>(kNumber == NumberAt::kFirst ? number : read_as<T>(at, first),
                            kNumber == NumberAt::kSecond ? number : read_as<T>(at, second));
        at.write(__builtin_bit_cast(Vec, value), to);
      });
    }
  }
}

template <typename T, NumberAt kNumber>
RowMapKernel row_map_of(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kAdd: return map_by_rows<T, kAdd, kNumber>;
    case kSub: return map_by_rows<T, kSub, kNumber>;
    case kMul: return map_by_rows<T, kMul, kNumber>;
    case kDiv: return map_by_rows<T, kDiv, kNumber>;
    case kMin: return map_by_rows<T, kMin, kNumber>;
    case kMax: return map_by_rows<T, kMax, kNumber>;
    default: return nullptr;
  }
}

template <typename T>
RowMapKernel row_map_of(prims::ScalarOp op, NumberAt number) {
  using enum NumberAt;
  if (number == kNeither) return row_map_of<T, kNeither>(op);
  return number == kFirst ? row_map_of<T, kFirst>(op) : row_map_of<T, kSecond>(op);
}

inline RowMapKernel row_map(prims::ScalarOp op, DType type, NumberAt number) {
  if (type == DType::kFloat32) return row_map_of<float>(op, number);
  return type == DType::kFloat64 ? row_map_of<double>(op, number) : nullptr;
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
    case kPow: return map_lanes<T, Functions<T>::pow, kNumber>;
    default: return comparison_map<T, kNumber>(op);
  }
}

template <typename T>
MapKernel real_map(prims::ScalarOp op, NumberAt number) {
  using enum prims::ScalarOp;
  using F = Functions<T>;
  if (number == NumberAt::kFirst) return binary_map<T, NumberAt::kFirst>(op);
  if (number == NumberAt::kSecond) return binary_map<T, NumberAt::kSecond>(op);
  switch (op) {
    case kFloor: return map_lanes<T, F::floor>;
    case kCeil: return map_lanes<T, F::ceil>;
    case kTrunc: return map_lanes<T, F::trunc>;
    case kRound: return map_lanes<T, F::round>;
    case kSqrt: return map_together<T, F::sqrt>;
    case kExp: return map_together<T, F::exp>;
    case kExpm1: return map_together<T, F::expm1>;
    case kLog: return map_together<T, F::log>;
    case kLog1p: return map_lanes<T, F::log1p>;
    case kLog2: return map_lanes<T, F::log2>;
    case kLog10: return map_lanes<T, F::log10>;
    case kSin: return map_lanes<T, F::template any_sine<false>>;
    case kCos: return map_lanes<T, F::template any_sine<true>>;
    case kTan: return map_lanes<T, F::tan>;
    case kAsin: return map_lanes<T, F::asin>;
    case kAcos: return map_lanes<T, F::acos>;
    case kAtan: return map_lanes<T, F::atan>;
    case kSinh: return map_lanes<T, F::sinh>;
    case kCosh: return map_lanes<T, F::cosh>;
    case kTanh: return map_together<T, F::tanh>;
    case kAsinh: return map_lanes<T, F::asinh>;
    case kAcosh: return map_lanes<T, F::acosh>;
    case kAtanh: return map_lanes<T, F::atanh>;
    case kErf: return map_together<T, F::erf>;
    case kErfc: return map_lanes<T, F::erfc>;
    case kSigmoid: return map_together<T, F::sigmoid>;
    case kNeg: return map_together<T, F::negative>;
    case kAbs: return map_together<T, F::size_of>;
    case kAtan2: return map_lanes<T, F::atan2>;
    case kCopySign: return map_lanes<T, F::copysign>;
    case kRem: return map_lanes<T, F::fmod>;
    case kSelect: return map_select<T>;
    default: return binary_map<T, NumberAt::kNeither>(op);
  }
}
