// Softmax and its logarithm, along rows and down columns.

template <typename T, bool kLogarithm>
struct Softmax {
  using L = Lanes<T>;
  using V = Vector<T>;
  static constexpr int64_t kWidth = L::kWidth;
  static constexpr bool kIsFloat = std::is_same_v<T, float>;
  /// Powers are so much too large, and so are normal even where their shares are not.
  static constexpr T kLift = kIsFloat && kLogarithm ? 1 : 0x1p64;

  /// kLift e^gap, for a gap that is not positive.
  RL_VECTOR_INLINE static V power(V gap) {
    // Masked elements are common, and an underflow is slow.
    if constexpr (kIsFloat && kLogarithm) {
      return __builtin_bit_cast(V, decaying_power(__builtin_bit_cast(Vec, gap * kLog2OfE)));
    } else {
      using E = Exponentials<T>;
      const auto parts = E::reduced(gap, E::kBias + 64);
      const V r = parts.rest;
      const V value = L::fused(L::fused(E::sum(r, E::kExp), r, L::all(1)), r, L::all(1));
      return gap < E::kLeastLog ? V{} : value * parts.power();
    }
  }
  /// What the last pass needs of a sum of powers.
  RL_VECTOR_INLINE static V from_sum(V sum) {
    return kLogarithm ? Series<T>::log(sum * (1 / kLift)) : 1 / sum;
  }
  RL_VECTOR_INLINE static void finish(const T* in, T* out, int64_t count, V top, V last) {
    write_some(kLogarithm ? read_some(in, count) - top - last : read_some(out, count) * last, out,
               count);
  }

  /// A NaN may be passed over, and spoils the sum that follows.
  RL_VECTOR_INLINE static T top_of(const T* row, int64_t length) {
    V even = L::read(row + length - kWidth);
    V odd = even;
    int64_t at = 0;
    for (; at + 2 * kWidth < length; at += 2 * kWidth) {
      even = higher(even, L::read(row + at));
      odd = higher(odd, L::read(row + at + kWidth));
    }
    if (at + kWidth < length) even = higher(even, L::read(row + at));
    return fold_lanes(higher(even, odd), [](V a, V b) RL_INLINED { return higher(a, b); });
  }

  /// This pass has time to fetch the result's memory, and the elements `ahead`.
  RL_VECTOR_INLINE static T sum_of(const T* row, int64_t length, T top, T* out, int64_t ahead) {
    double total = 0;
    for (int64_t at = 0; at < length;) {
      const int64_t end = std::min(at + 64 * kWidth, length);
      V sum{};
      for (; at + kWidth <= end; at += kWidth) {
        __builtin_prefetch(row + ahead + at, 0, 2);
        const V value = power(L::read(row + at) - top);
        kLogarithm ? __builtin_prefetch(out + at, 1) : L::write(value, out + at);
        sum += value;
      }
      if (at < end) {
        const V value = power(L::read(row + end - kWidth) - top);
        if constexpr (!kLogarithm) L::write(value, out + end - kWidth);
        sum += last_lanes<T>(value, end - at, V{});
      }
      at = end;
      total += lane_sum(sum);
    }
    return static_cast<T>(total);
  }

  /// They go in batches, so that none waits for its own sums.
  static void rows(const T* from, int64_t rows, int64_t length, T* to) {
    const int64_t batch = std::clamp<int64_t>(8192 / sizeof(T) / length, 1, kWidth);
    for (; rows > 0; rows -= batch) {
      const int64_t count = std::min(batch, rows);
      const int64_t ahead = rows >= 2 * batch ? batch * length : 0;
      T tops[kWidth];
      T sums[kWidth] = {};
      for (int64_t i = 0; i < count; ++i) tops[i] = top_of(from + i * length, length);
      for (int64_t i = 0; i < count; ++i)
        sums[i] = sum_of(from + i * length, length, tops[i], to + i * length, ahead);
      L::write(from_sum(L::read(sums)), sums);
      for (int64_t i = 0; i < count; ++i, from += length, to += length) {
        const V top = L::all(tops[i]);
        const V last = L::all(sums[i]);
        for_each_part<T>(length, [&](int64_t at, int64_t lanes)
                                     RL_INLINED { finish(from + at, to + at, lanes, top, last); });
      }
    }
  }

  static constexpr int64_t kColumns = 512 / sizeof(T);

  /// At most kColumns, which may be done in place.
  [[gnu::noinline]] static void columns(const T* from, int64_t length, int64_t stride,
                                        int64_t width, T* to, int64_t ahead) {
    constexpr int64_t kDepth = 32;
    V tops[kColumns / kWidth];
    V sums[kColumns / kWidth];
    // A vector of columns keeps its number in a register for many rows.
    const auto pass = [&](V* numbers, V start, const auto& step) RL_INLINED {
      for (int64_t begin = 0; begin < length; begin += kDepth) {
        const int64_t end = std::min(begin + kDepth, length) * stride;
        for (int64_t i = 0; i * kWidth < width; ++i) {
          const int64_t count = std::min(kWidth, width - i * kWidth);
          V number = begin == 0 ? start : numbers[i];
          step(number, i, count, begin * stride + i * kWidth, end);
          numbers[i] = number;
        }
      }
    };
    pass(tops, L::all(-INFINITY),
         [&](V& top, int64_t, int64_t count, int64_t at, int64_t end) RL_INLINED {
           for (; at < end; at += stride) top = higher(top, read_some(from + at, count));
         });
    pass(sums, V{}, [&](V& sum, int64_t i, int64_t count, int64_t at, int64_t end) RL_INLINED {
      for (const V top = tops[i]; at < end; at += stride) {
        __builtin_prefetch(from + ahead + at);
        const V value = power(read_some(from + at, count) - top);
        kLogarithm ? __builtin_prefetch(to + at, 1) : write_some(value, to + at, count);
        sum += value;
      }
    });
    for (int64_t i = 0; i * kWidth < width; ++i) sums[i] = from_sum(sums[i]);
    for (int64_t at = 0; at < length * stride; at += stride) {
      for_each_part<T>(width, [&](int64_t column, int64_t count) RL_INLINED {
        const size_t i = static_cast<size_t>(column) / kWidth;
        finish(from + at + column, to + at + column, count, tops[i], sums[i]);
      });
    }
  }

  static void lines(const T* from, const LineShape& shape, T* to) {
    const int64_t length = shape.length;
    if (shape.inner > 1) {
      for (int64_t outer = 0; outer < shape.outer; ++outer) {
        for (int64_t column = 0; column < shape.inner; column += kColumns) {
          const int64_t at = outer * shape.outer_stride + column;
          const int64_t left = shape.inner - column;
          const int64_t width = std::min(kColumns, left);
          columns(from + at, length, shape.length_stride, width, to + at,
                  std::min(kColumns, left - width));
        }
      }
    } else if (length < kShortRow<T>) {
      for_rows_as_columns(
          from, shape, [&](T* turned, int64_t stride, int64_t row, int64_t count) RL_INLINED {
            columns(turned, length, stride, count, turned, 0);
            transpose_block(turned, stride, length, count, to + row * length, length);
          });
    } else {
      rows(from, shape.outer, length, to);
    }
  }
};

template <typename T>
void softmax_lines(const T* from, const LineShape& shape, T* to, bool logarithm) {
  (logarithm ? Softmax<T, true>::lines : Softmax<T, false>::lines)(from, shape, to);
}
