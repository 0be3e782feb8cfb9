// Conversions between the shell dtypes and their compute types. The float8 formats share their
// loops.

[[gnu::noinline]] inline void widen_float8(float* to, const uint8_t* from, int64_t count,
                                           Float8Format format) {
  for (int64_t i = 0; i < count; ++i) to[i] = from_float8(from[i], format);
}

[[gnu::noinline]] inline void narrow_float8(uint8_t* to, const float* from, int64_t count,
                                            Float8Format format) {
  for (int64_t i = 0; i < count; ++i) to[i] = to_float8(from[i], format);
}

/// MapKernels.
template <DType kDType>
struct ShellRuns {
  using Narrow = WordOf<item_size(kDType)>;
  using Wide = std::conditional_t<is_float8(kDType), float, uint64_t>;

  static void widen(void* out, const void* a, const void*, const void*, int64_t count) {
    auto* const to = static_cast<Wide*>(out);
    const auto* const from = static_cast<const Narrow*>(a);
    if constexpr (is_float8(kDType)) {
      widen_float8(to, from, count, float8_format(kDType));
    } else {
      for (int64_t i = 0; i < count; ++i) to[i] = from[i];
    }
  }

  static void narrow(void* out, const void* a, const void*, const void*, int64_t count) {
    auto* const to = static_cast<Narrow*>(out);
    const auto* const from = static_cast<const Wide*>(a);
    if constexpr (is_float8(kDType)) {
      narrow_float8(to, from, count, float8_format(kDType));
    } else {
      for (int64_t i = 0; i < count; ++i) to[i] = static_cast<Narrow>(from[i]);
    }
  }

  static void round(void* out, const void* a, const void*, const void*, int64_t count) {
    constexpr int64_t kBlock = 256;
    Narrow block[kBlock];
    for (int64_t i = 0; i < count; i += kBlock) {
      const int64_t part = std::min(kBlock, count - i);
      narrow(block, static_cast<const Wide*>(a) + i, nullptr, nullptr, part);
      widen(static_cast<Wide*>(out) + i, block, nullptr, nullptr, part);
    }
  }
};

struct ShellLoops {
  PlaneCopy widen;
  PlaneCopy narrow;
  MapKernel round;
};

template <DType kDType>
constexpr ShellLoops shell_loops_of() {
  using Runs = ShellRuns<kDType>;
  return {convert_plane<typename Runs::Wide, typename Runs::Narrow, Runs::widen>,
          convert_plane<typename Runs::Narrow, typename Runs::Wide, Runs::narrow>, Runs::round};
}

inline ShellLoops shell_loops(DType dtype) {
  switch (dtype) {
    case DType::kFloat8E5M2: return shell_loops_of<DType::kFloat8E5M2>();
    case DType::kFloat8E4M3FN: return shell_loops_of<DType::kFloat8E4M3FN>();
    case DType::kFloat8E5M2FNUZ: return shell_loops_of<DType::kFloat8E5M2FNUZ>();
    case DType::kFloat8E4M3FNUZ: return shell_loops_of<DType::kFloat8E4M3FNUZ>();
    case DType::kFloat8E8M0FNU: return shell_loops_of<DType::kFloat8E8M0FNU>();
    case DType::kUInt16: return shell_loops_of<DType::kUInt16>();
    case DType::kUInt32: return shell_loops_of<DType::kUInt32>();
    default: return {Copies<8>::plane, Copies<8>::plane, ShellRuns<DType::kUInt64>::widen};
  }
}

inline PlaneCopy shell_conversion(DType to, DType from) {
  if (to == compute_dtype(from)) return shell_loops(from).widen;
  return from == compute_dtype(to) ? shell_loops(to).narrow : nullptr;
}
