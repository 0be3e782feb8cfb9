// Between lines that lie apart, and vectors that have a lane for each line.

/// Vector i of `out` takes element i of each line. Spare lanes repeat the last line.
template <typename T>
[[gnu::noinline]] void lines_to_lanes(const T* in, int64_t in_stride, int64_t lines, int64_t length,
                                      T* out, int64_t out_stride) {
  using L = Lanes<T>;
  const auto square = [=](int64_t start, auto is_whole) __attribute__((always_inline)) {
    Vector<T> rows[L::kWidth];
    const T* line = in + start;
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i) {
      rows[i] = is_whole ? L::read(line) : L::read_part(line, length);
      line += i + 1 < lines ? in_stride : 0;
    }
    L::transpose(rows);
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i) {
      if (is_whole || i < length) L::write(rows[i], out + (start + i) * out_stride);
    }
  };
  if (length < L::kWidth) return square(0, std::false_type());
  for (int64_t start = 0; start < length; start += L::kWidth)
    square(std::min(start, length - L::kWidth), std::true_type());
}

/// The way back, from `length` vectors end to end.
template <typename T>
[[gnu::noinline]] void lanes_to_lines(const T* in, int64_t lines, int64_t length, T* out,
                                      int64_t out_stride) {
  using L = Lanes<T>;
  const auto square = [=](int64_t start, auto is_whole) __attribute__((always_inline)) {
    Vector<T> rows[L::kWidth];
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i)
      rows[i] = is_whole || i < length ? L::read(in + (start + i) * L::kWidth) : Vector<T>{};
    L::transpose(rows);
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i) {
      if (i >= lines) break;
      T* const line = out + i * out_stride + start;
      is_whole ? L::write(rows[i], line) : L::write_part(rows[i], line, length);
    }
  };
  if (length < L::kWidth) return square(0, std::false_type());
  for (int64_t start = 0; start < length; start += L::kWidth)
    square(std::min(start, length - L::kWidth), std::true_type());
}

template <typename T, size_t... kLane>
RL_VECTOR_INLINE Vector<T> read_every_other(const T* from, std::index_sequence<kLane...>) {
  constexpr size_t kWidth = sizeof...(kLane);
  return __builtin_shufflevector(Lanes<T>::read(from), Lanes<T>::read(from + kWidth - 1),
                                 (2 * kLane + (2 * kLane < kWidth ? 0 : 1))...);
}

/// Reads nothing past the last element that it takes.
template <typename T>
RL_VECTOR_INLINE Vector<T> read_every_other(const T* from) {
  return read_every_other(from, std::make_index_sequence<Lanes<T>::kWidth>());
}
