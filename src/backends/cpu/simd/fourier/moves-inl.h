// Between lines in memory and the lanes of a tile.

/// Shorter lines move one T at a time. Only the widest vectors move a part of themselves quickly.
template <typename T>
inline constexpr int64_t kLeastToTranspose = kLanes == 16 ? 4 : Lanes<T>::kWidth;

/// A square at a time, of which the last may overlap the one before it.
template <bool kWhole, typename T>
void load_along(const TileLines<const T>& lines, Span<int32_t> places, Vector<T>* tile) {
  using L = Lanes<T>;
  const auto size = static_cast<int64_t>(places.size());
  for (int64_t next = 0; next < size; next += L::kWidth) {
    const int64_t start = kWhole ? std::min(next, size - L::kWidth) : 0;
    const T* const from = lines.data + start;
    const int32_t* const place = places.data() + start;
    Vector<T> square[L::kWidth];
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i)
      square[i] = read_up_to(from + lines.offsets[i], kWhole ? L::kWidth : size);
    L::transpose(square);
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i) {
      if (kWhole || i < size) tile[place[i]] = square[i];
    }
  }
}

/// A vector for each line, of which the first `count` lanes are picked from the tile.
template <typename T>
RL_VECTOR_INLINE void pick_square(const Vector<T>* tile, const int32_t* picks, int64_t count,
                                  T scale, Vector<T> (&square)[Lanes<T>::kWidth]) {
#pragma GCC unroll 16
  for (int64_t i = 0; i < Lanes<T>::kWidth; ++i) square[i] = tile[picks[i < count ? i : 0]] * scale;
  Lanes<T>::transpose(square);
}

/// Long lines may all fall in the same sets of L1, so each is written several vectors at a time.
/// Returns how far it came.
template <typename T>
int64_t store_long_lines(const TileLines<T>& lines, Span<int32_t> picks, const Vector<T>* tile,
                         T scale) {
  using L = Lanes<T>;
  constexpr int64_t kSquares = 8;
  int64_t start = 0;
  for (; start + kSquares * L::kWidth <= std::ssize(picks); start += kSquares * L::kWidth) {
    Vector<T> squares[kSquares][L::kWidth];
    for (int64_t k = 0; k < kSquares; ++k) {
      Vector<T> square[L::kWidth];
      pick_square(tile, picks.data() + start + k * L::kWidth, L::kWidth, scale, square);
#pragma GCC unroll 16
      for (int64_t i = 0; i < L::kWidth; ++i) squares[k][i] = square[i];
    }
    for (int64_t i = 0; i < lines.count; ++i) {
      T* const to = lines.data + lines.offsets[i] + start;
#pragma GCC unroll 8
      for (int64_t k = 0; k < kSquares; ++k) L::write(squares[k][i], to + k * L::kWidth);
    }
  }
  return start;
}

template <bool kWhole, typename T>
void store_along(const TileLines<T>& lines, Span<int32_t> picks, const Vector<T>* tile, T scale) {
  using L = Lanes<T>;
  constexpr int64_t kLong = 4096 / sizeof(T);
  const auto size = static_cast<int64_t>(picks.size());
  const int64_t count = lines.count;
  int64_t next = kWhole && size >= kLong ? store_long_lines(lines, picks, tile, scale) : 0;
  for (; next < size; next += L::kWidth) {
    const int64_t start = kWhole ? std::min(next, size - L::kWidth) : 0;
    T* const to = lines.data + start;
    Vector<T> square[L::kWidth];
    pick_square(tile, picks.data() + start, kWhole ? L::kWidth : size, scale, square);
#pragma GCC unroll 16
    for (int64_t i = 0; i < L::kWidth; ++i) {
      if (i < count) write_up_to(square[i], to + lines.offsets[i], kWhole ? L::kWidth : size);
    }
  }
}

/// Where the lines' numbers lie side by side: in memory, and on their way through the tile.
template <typename T>
RL_VECTOR_INLINE auto numbers_in_memory(const TileLines<T>& lines) {
  return [first = lines.data + lines.offsets[0], step = lines.step](int64_t i) {
    return first + i * step;
  };
}
template <typename T>
RL_VECTOR_INLINE auto numbers_in_tile(int64_t parts, Span<int32_t> vectors, T* tile) {
  return [=](int64_t i) { return tile + (vectors[i * parts] & -parts) * Lanes<T>::kWidth; };
}

/// Copies between `kPiece` and twice as many bytes for each number of a line, as two pieces.
template <size_t kPiece, typename Ends>
RL_VECTOR_INLINE void copy_pieces(int64_t numbers, size_t bytes, const Ends& ends) {
  if constexpr (kPiece > 4) {
    if (bytes < kPiece) return copy_pieces<kPiece / 2>(numbers, bytes, ends);
  }
  for (int64_t i = 0; i < numbers; ++i) {
    const auto [from, to] = ends(i);
    __builtin_memcpy(to, from, kPiece);
    __builtin_memcpy(reinterpret_cast<char*>(to) + (bytes - kPiece),
                     reinterpret_cast<const char*>(from) + (bytes - kPiece), kPiece);
  }
}

/// Copies each run of adjacent lines to or from its share of a point, or of a real line's vector.
template <typename Stored, typename T = std::remove_const_t<Stored>>
void copy_runs(const TileLines<Stored>& lines, Span<int32_t> vectors, T* tile) {
  const int64_t parts = lines.parts;
  const int64_t step = lines.step;
  const auto numbers = static_cast<int64_t>(vectors.size() >> (parts - 1));
  for (int64_t lane = 0, end = 1; lane < lines.count; lane = end++) {
    while (end < lines.count && lines.offsets[end] == lines.offsets[end - 1] + parts) ++end;
    Stored* const run = lines.data + lines.offsets[lane];
    const auto share = numbers_in_tile(parts, vectors, tile + lane * parts);
    const auto ends = [=](int64_t i) __attribute__((always_inline)) {
      if constexpr (std::is_const_v<Stored>) {
        return std::pair(run + i * step, share(i));
      } else {
        return std::pair(share(i), run + i * step);
      }
    };
    copy_pieces<sizeof(Vector<T>)>(numbers, (end - lane) * parts * sizeof(T), ends);
  }
}

/// Vectors of numbers that lie side by side at `source(i)`, which may be their own point.
template <typename T, typename Source>
RL_VECTOR_INLINE void load_across(int64_t parts, Span<int32_t> places, Vector<T>* tile,
                                  const Source& source) {
  const auto size = static_cast<int64_t>(places.size());
  if (parts == 1) {
    for (int64_t i = 0; i < size; ++i) tile[places[i]] = Lanes<T>::read(source(i));
    return;
  }
  for (int64_t i = 0; i < size / 2; ++i) {
    const Point<T> point = read_numbers<T>(source(i));
    tile[places[2 * i]] = point.re;
    tile[places[2 * i + 1]] = point.im;
  }
}

template <typename T, typename Target>
RL_VECTOR_INLINE void store_across(int64_t parts, Span<int32_t> picks, const Vector<T>* tile,
                                   T scale, const Target& target) {
  const auto size = static_cast<int64_t>(picks.size());
  if (parts == 1) {
    for (int64_t i = 0; i < size; ++i) Lanes<T>::write(tile[picks[i]] * scale, target(i));
    return;
  }
  for (int64_t i = 0; i < size / 2; ++i)
    write_numbers(Point<T>{tile[picks[2 * i]] * scale, tile[picks[2 * i + 1]] * scale}, target(i));
}

/// Where the T of this number lies in each line.
template <typename T>
RL_VECTOR_INLINE T* part_of_lines(const TileLines<T>& lines, int64_t i) {
  return lines.data + (lines.parts == 1 ? i * lines.step : i / 2 * lines.step + i % 2);
}

template <typename T>
void load_singly(const TileLines<const T>& lines, Span<int32_t> places, Vector<T>* tile) {
  for (size_t i = 0; i < places.size(); ++i) {
    const T* const from = part_of_lines(lines, i);
    Vector<T> value{};
#pragma GCC unroll 16
    for (int64_t lane = 0; lane < Lanes<T>::kWidth; ++lane) value[lane] = from[lines.offsets[lane]];
    tile[places[i]] = value;
  }
}

template <typename T>
void store_singly(const TileLines<T>& lines, Span<int32_t> picks, const Vector<T>* tile, T scale) {
  for (size_t i = 0; i < picks.size(); ++i) {
    T* const to = part_of_lines(lines, i);
    const Vector<T> value = tile[picks[i]] * scale;
#pragma GCC unroll 16
    for (int64_t lane = 0; lane < Lanes<T>::kWidth; ++lane) {
      if (lane < lines.count) to[lines.offsets[lane]] = value[lane];
    }
  }
}

template <typename T>
void load_tile(const TileLines<const T>& lines, Span<int32_t> places, T* room) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  auto* const tile = reinterpret_cast<Vector<T>*>(room);
  const auto size = static_cast<int64_t>(places.size());
  if (lines.fill_vectors)
    return load_across<T>(lines.parts, places, tile, numbers_in_memory(lines));
  if (size < kLeastToTranspose<T>) return load_singly(lines, places, tile);
  if (lines.step == lines.parts)
    return (size >= kWidth ? load_along<true, T> : load_along<false, T>)(lines, places, tile);
  // Stale lanes could be subnormal, and so slow.
  for (int64_t i = 0; i < size && lines.count < kWidth; ++i) tile[places[i]] = Vector<T>{};
  copy_runs(lines, places, room);
  if (lines.parts == 2) load_across<T>(2, places, tile, numbers_in_tile(2, places, room));
}

template <typename T>
void store_tile(const TileLines<T>& lines, Span<int32_t> picks, T* room, T scale) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const auto* const tile = reinterpret_cast<const Vector<T>*>(room);
  const auto size = static_cast<int64_t>(picks.size());
  if (lines.fill_vectors)
    return store_across(lines.parts, picks, tile, scale, numbers_in_memory(lines));
  if (size < kLeastToTranspose<T>) return store_singly(lines, picks, tile, scale);
  if (lines.step == lines.parts)
    return (size >= kWidth ? store_along<true, T> : store_along<false, T>)(lines, picks, tile,
                                                                           scale);
  store_across(lines.parts, picks, tile, scale, numbers_in_tile(lines.parts, picks, room));
  copy_runs(lines, picks, room);
}
