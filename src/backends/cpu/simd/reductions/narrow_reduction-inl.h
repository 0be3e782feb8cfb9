// Reductions of dtypes that are narrower than their compute type.

template <typename Stored>
void sum_narrow_floats(LineFold fold, const std::byte* from, const LineShape& shape, Folded to) {
  fold_lines<Stored>(Totals<float, LineFold::kSum, Stored>{Reducer<float, LineFold::kSum>(fold),
                                                           reinterpret_cast<float*>(to.first)},
                     from, shape);
}

/// The elements that are adjacent fill a vector.
template <typename T>
void narrow_extremes(LineFold fold, const std::byte* data, const LineShape& block, Folded to) {
  using V = Vector<T>;
  using L = Lanes<T>;
  const LineShape shape = block;
  const auto reversal = static_cast<T>(fold == LineFold::kMin ? -1 : 0);
  const auto greater = [](V a, V b) RL_INLINED { return b > a ? b : a; };
  auto* out = reinterpret_cast<int64_t*>(to.first);
  for (int64_t outer = 0; outer < shape.outer; ++outer, out += shape.inner) {
    const T* from = reinterpret_cast<const T*>(data) + outer * shape.outer_stride;
    const auto term = [&](int64_t at) RL_INLINED { return L::read(from + at) ^ reversal; };
    if (shape.inner == 1) {
      V best = term(shape.length - L::kWidth);
      for (int64_t at = 0; at + L::kWidth < shape.length; at += L::kWidth)
        best = greater(best, term(at));
      T lanes[L::kWidth];
      L::write(best, lanes);
      T most = std::numeric_limits<T>::lowest();
      for (const T lane : lanes) most = std::max(most, lane);
      *out = most ^ reversal;
      continue;
    }
    T totals[kWidestLineBlock / sizeof(int64_t)];
    for (int64_t begin = 0; begin < shape.length; begin += 8) {
      const int64_t end = std::min(begin + 8, shape.length);
      for_each_vector<L::kWidth>(shape.inner, [&](int64_t at) RL_INLINED {
        V best = begin == 0 ? term(at) : L::read(totals + at) ^ reversal;
#pragma GCC unroll 1
        for (int64_t i = begin; i < end; ++i)
          best = greater(best, term(i * shape.length_stride + at));
        L::write(best ^ reversal, totals + at);
      });
    }
    std::copy_n(totals, shape.inner, out);
  }
}

/// A mask is counted so. Narrow totals take more lanes, and 256 bytes cannot overflow one.
inline void sum_bytes(LineFold, const std::byte* data, const LineShape& block, Folded to) {
  constexpr int64_t kRun = 256;
  const LineShape shape = block;
  auto* out = reinterpret_cast<int64_t*>(to.first);
  std::fill_n(out, shape.outer * shape.inner, 0);
  for (int64_t outer = 0; outer < shape.outer; ++outer, out += shape.inner) {
    const uint8_t* from = reinterpret_cast<const uint8_t*>(data) + outer * shape.outer_stride;
    for (int64_t begin = 0; begin < shape.length; begin += kRun) {
      const int64_t end = std::min(begin + kRun, shape.length);
      if (shape.inner == 1) {
        uint16_t part = 0;
        for (int64_t i = begin; i < end; ++i) part += from[i];
        *out += part;
        continue;
      }
      uint16_t parts[kWidestLineBlock / sizeof(int64_t)] = {};
      for (int64_t i = begin; i < end; ++i) {
        for (int64_t j = 0; j < shape.inner; ++j) parts[j] += from[i * shape.length_stride + j];
      }
      for (int64_t j = 0; j < shape.inner; ++j) out[j] += parts[j];
    }
  }
}

inline FoldLoop narrow_reduce_loop(LineFold fold, DType dtype) {
  if (fold == LineFold::kSum && dtype == DType::kUInt8) return sum_bytes;
  if (fold == LineFold::kSum && dtype == DType::kBFloat16) return sum_narrow_floats<BFloat16>;
  if constexpr (kConvertsFloat16) {
    if (fold == LineFold::kSum && dtype == DType::kFloat16) return sum_narrow_floats<Float16>;
  }
  if (fold != LineFold::kMin && fold != LineFold::kMax) return nullptr;
  switch (dtype) {
    case DType::kBool:
    case DType::kUInt8: return narrow_extremes<uint8_t>;
    case DType::kInt8: return narrow_extremes<int8_t>;
    case DType::kInt16: return narrow_extremes<int16_t>;
    case DType::kInt32: return narrow_extremes<int32_t>;
    default: return nullptr;
  }
}
