// Working across lanes: folding them, widening them, and turning rows into columns.

/// Masks cost nothing with AVX-512, and one loop then serves whole vectors and the rest.
template <typename T>
RL_VECTOR_INLINE Vector<T> read_some(const T* from, int64_t count) {
  if ((kLanes < 16 || __builtin_constant_p(count)) && count == Lanes<T>::kWidth) [[likely]] {
    return Lanes<T>::read(from);
  }
  return Lanes<T>::read_part(from, count);
}

template <typename T>
RL_VECTOR_INLINE void write_some(Vector<T> value, T* to, int64_t count) {
  if (count == Lanes<T>::kWidth) [[likely]] {
    return Lanes<T>::write(value, to);
  }
  Lanes<T>::write_part(value, to, count);
}

/// Calls `body(start, count)` for the vectors of a row.
template <typename T, typename Body>
RL_VECTOR_INLINE void for_each_part(int64_t length, const Body& body) {
  int64_t at = 0;
  for (; at + Lanes<T>::kWidth <= length; at += Lanes<T>::kWidth) body(at, Lanes<T>::kWidth);
  if (at < length) body(at, length - at);
}

/// Signed integers of the size of T.
template <typename T>
using Position = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;

template <typename T>
RL_VECTOR_INLINE Vector<Position<T>> lane_numbers() {
  static constexpr Position<T> kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Lanes<Position<T>>::read(kNumbers);
}

/// `value` in the last `count` lanes, and `rest` in the others.
template <typename T>
RL_VECTOR_INLINE Vector<T> last_lanes(Vector<T> value, int64_t count, Vector<T> rest) {
  return lane_numbers<T>() >= static_cast<Position<T>>(Lanes<T>::kWidth - count) ? value : rest;
}

template <size_t kDistance, typename V, size_t... kLane>
RL_VECTOR_INLINE V swapped_lanes(V x, std::index_sequence<kLane...>) {
  return __builtin_shufflevector(x, x, (kLane ^ kDistance)...);
}

template <size_t kDistance = 1, typename V, typename Combine>
RL_VECTOR_INLINE auto fold_lanes(V x, const Combine& combine) {
  constexpr size_t kCount = sizeof x / sizeof x[0];
  if constexpr (kDistance == kCount) {
    return x[0];
  } else {
    return fold_lanes<2 * kDistance>(
        combine(x, swapped_lanes<kDistance>(x, std::make_index_sequence<kCount>())), combine);
  }
}

template <typename V>
RL_VECTOR_INLINE auto lane_sum(V x) {
  return fold_lanes(x, [](V a, V b) RL_INLINED { return a + b; });
}

/// The lanes of a Vector<T> as elements of type Wide.
template <typename T, typename Wide>
struct Widened {
  static constexpr int kParts = Lanes<T>::kWidth / Lanes<Wide>::kWidth;
  using Whole = typename VectorOf<Wide, Lanes<T>::kWidth>::Type;

  RL_VECTOR_INLINE static Widened of(Vector<T> x) {
    if constexpr (kParts == 1) {
      return {{__builtin_convertvector(x, Whole)}};
    } else {
      return of(x, std::make_index_sequence<Lanes<Wide>::kWidth>());
    }
  }
  RL_VECTOR_INLINE Vector<T> narrowed() const {
    if constexpr (kParts == 1) {
      return __builtin_convertvector(parts[0], Vector<T>);
    } else {
      return narrowed(std::make_index_sequence<Lanes<T>::kWidth>());
    }
  }
  /// Writes the first `count` lanes.
  RL_VECTOR_INLINE void write(Wide* to, int64_t count) const {
    constexpr int64_t kWidth = Lanes<Wide>::kWidth;
    write_some(parts[0], to, std::min(count, kWidth));
    if (kParts > 1 && count > kWidth) write_some(parts[kParts - 1], to + kWidth, count - kWidth);
  }

  Vector<Wide> parts[kParts];

 private:
  template <size_t... kLane>
  RL_VECTOR_INLINE static Widened of(Vector<T> x, std::index_sequence<kLane...>) {
    const Whole whole = __builtin_convertvector(x, Whole);
    return {{Vector<Wide>{whole[kLane]...}, Vector<Wide>{whole[kLane + sizeof...(kLane)]...}}};
  }
  template <size_t... kLane>
  RL_VECTOR_INLINE Vector<T> narrowed(std::index_sequence<kLane...>) const {
    using Half = typename VectorOf<T, Lanes<Wide>::kWidth>::Type;
    return __builtin_shufflevector(__builtin_convertvector(parts[0], Half),
                                   __builtin_convertvector(parts[1], Half), kLane...);
  }
};

/// Moves between one vector's worth of dense rows of kLength elements and their kLength columns.
template <typename T, size_t kLength, bool kToRows>
struct Weave {
  using V = Vector<T>;
  static constexpr size_t kWidth = Lanes<T>::kWidth;

  RL_VECTOR_INLINE static void apply(V (&vectors)[4]) {
    constexpr auto kEach = std::make_index_sequence<kWidth>();
    const V a = pick<0>(vectors, kEach);
    const V b = pick<1>(vectors, kEach);
    const V c = pick<2 % kLength>(vectors, kEach);
    vectors[3] = pick<3 % kLength>(vectors, kEach);
    vectors[0] = a;
    vectors[1] = b;
    vectors[2] = c;
  }

  /// `stride` is that of the columns.
  static void move(const T* from, int64_t rows, int64_t stride, T* to) {
    for (int64_t row = 0; row < rows; row += kWidth) {
      V vectors[4] = {};
      for (size_t k = 0; k < kLength; ++k)
        vectors[k] =
            Lanes<T>::read(from + (kToRows ? k * stride + row : row * kLength + k * kWidth));
      apply(vectors);
      for (size_t k = 0; k < kLength; ++k)
        Lanes<T>::write(vectors[k], to + (kToRows ? row * kLength + k * kWidth : k * stride + row));
    }
  }

 private:
  static constexpr size_t source(size_t vector, size_t lane) {
    const size_t place = vector * kWidth + lane;
    return kToRows ? place % kLength * kWidth + place / kLength : lane * kLength + vector;
  }
  template <size_t kVector, size_t... kLane>
  RL_VECTOR_INLINE static V pick(const V (&v)[4], std::index_sequence<kLane...>) {
    const V low = __builtin_shufflevector(v[0], v[1], source(kVector, kLane) % (2 * kWidth)...);
    if constexpr (kLength == 2) return low;
    if constexpr (kLength == 3) {
      return __builtin_shufflevector(
          low, v[2],
          (source(kVector, kLane) < 2 * kWidth ? kLane : source(kVector, kLane) - kWidth)...);
    }
    const V high = __builtin_shufflevector(v[2], v[3], source(kVector, kLane) % (2 * kWidth)...);
    return __builtin_shufflevector(
        low, high, (source(kVector, kLane) < 2 * kWidth ? kLane : kLane + kWidth)...);
  }
};

/// Returns how many of the rows it has moved.
template <typename T, bool kToRows>
RL_VECTOR_INLINE int64_t weave(const T* from, int64_t rows, int64_t length, int64_t stride, T* to) {
  rows -= rows % Lanes<T>::kWidth;
  switch (length) {
    case 2: Weave<T, 2, kToRows>::move(from, rows, stride, to); return rows;
    case 3: Weave<T, 3, kToRows>::move(from, rows, stride, to); return rows;
    case 4: Weave<T, 4, kToRows>::move(from, rows, stride, to); return rows;
    default: return 0;
  }
}

template <typename T>
[[gnu::noinline]] void transpose_floats(const T* from, int64_t from_stride, int64_t rows,
                                        int64_t columns, T* to, int64_t to_stride) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const int64_t first_row =
      from_stride == columns ? weave<T, false>(from, rows, columns, to_stride, to) : 0;
  const int64_t first_column = first_row == 0 && to_stride == rows
                                   ? weave<T, true>(from, columns, rows, from_stride, to)
                                   : 0;
  for (int64_t row = first_row; row < rows; row += kWidth) {
    const int64_t height = std::min(kWidth, rows - row);
    for (int64_t column = first_column; column < columns; column += kWidth) {
      const int64_t width = std::min(kWidth, columns - column);
      Vector<T> square[kWidth];
      const T* in = from + row * from_stride + column;
#pragma GCC unroll 16
      for (int64_t i = 0; i < kWidth; ++i)
        square[i] = i < height ? read_some(in + i * from_stride, width) : Vector<T>{};
      Lanes<T>::transpose(square);
      T* out = to + column * to_stride + row;
#pragma GCC unroll 16
      for (int64_t i = 0; i < kWidth; ++i) {
        if (i < width) write_some(square[i], out + i * to_stride, height);
      }
    }
  }
}

/// Element j of row i becomes element i of row j.
template <typename T>
RL_VECTOR_INLINE void transpose_block(const T* from, int64_t from_stride, int64_t rows,
                                      int64_t columns, T* to, int64_t to_stride) {
  using Float = std::conditional_t<sizeof(T) == 4, float, double>;
  transpose_floats(reinterpret_cast<const Float*>(from), from_stride, rows, columns,
                   reinterpret_cast<Float*>(to), to_stride);
}

/// Shorter rows than this are worked on as columns, a lane for each.
template <typename T>
inline constexpr int64_t kShortRow = std::max<int64_t>(Lanes<T>::kWidth * 3 / 2, 8);

/// Calls `body(columns, stride, first row, count)` for the short rows of `shape`, some at a time.
template <typename T, typename Body>
RL_VECTOR_INLINE void for_rows_as_columns(const T* from, const LineShape& shape, const Body& body) {
  constexpr int64_t kRoom = 2 * kShortRow<T> * 2 * Lanes<T>::kWidth;
  alignas(64) T columns[kRoom];
  const int64_t stride = Lanes<T>::kWidth * (shape.length <= 4 ? 8 : 4);
  for (int64_t row = 0; row < shape.outer; row += stride) {
    const int64_t count = std::min(stride, shape.outer - row);
    transpose_block(from + row * shape.outer_stride, shape.outer_stride, count, shape.length,
                    columns, stride);
    body(columns, stride, row, count);
  }
}
