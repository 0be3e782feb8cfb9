// Cheap steps that follow one another, on a value that stays in registers.

template <typename T>
class Chain {
 public:
  static void run(void* out, Span<ChainLink> links, std::byte* const* bases, int64_t count) {
    T* const to = static_cast<T*>(out);
    // Choosing a link costs as much as applying it to 8 vectors, so 16 are better, where there are
    // registers for them and little is computed twice.
    if constexpr (kPanelVectors == 4) {
      constexpr int64_t kBlock = 16 * L::kWidth;
      if (count >= kBlock && (-count & (kBlock - 1)) < count / 4)
        return in_blocks<16>(to, links, bases, count);
    }
    if (count >= 8 * L::kWidth) return in_blocks<8>(to, links, bases, count);
    for (int64_t start = 0; start < count; start += L::kWidth)
      block<1>(to + start, links, bases, start, std::min(L::kWidth, count - start));
  }

 private:
  using L = Lanes<T>;
  using V = Vector<T>;

  template <int kCount>
  static void in_blocks(T* to, Span<ChainLink> links, std::byte* const* bases, int64_t count) {
    constexpr int64_t kBlock = kCount * L::kWidth;
    // The last block overlaps the one before it, and so is computed before any input is
    // overwritten.
    alignas(sizeof(V)) T last[kBlock];
    const bool has_rest = count % kBlock != 0;
    for (int64_t start = has_rest ? -kBlock : 0; start + kBlock <= count; start += kBlock)
      block<kCount>(start < 0 ? last : to + start, links, bases, start < 0 ? count - kBlock : start,
                    0);
    if (!has_rest) return;
#pragma GCC unroll 16
    for (int64_t i = 0; i < kBlock; i += L::kWidth)
      L::write(L::read(last + i), to + count - kBlock + i);
  }

  template <ChainLink::Op kOp>
  RL_VECTOR_INLINE static V step(V value, V operand) {
    using prims::ScalarOp;
    if constexpr (kOp == ChainLink::kTake) return operand;
    if constexpr (kOp == ChainLink::kAdd) return value + operand;
    if constexpr (kOp == ChainLink::kSub) return value - operand;
    if constexpr (kOp == ChainLink::kSubFrom) return operand - value;
    if constexpr (kOp == ChainLink::kMul) return value * operand;
    if constexpr (kOp == ChainLink::kDiv) return value / operand;
    if constexpr (kOp == ChainLink::kDivInto) return operand / value;
    if constexpr (kOp == ChainLink::kMin) return arithmetic<ScalarOp::kMin>(value, operand);
    if constexpr (kOp == ChainLink::kMax) return arithmetic<ScalarOp::kMax>(value, operand);
    if constexpr (kOp == ChainLink::kSquare) return value * value;
    if constexpr (kOp == ChainLink::kNeg) return -value;
    if constexpr (kOp == ChainLink::kAbs) return L::size_of(value);
    if constexpr (kOp == ChainLink::kSqrt) return Series<T>::sqrt(value);
  }

  template <ChainLink::Op kOp, int kCount>
  RL_VECTOR_INLINE static void apply(V (&values)[kCount], const T* operand, bool is_number,
                                     int64_t start, int64_t lanes) {
    if (kOp >= ChainLink::kSquare || is_number) {
      const V number = L::all(kOp >= ChainLink::kSquare ? 0 : *operand);
#pragma GCC unroll 16
      for (V& value : values) value = step<kOp>(value, number);
    } else if (kCount == 1 && lanes < L::kWidth) {
      values[0] = step<kOp>(values[0], L::read_part(operand + start, lanes));
    } else {
#pragma GCC unroll 16
      for (int i = 0; i < kCount; ++i)
        values[i] = step<kOp>(values[i], L::read(operand + start + i * L::kWidth));
    }
  }

  /// A single vector has only `lanes` of its own.
  template <int kCount>
  RL_VECTOR_INLINE static void block(T* to, Span<ChainLink> links, std::byte* const* bases,
                                     int64_t start, int64_t lanes) {
    V values[kCount] = {};
    for (const ChainLink& link : links) {
      const auto* const operand = reinterpret_cast<const T*>(bases[link.base] + link.offset);
#define RL_LINK(op) \
  case ChainLink::op: apply<ChainLink::op>(values, operand, link.is_number, start, lanes); break
      switch (link.op) {
        RL_LINK(kTake);
        RL_LINK(kAdd);
        RL_LINK(kSub);
        RL_LINK(kSubFrom);
        RL_LINK(kMul);
        RL_LINK(kDiv);
        RL_LINK(kDivInto);
        RL_LINK(kMin);
        RL_LINK(kMax);
        RL_LINK(kSquare);
        RL_LINK(kNeg);
        RL_LINK(kAbs);
        RL_LINK(kSqrt);
        default: __builtin_unreachable();
      }
#undef RL_LINK
    }
    if (kCount == 1 && lanes < L::kWidth) return L::write_part(values[0], to, lanes);
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) L::write(values[i], to + i * L::kWidth);
  }
};
