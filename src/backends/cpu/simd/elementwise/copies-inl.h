// Copies of planes. Elements of any dtype are moved as unsigned words of their size, and so through
// memcpy.

template <size_t kBytes>
using WordOf = std::conditional_t<
    kBytes == 1, uint8_t,
    std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes == 4, uint32_t, uint64_t>>>;

template <size_t kBytes>
RL_VECTOR_INLINE void move_bytes(std::byte* to, const std::byte* from) {
  if constexpr (kBytes <= 8) {
    WordOf<kBytes> word;
    __builtin_memcpy(&word, from, kBytes);
    __builtin_memcpy(to, &word, kBytes);
  } else {
    __builtin_memmove(to, from, kBytes);
  }
}

RL_VECTOR_INLINE Plane turned_over(const Plane& plane) {
  return {plane.data, plane.column_stride, plane.row_stride};
}

RL_VECTOR_INLINE bool is_packed(const Plane& plane, int64_t rows, int64_t columns) {
  return plane.column_stride == 1 && (rows == 1 || plane.row_stride == columns);
}

/// For elements of `kSize` bytes.
template <int64_t kSize>
class Copies {
 public:
  static void plane(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
    if (rows > 1 && (columns == 1 || (to.column_stride != 1 && to.row_stride == 1)))
      return along_rows(turned_over(to), turned_over(from), columns, rows);
    along_rows(to, from, rows, columns);
  }

 private:
  using Word = WordOf<kSize>;
  /// The side of a square of 16-byte vectors.
  static constexpr int64_t kSmallSide = 16 / kSize;

  static void along_rows(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
    if (to.column_stride != 1) return one_by_one(to, from, rows, columns);
    if constexpr (kSize <= 4) {
      if (columns == 3 && to.row_stride == 3 && from.row_stride == -3 && from.column_stride == 1)
        return reverse_pixels(to, from, rows,
                              std::make_index_sequence < kSize == 4 ? kLanes : kSmallSide > ());
    }
    if constexpr (kSize <= 8) {
      if (columns <= 4 && rows >= 8 && to.row_stride == columns &&
          (from.row_stride == 0 || from.row_stride == 1)) {
        if (columns == 2) return to_pixels<2>(to.data, from, rows);
        if (columns == 3) return to_pixels<3>(to.data, from, rows);
        if (columns == 4) return to_pixels<4>(to.data, from, rows);
      }
      if (from.column_stride == -1) return backwards(to, from, rows, columns);
      if (from.column_stride == 0) return spread(to, from, rows, columns);
      if (from.column_stride > 1 && from.column_stride <= 4 && columns >= 16) {
        if (from.column_stride == 2) return from_pixels<2>(to, from, rows, columns);
        if (from.column_stride == 3) return from_pixels<3>(to, from, rows, columns);
        return from_pixels<4>(to, from, rows, columns);
      }
      if (from.column_stride > 1 && from.row_stride == 1) {
        if constexpr (kSize >= 4) {
          if (std::min(rows, columns) >= Lanes<Word>::kWidth)
            return transpose<Lanes<Word>::kWidth>(to, from, rows, columns);
        }
        if (std::min(rows, columns) >= kSmallSide)
          return transpose<kSmallSide>(to, from, rows, columns);
      }
    }
    from.column_stride == 1 ? dense(to, from, rows, columns) : one_by_one(to, from, rows, columns);
  }

  RL_VECTOR_INLINE static std::byte* row_of(const Plane& plane, int64_t row) {
    return plane.data + row * plane.row_stride * kSize;
  }

  [[gnu::noinline]] static void one_by_one(Plane to, Plane from, int64_t rows, int64_t columns) {
    // Very short rows, such as coordinates, go along the long side.
    if (columns < 4 && rows > 4 * columns) {
      to = turned_over(to);
      from = turned_over(from);
      std::swap(rows, columns);
    }
    for (int64_t row = 0; row < rows; ++row) {
      std::byte* const out = row_of(to, row);
      const std::byte* const in = row_of(from, row);
      const auto move = [&](int64_t i) __attribute__((always_inline)) {
        move_bytes<kSize>(out + i * to.column_stride * kSize, in + i * from.column_stride * kSize);
      };
      // In fours, so that no address waits for the one before it.
      int64_t i = 0;
      for (; i + 4 <= columns; i += 4) {
        for (int k = 0; k < 4; ++k) move(i + k);
      }
      for (; i < columns; ++i) move(i);
    }
  }

  RL_VECTOR_INLINE static void move_with(RowMover RowMovers::*mover, const Plane& to,
                                         const Plane& from, int64_t rows, int64_t width) {
    ((kSize == 4 ? kMapLoops.float_rows : kMapLoops.double_rows).*
     mover)({to.data, to.row_stride * kSize, nullptr, from.data, from.row_stride * kSize, nullptr,
             rows, width});
  }

  /// Rows of at least kPiece bytes, whose last piece may overlap the one before it.
  template <int64_t kPiece>
  static void in_pieces(Plane to, Plane from, int64_t rows, int64_t bytes) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t at = 0; at < bytes; at += kPiece) {
        const int64_t start = std::min(at, bytes - kPiece);
        move_bytes<kPiece>(row_of(to, row) + start, row_of(from, row) + start);
      }
    }
  }

  static void dense(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
    if constexpr (kSize >= 4) {
      move_with(&RowMovers::copy, to, from, rows, kSize == 16 ? 2 * columns : columns);
    } else {
      const int64_t bytes = columns * kSize;
      if (bytes < 4) return one_by_one(to, from, rows, columns);
      if (bytes < 16) return in_pieces<4>(to, from, rows, bytes);
      if (bytes < 128) return in_pieces<16>(to, from, rows, bytes);
      for (int64_t row = 0; row < rows; ++row)
        std::memmove(row_of(to, row), row_of(from, row), bytes);
    }
  }

  static void spread(Plane to, Plane from, int64_t rows, int64_t columns) {
    if constexpr (kSize >= 4) {
      move_with(&RowMovers::spread, to, from, rows, columns);
    } else {
      for (int64_t row = 0; row < rows; ++row) {
        std::byte word[kSize];
        move_bytes<kSize>(word, row_of(from, row));
        for (int64_t i = 0; i < columns; ++i) move_bytes<kSize>(row_of(to, row) + i * kSize, word);
      }
    }
  }

  // Knowing the count of channels, the compiler shuffles vectors.

  template <int64_t kChannels>
  [[gnu::noinline]] static void interleave(std::byte* __restrict to,
                                           const std::byte* __restrict from, int64_t plane,
                                           int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t k = 0; k < kChannels; ++k)
        move_bytes<kSize>(to + (kChannels * i + k) * kSize, from + (k * plane + i) * kSize);
    }
  }

  /// From a plane for each channel, or from one pixel that is broadcast.
  template <int64_t kChannels>
  static void to_pixels(std::byte* to, const Plane& from, int64_t count) {
    if (from.row_stride == 1)
      return interleave<kChannels>(to, from.data, from.column_stride, count);
    Word pixel[kChannels];
    for (int64_t k = 0; k < kChannels; ++k)
      __builtin_memcpy(pixel + k, from.data + k * from.column_stride * kSize, kSize);
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t k = 0; k < kChannels; ++k)
        __builtin_memcpy(to + (kChannels * i + k) * kSize, pixel + k, kSize);
    }
  }

  template <int64_t kChannels>
  [[gnu::noinline]] static void pick(std::byte* __restrict to, const std::byte* __restrict from,
                                     int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      move_bytes<kSize>(to + i * kSize, from + kChannels * i * kSize);
  }

  template <int64_t kChannels>
  static void from_pixels(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
    for (int64_t row = 0; row < rows; ++row)
      pick<kChannels>(row_of(to, row), row_of(from, row), columns);
  }

  /// `from` is the last channel of the first pixel.
  template <int64_t kChannels>
  [[gnu::noinline]] static void mirror_pixels(std::byte* __restrict to,
                                              const std::byte* __restrict from, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t k = 0; k < kChannels; ++k)
        move_bytes<kSize>(to + (kChannels * i + k) * kSize, from + (kChannels * i - k) * kSize);
    }
  }

  template <size_t... kLane>
  RL_VECTOR_INLINE static void reverse_rows(Plane to, Plane from, int64_t rows, int64_t columns,
                                            std::index_sequence<kLane...>) {
    constexpr int64_t kWidth = sizeof...(kLane);
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t at = 0; at < columns; at += kWidth) {
        const int64_t start = std::min(at, columns - kWidth);
        typename VectorOf<Word, kWidth>::Type piece;
        __builtin_memcpy(&piece, row_of(from, row) - (start + kWidth - 1) * kSize, sizeof piece);
        piece = __builtin_shufflevector(piece, piece, (kWidth - 1 - kLane)...);
        __builtin_memcpy(row_of(to, row) + start * kSize, &piece, sizeof piece);
      }
    }
  }

  /// Pixels of three channels, last to first. The next store overwrites the lanes that are left
  /// over.
  template <size_t... kLane>
  [[gnu::noinline]] static void reverse_pixels(Plane to, Plane from, int64_t count,
                                               std::index_sequence<kLane...>) {
    constexpr int64_t kWidth = sizeof...(kLane);
    constexpr int64_t kPixels = kWidth / 3;
    for (; 3 * count >= kWidth; count -= kPixels) {
      typename VectorOf<Word, kWidth>::Type piece;
      __builtin_memcpy(&piece, from.data - (kWidth - 3) * kSize, sizeof piece);
      piece = __builtin_shufflevector(
          piece, piece, (kLane < 3 * kPixels ? kWidth - 3 - kLane / 3 * 3 + kLane % 3 : 0)...);
      __builtin_memcpy(to.data, &piece, sizeof piece);
      to.data += 3 * kPixels * kSize;
      from.data -= 3 * kPixels * kSize;
    }
    one_by_one(to, from, count, 3);
  }

  [[gnu::noinline]] static void backwards(Plane to, Plane from, int64_t rows, int64_t columns) {
    // Not every processor with wider vectors shuffles bytes across them.
    constexpr int64_t kWide = std::min<int64_t>(4 * kLanes, kSize == 1 ? 32 : 64) / kSize;
    if (columns >= kWide)
      return reverse_rows(to, from, rows, columns, std::make_index_sequence<kWide>());
    if (columns >= kSmallSide)
      return reverse_rows(to, from, rows, columns, std::make_index_sequence<kSmallSide>());
    const bool has_pixels = to.row_stride == columns && from.row_stride == columns;
    if constexpr (kSmallSide > 3) {
      if (has_pixels && columns == 3) return mirror_pixels<3>(to.data, from.data, rows);
    }
    if constexpr (kSize == 1) {
      if (has_pixels && columns == 4) return mirror_pixels<4>(to.data, from.data, rows);
    }
    one_by_one(to, from, rows, columns);
  }

  /// Each round interleaves the first half of the lines with the second.
  template <typename V, size_t... kLane>
  RL_VECTOR_INLINE static void transpose_small(V (&lines)[kSmallSide],
                                               std::index_sequence<kLane...>) {
    constexpr int64_t kHalf = kSmallSide / 2;
#pragma GCC unroll 4
    for (int64_t round = 1; round < kSmallSide; round *= 2) {
      V mixed[kSmallSide];
#pragma GCC unroll 8
      for (int64_t i = 0; i < kHalf; ++i) {
        mixed[2 * i] = __builtin_shufflevector(lines[i], lines[i + kHalf],
                                               (kLane / 2 + kLane % 2 * kSmallSide)...);
        mixed[2 * i + 1] = __builtin_shufflevector(lines[i], lines[i + kHalf],
                                                   (kHalf + kLane / 2 + kLane % 2 * kSmallSide)...);
      }
#pragma GCC unroll 16
      for (int64_t i = 0; i < kSmallSide; ++i) lines[i] = mixed[i];
    }
  }

  template <int64_t kSide>
  RL_VECTOR_INLINE static void transpose_square(std::byte* to, int64_t to_step,
                                                const std::byte* from, int64_t from_step) {
    typename VectorOf<Word, kSide>::Type lines[kSide];
#pragma GCC unroll 16
    for (int64_t i = 0; i < kSide; ++i) {
      typename VectorOf<Word, kSide>::Type line;
      __builtin_memcpy(&line, from + i * from_step, sizeof line);
      lines[i] = line;
    }
    if constexpr (kSide == kSmallSide) {
      transpose_small(lines, std::make_index_sequence<kSide>());
    } else {
      Lanes<Word>::transpose(lines);
    }
#pragma GCC unroll 16
    for (int64_t i = 0; i < kSide; ++i) {
      const auto line = lines[i];
      __builtin_memcpy(to + i * to_step, &line, sizeof line);
    }
  }

  /// For `from` dense along its columns and `to` along its rows. The last squares may overlap.
  template <int64_t kSide>
  [[gnu::noinline]] static void transpose(Plane to, Plane from, int64_t rows, int64_t columns) {
    for (int64_t down = 0; down < rows; down += kSide) {
      const int64_t row = std::min(down, rows - kSide);
      for (int64_t across = 0; across < columns; across += kSide) {
        const int64_t column = std::min(across, columns - kSide);
        transpose_square<kSide>(row_of(to, row) + column * kSize, to.row_stride * kSize,
                                from.data + (column * from.column_stride + row) * kSize,
                                from.column_stride * kSize);
      }
    }
  }
};
