// Reading and writing elements that lie apart, as the lanes of vectors.

/// For a loop of few trips or of scattered reads, which vectors would only make larger.
RL_VECTOR_INLINE void keep_loop_scalar() { asm volatile(""); }

/// What lies `elements` after `base` need not exist.
template <typename T>
RL_VECTOR_INLINE void prefetch_at(const T* base, uint64_t elements) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + elements * sizeof(T);
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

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
    // Spare lanes go to the last line, before its own does.
    T* line = out + start + (lines - 1) * out_stride;
#pragma GCC unroll 16
    for (int64_t i = L::kWidth - 1; i >= 0; --i) {
      is_whole ? L::write(rows[i], line) : L::write_part(rows[i], line, length);
      line -= i < lines && i > 0 ? out_stride : 0;
    }
  };
  if (length < L::kWidth) return square(0, std::false_type());
  for (int64_t start = 0; start < length; start += L::kWidth)
    square(std::min(start, length - L::kWidth), std::true_type());
}

// Integers are moved by the code for floats, which only copies their bits.
inline void lines_to_lanes(const int32_t* in, int64_t in_stride, int64_t lines, int64_t length,
                           int32_t* out, int64_t out_stride) {
  lines_to_lanes(reinterpret_cast<const float*>(in), in_stride, lines, length,
                 reinterpret_cast<float*>(out), out_stride);
}
inline void lanes_to_lines(const int32_t* in, int64_t lines, int64_t length, int32_t* out,
                           int64_t out_stride) {
  lanes_to_lines(reinterpret_cast<const float*>(in), lines, length, reinterpret_cast<float*>(out),
                 out_stride);
}

/// As lines_to_lanes, for bytes that fill a vector at least. They are transposed four at a time.
[[gnu::noinline]] inline void bytes_to_lanes(const uint8_t* in, int64_t in_stride, int64_t lines,
                                             int64_t length, int32_t* out) {
  using L = Lanes<int32_t>;
  constexpr int64_t kBytes = sizeof(L::V);
  for (int64_t next = 0; next < length; next += kBytes) {
    const int64_t start = std::min(next, length - kBytes);
    L::V rows[L::kWidth];
    const uint8_t* line = in + start;
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i) {
      __builtin_memcpy(&rows[i], line, kBytes);
      line += i + 1 < lines ? in_stride : 0;
    }
    L::transpose(rows);
#pragma GCC unroll 64
    for (int64_t i = 0; i < kBytes; ++i)
      L::write(L::V(L::Bits(rows[i / 4]) >> (i % 4 * 8) & 0xFF), out + (start + i) * L::kWidth);
  }
}

template <typename T>
void interleave_fours(const T* in, int64_t in_stride, int64_t channels, int64_t count,
                      T* __restrict out) {
  const T* planes[4];
  for (int64_t k = 0; k < 4; ++k) planes[k] = in + std::min(k, channels - 1) * in_stride;
  for (int64_t i = 0; i < count; ++i) {
    for (int k = 0; k < 4; ++k) out[4 * i + k] = planes[k][i];
  }
}

template <typename T, size_t... kLane>
RL_VECTOR_INLINE Vector<T> read_spaced(const T* from, int64_t step, std::index_sequence<kLane...>) {
  return Vector<T>{from[kLane * step]...};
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
