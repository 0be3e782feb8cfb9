// Matrix products over operands that are read where they lie.

/// A tile of so many sums has time to fetch a cache line at each step.
inline constexpr int kBusyTile = 12;

/// With kPart, its one vector has only the product's few columns.
template <typename T, int kRows, int kVectors, bool kPart>
RL_VECTOR_INLINE void multiply_plain_tile(const PlainProduct<T>& product, const T* left,
                                          const T* right, T* out, Lookahead::Range ahead) {
  using S = Lanes<T>;
  typename S::V sums[kRows][kVectors] = {};
  const Stretch<!kPart> at{0, product.columns * kFloatsIn<T>};
  const int64_t row_step = product.left_row_step;
  const int64_t depth_step = product.left_depth_step;
  const int64_t right_step = product.right_step;
  for (int64_t k = product.depth; k > 0; --k, left += depth_step, right += right_step) {
    if (kRows * kVectors >= kBusyTile && ahead.begin < ahead.end) {
      __builtin_prefetch(ahead.begin, 0, 2);
      ahead.begin += 64;
    }
#pragma GCC unroll 6
    for (int r = 0; r < kRows; ++r) {
      const typename S::V factor = S::all(left[r * row_step]);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        sums[r][v] = S::fused(factor, read_as<T>(at, right + v * S::kWidth), sums[r][v]);
      }
    }
  }
#pragma GCC unroll 6
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      at.write(__builtin_bit_cast(Vec, sums[r][v]),
               reinterpret_cast<float*>(out + r * product.out_step + v * S::kWidth));
    }
  }
}

/// All rows of all the matrices by kVectors vectors. A last tile overlaps the one before it.
template <typename T, int kRows, int kVectors, bool kPart>
[[gnu::noinline]] void multiply_plain_tiles(const PlainProduct<T>& given, int64_t column) {
  const PlainProduct<T> product = given;
  Lookahead* const lookahead = Lookahead::current();
  for (int64_t matrix = 0; matrix < product.count; ++matrix) {
    for (int64_t next = 0; next < product.rows; next += kRows) {
      const int64_t row = std::min(next, product.rows - kRows);
      multiply_plain_tile<T, kRows, kVectors, kPart>(
          product, product.left + matrix * product.left_matrix_step + row * product.left_row_step,
          product.right + matrix * product.right_matrix_step + column,
          product.out + (matrix * product.rows + row) * product.out_step + column,
          kRows * kVectors >= kBusyTile && lookahead != nullptr
              ? lookahead->take(product.depth * 64)
              : Lookahead::Range());
    }
  }
}

template <typename T, int kVectors, bool kPart = false>
void multiply_plain_band(const PlainProduct<T>& product, int64_t column) {
  if constexpr (kVectors == 4) {
    if (product.rows >= 6) return multiply_plain_tiles<T, 6, kVectors, kPart>(product, column);
  }
  if (product.rows >= 4) return multiply_plain_tiles<T, 4, kVectors, kPart>(product, column);
  if constexpr (kVectors == 1) {
    if (product.rows == 3) return multiply_plain_tiles<T, 3, kVectors, kPart>(product, column);
  }
  multiply_plain_tiles<T, 1, kVectors, kPart>(product, column);
}

template <typename T>
void multiply_plain(const PlainProduct<T>& product) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  constexpr int kWidest = kPanelVectors == 4 ? 4 : 3;
  const int64_t columns = product.columns;
  if (columns < kWidth) return multiply_plain_band<T, 1, true>(product, 0);
  int64_t column = 0;
  // One row needs more independent sums to keep the multipliers busy.
  for (; product.rows == 1 && column + 8 * kWidth <= columns; column += 8 * kWidth) {
    multiply_plain_tiles<T, 1, 8, false>(product, column);
  }
  for (; column + kWidest * kWidth <= columns; column += kWidest * kWidth)
    multiply_plain_band<T, kWidest>(product, column);
  if (columns - column > kWidth && columns >= 2 * kWidth) {
    multiply_plain_band<T, 2>(product, std::min(column, columns - 2 * kWidth));
    column += 2 * kWidth;
  }
  for (; column < columns; column += kWidth) {
    multiply_plain_band<T, 1>(product, std::min(column, columns - kWidth));
  }
}
