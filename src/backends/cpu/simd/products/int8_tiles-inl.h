// Layers whose sums are so short that they must become codes without leaving their registers.

template <int kRows, int kVectors>
struct CodeTile {
  /// The vectors that a row takes among the four that make one of codes.
  static constexpr int kSlots = kVectors == 3 ? 4 : kVectors;
  static constexpr int kRowsTogether = 4 / kSlots;
  static constexpr int64_t kRowBytes = kSlots * kLanes;

  RL_VECTOR_INLINE explicit CodeTile(const ColumnTerms& terms) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      const Vec start =
          __builtin_bit_cast(Vec, Lanes<uint32_t>::read(terms.corrections + v * kLanes));
#pragma GCC unroll 16
      for (int r = 0; r < kRows; ++r) sums[r][v] = start;
    }
  }

  RL_VECTOR_INLINE void scale(const ColumnTerms& terms) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      const Vec offsets = load(terms.offsets + v * kLanes);
      const Vec factors = load(terms.factors + v * kLanes);
#pragma GCC unroll 16
      for (int r = 0; r < kRows; ++r) {
        const auto exact = __builtin_bit_cast(Vector<int32_t>, sums[r][v]);
        sums[r][v] =
            (__builtin_bit_cast(Vec, __builtin_convertvector(exact, Vector<float>)) + offsets) *
            factors;
      }
    }
  }

  /// The rows from `first` on that make one vector of codes. It moves `out` past them.
  RL_VECTOR_INLINE void write_four(int first, const CodeRounder& rounded, uint8_t*& out,
                                   int64_t stride, int64_t rows, int64_t columns) {
    Vec four[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i)
      four[i] = sums[first + i / kSlots][std::min(i % kSlots, kVectors - 1)];
    write_rows(rounded(four), out, stride, rows, columns,
               std::make_index_sequence<kRowsTogether>());
  }

  RL_VECTOR_INLINE void write(const ColumnTerms& terms, const CodeRounder& rounded, uint8_t* out,
                              int64_t stride, int64_t rows, int64_t columns) {
    scale(terms);
#pragma GCC unroll 8
    for (int r = 0; r < kRows; r += kRowsTogether)
      write_four(r, rounded, out, stride, rows - r, columns);
  }

  Vec sums[kRows][kVectors];

 private:
  template <size_t... kRow>
  RL_VECTOR_INLINE static void write_rows(Vec codes, uint8_t*& out, int64_t stride, int64_t rows,
                                          int64_t columns, std::index_sequence<kRow...>) {
    const auto write_row = [&](int64_t row, auto words) __attribute__((always_inline)) {
      if (row >= rows) return;
      if (columns == kRowBytes) {
        std::memcpy(out, &words, kRowBytes);
      } else {
        store_octets(widened(words, std::make_index_sequence<kLanes>()), out, columns);
      }
      advance(out, stride);
    };
    (write_row(kRow, part<kRow>(codes, std::make_index_sequence<kRowBytes / 4>())), ...);
  }

  template <size_t kRow, size_t... kWord>
  RL_VECTOR_INLINE static auto part(Vec codes, std::index_sequence<kWord...>) {
    const auto words = __builtin_bit_cast(Vector<uint32_t>, codes);
    return __builtin_shufflevector(words, words, (kRow * sizeof...(kWord) + kWord)...);
  }
  template <typename Part, size_t... kWord>
  RL_VECTOR_INLINE static Vec widened(Part words, std::index_sequence<kWord...>) {
    return __builtin_bit_cast(
        Vec, __builtin_shufflevector(words, words, (kWord < kRowBytes / 4 ? int{kWord} : -1)...));
  }
};

/// One step in depth: a word of each left row, by vectors of weights.
template <typename A, int kRows, int kVectors>
RL_VECTOR_INLINE void add_word_products(const uint8_t* left, int64_t step, const float* weights,
                                        Vec (&sums)[kRows][kVectors]) {
  for_each_pass<A>([&]<typename Pass>(Pass) RL_INLINED {
    Vec right[kVectors];
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) right[v] = in_register(Pass::weights(weights + v * kLanes));
#pragma GCC unroll 8
    for (int r = 0; r < kRows; ++r) {
      uint32_t word;
      std::memcpy(&word, left + r * step, sizeof word);
      const Vec repeated = Pass::taken(repeated_word(word));
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v)
        sums[r][v] = Pass::add_product(repeated, right[v], sums[r][v]);
    }
  });
}

/// Tiles one below the other, of the panel that begins at `column`.
template <typename A, int kRows, int kVectors>
[[gnu::noinline]] void shallow_stack(const ShallowProduct& given, const CodeRows& codes,
                                     int64_t row, int64_t tiles, int64_t column) {
  const ShallowProduct product = given;
  const int64_t depth = std::ssize(product.segments) * product.segment_words;
  const float* const panel = product.panels + column * depth;
  const ColumnTerms terms = codes.terms.from(column);
  const CodeRounder rounded(codes.rounding.zero_point, codes.rounding.lowest);
  const int64_t stride = codes.stride;
  const int64_t columns = std::min(codes.columns - column, kVectors * kLanes);
  const float* fetch = panel + depth * kVectors * kLanes;
  const int64_t share = product.fetches && kRows >= kTileRows ? 1 + depth * kVectors / tiles : 0;
  const uint8_t* first = product.left + row * product.step;
  for (uint8_t* out = codes.data + row * stride + column; tiles > 0;
       --tiles, advance(out, kRows * stride), advance(first, kRows * product.step)) {
    CodeTile<kRows, kVectors> tile(terms);
    const float* weights = panel;
    int64_t unfetched = share;
    for (const int64_t segment : product.segments) {
      const uint8_t* left = first + segment;
      const uint8_t* const end = left + 4 * product.segment_words;
      do {
        if (unfetched-- > 0) __builtin_prefetch(std::exchange(fetch, fetch + kLanes), 0, 2);
        add_word_products<A>(left, product.step, weights, tile.sums);
        weights += kVectors * kLanes;
        advance(left, 4);
      } while (left != end);
    }
    tile.write(terms, rounded, out, stride, kRows, columns);
  }
}

template <typename A, int kVectors>
void shallow_panel(const ShallowProduct& product, const CodeRows& out, int64_t column) {
  if constexpr (kVectors > 1) {
    if (out.columns - column <= (kVectors - 1) * kLanes)
      return shallow_panel<A, kVectors - 1>(product, out, column);
  }
  constexpr int kRows = kVectors == 1 ? 8 : kTileRows;
  constexpr int kLastRows = kVectors == 1 ? 4 : 2;
  const int64_t tiles = out.count / kRows;
  if (tiles > 0) shallow_stack<A, kRows, kVectors>(product, out, 0, tiles, column);
  // The last may write some rows again.
  for (int64_t row = tiles * kRows; row < out.count; row += kLastRows)
    shallow_stack<A, kLastRows, kVectors>(product, out, std::min(row, out.count - kLastRows), 1,
                                          column);
}

inline bool has_small_codes(const ShallowProduct& product, int64_t rows) {
  // Rows that lie whole words apart are looked through together.
  const int64_t apart = product.step % 4 == 0 ? 1 : product.step % 2 == 0 ? 2 : 4;
  PairSums sums;
  for (int64_t first = 0; first < apart; ++first) {
    const int64_t words = (rows - 1 - first) / apart * apart * product.step / 4;
    for (const int64_t segment : product.segments)
      sums.add(product.left + first * product.step + segment, words + product.segment_words);
  }
  return sums.are_small();
}

template <typename A>
void multiply_shallow(const ShallowProduct& product, const CodeRows& out) {
  if constexpr (kHasWayForSmall<A>) {
    if (has_small_codes(product, out.count))
      return multiply_shallow<typename A::ForSmall>(product, out);
  }
  for (int64_t column = 0; column < out.columns; column += kPanelVectors * kLanes)
    shallow_panel<A, kPanelVectors>(product, out, column);
}

template <typename A>
bool interleave_lines(const uint8_t* const* four_lines, int64_t count, float* words) {
  const uint8_t* const lines[] = {four_lines[0], four_lines[1], four_lines[2], four_lines[3]};
  PairSums sums;
  for_each_code_stretch(
      count, [&](auto at) __attribute__((always_inline)) {
        Vec rows[] = {at.read(lines[0]), at.read(lines[1]), at.read(lines[2]), at.read(lines[3])};
        interleave_octets(rows);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
          store(rows[i], words + at.start + i * kLanes);
          if (kHasWayForSmall<A>) sums.add(rows[i]);
        }
      });
  return kHasWayForSmall<A> && sums.are_small();
}

/// So many vectors of channels, from `channel` on.
template <typename A, int kVectors, int kPixels>
RL_VECTOR_INLINE void convolve_pixels(const InterleavedTaps& input, const CodeRows& out,
                                      const CodeRounder& rounded, int64_t x, int64_t channel) {
  const ColumnTerms terms{out.terms.corrections + channel, out.terms.offsets + channel,
                          out.terms.factors + channel};
  CodeTile<kPixels, kVectors> tile(terms);
  const float* weights = input.weights + channel;
  for (const int64_t tap : input.taps) {
    for_each_pass<A>([&]<typename Pass>(Pass) RL_INLINED {
      Vec right[kVectors];
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) right[v] = Pass::weights(weights + v * kLanes);
      const float* pixel = input.pixels + x * input.step + tap + channel;
#pragma GCC unroll 8
      for (int r = 0; r < kPixels; ++r, advance(pixel, input.step)) {
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) {
          tile.sums[r][v] =
              Pass::add_product(Pass::taken(load(pixel + v * kLanes)), right[v], tile.sums[r][v]);
        }
      }
    });
    weights += out.columns;
  }
  tile.write(terms, rounded, out.data + x * out.stride + channel, out.stride, out.count - x,
             kVectors * kLanes);
}

/// So many blocks of kVectors vectors of channels, from `first` on.
template <typename A, int kVectors>
[[gnu::noinline]] void convolve_channels(const InterleavedTaps input, const CodeRows out,
                                         int64_t first, int64_t blocks) {
  // Sums take half of the registers.
  constexpr int kPixels = std::min<int>(4 * kPanelVectors / kVectors, InterleavedTaps::kTilePixels);
  const CodeRounder rounded(out.rounding.zero_point, out.rounding.lowest);
  for (int64_t channel = first; blocks > 0; --blocks, channel += kVectors * kLanes) {
    int64_t x = 0;
    for (; x + kPixels / 2 < out.count; x += kPixels)
      convolve_pixels<A, kVectors, kPixels>(input, out, rounded, x, channel);
    if (x < out.count) convolve_pixels<A, kVectors, kPixels / 2>(input, out, rounded, x, channel);
  }
}

template <typename A>
void convolve_interleaved(const InterleavedTaps& input, const CodeRows& out) {
  if constexpr (kHasWayForSmall<A>) {
    if (input.are_small) return convolve_interleaved<typename A::ForSmall>(input, out);
  }
  const int64_t blocks = out.columns / (4 * kLanes);
  if (blocks > 0) convolve_channels<A, 4>(input, out, 0, blocks);
  // The last may write some channels again.
  for (int64_t rest = out.columns - blocks * 4 * kLanes; rest > 0;) {
    const bool is_pair = rest > kLanes && out.columns >= 2 * kLanes;
    const int64_t width = is_pair ? 2 * kLanes : kLanes;
    (is_pair ? convolve_channels<A, 2>
             : convolve_channels<A, 1>)(input, out, out.columns - std::max(rest, width), 1);
    rest -= width;
  }
}
