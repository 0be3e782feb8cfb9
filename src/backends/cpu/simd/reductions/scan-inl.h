// Running reductions. Each line keeps its order of operations, and has a lane to itself.

template <typename T, LineFold kFold>
struct RunningTotals {
  using R = Reducer<T, kFold>;
  using State = typename R::Total;

  RL_VECTOR_INLINE State start(const Strip<T>&) const { return R::start(); }
  RL_VECTOR_INLINE void advance(State& total, const Strip<T>& strip) const {
    T* out = to + (strip.top - from);
#pragma GCC unroll 1
    for (int64_t i = strip.begin; i < strip.end; ++i) {
      R::add(total, reducer.term(strip[i]));
      write_some(reducer.result(total.narrowed()), out + i * strip.stride, strip.count);
    }
  }
  RL_VECTOR_INLINE void finish(const State&, const Strip<T>&) const {}

  R reducer;
  const T* from;
  T* to;
};

template <typename T, LineFold kFold>
RL_VECTOR_INLINE void scan_row(LineFold fold, const T* from, int64_t length, T* to) {
  using R = Reducer<T, kFold>;
  if constexpr (kFold == LineFold::kMax) {
    T best = from[0];
    for (int64_t i = 0; i < length; ++i) {
      const T x = from[i];
      if ((fold == LineFold::kMax ? x > best : x < best) || std::isnan(x)) best = x;
      to[i] = best;
    }
  } else {
    typename R::Wide total = R::kIdentity;
#pragma GCC unroll 4
    for (int64_t i = 0; i < length; ++i) {
      total = R::combine(total, typename R::Wide{from[i]});
      to[i] = static_cast<T>(total);
    }
  }
}

/// Takes a vector's worth of rows through the registers, for as many columns as it returns.
template <typename T>
RL_VECTOR_INLINE int64_t scan_in_squares(typename Reducer<T, LineFold::kSum>::Total& total,
                                         const T* from, int64_t length, int64_t stride, T* to) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  constexpr int64_t kAhead = 192 / sizeof(T);
  int64_t begin = 0;
  for (; begin + kWidth <= length; begin += kWidth) {
    Vector<T> square[kWidth];
#pragma GCC unroll 16
    for (int64_t i = 0; i < kWidth; ++i) {
      __builtin_prefetch(from + i * stride + begin + kAhead);
      square[i] = Lanes<T>::read(from + i * stride + begin);
    }
    Lanes<T>::transpose(square);
#pragma GCC unroll 16
    for (int64_t i = 0; i < kWidth; ++i) {
      __builtin_prefetch(to + i * stride + begin + kAhead, 1);
      Reducer<T, LineFold::kSum>::add(total, square[i]);
      square[i] = total.narrowed();
    }
    Lanes<T>::transpose(square);
#pragma GCC unroll 16
    for (int64_t i = 0; i < kWidth; ++i) Lanes<T>::write(square[i], to + i * stride + begin);
  }
  return begin;
}

template <typename T, LineFold kFold>
void scan_as(LineFold fold, const std::byte* data, const LineShape& shape, std::byte* result) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  constexpr int64_t kStretch = 64;
  const T* from = reinterpret_cast<const T*>(data);
  T* to = reinterpret_cast<T*>(result);
  const Reducer<T, kFold> reducer(fold);
  if (shape.inner > 1)
    return fold_columns(RunningTotals<T, kFold>{reducer, from, to}, from, shape, 0);
  if (shape.length <= 4 && kWidth >= 4) {
    return for_rows_as_columns(
        from, shape, [&](T* turned, int64_t stride, int64_t row, int64_t count) RL_INLINED {
          fold_columns(RunningTotals<T, kFold>{reducer, turned, turned}, turned,
                       {1, shape.length, count, 0, stride}, 0);
          transpose_block(turned, stride, shape.length, count, to + row * shape.length,
                          shape.length);
        });
  }
  const int64_t stride = shape.outer_stride;
  alignas(64) T columns[kStretch * kWidth];
  const RunningTotals<T, kFold> folder{reducer, columns, columns};
  int64_t row = 0;
  const bool turns = kWidth >= 4 && (kFold == LineFold::kMax || 4 * shape.length >= 3 * kWidth);
  for (; turns && shape.outer - row >= 4; row += kWidth) {
    const int64_t rows = std::min(kWidth, shape.outer - row);
    auto total = reducer.start();
    int64_t begin = 0;
    if constexpr (kFold == LineFold::kSum) {
      if (rows == kWidth)
        begin =
            scan_in_squares<T>(total, from + row * stride, shape.length, stride, to + row * stride);
    }
    for (; begin < shape.length; begin += kStretch) {
      const int64_t length = std::min(kStretch, shape.length - begin);
      transpose_block(from + row * stride + begin, stride, rows, length, columns, kWidth);
      folder.advance(total, {columns, kWidth, 0, rows, 0, length});
      transpose_block(columns, kWidth, length, rows, to + row * stride + begin, stride);
    }
  }
  for (; row < shape.outer; ++row)
    scan_row<T, kFold>(fold, from + row * stride, shape.length, to + row * stride);
}

template <typename T>
void scan_lines(LineFold fold, const std::byte* from, const LineShape& shape, std::byte* to) {
  switch (fold) {
    case LineFold::kSum: return scan_as<Wrapping<T>, LineFold::kSum>(fold, from, shape, to);
    case LineFold::kProduct: return scan_as<Wrapping<T>, LineFold::kProduct>(fold, from, shape, to);
    default: return scan_as<T, LineFold::kMax>(fold, from, shape, to);
  }
}
