// Matrix products over operands that are read where they lie.

template <typename T, int kRows, int kVectors>
[[gnu::noinline]] void multiply_plain_tile(const PlainProduct<T>& product, int64_t row,
                                           int64_t column) {
  using S = Series<T>;
  typename S::V sums[kRows][kVectors] = {};
  const int64_t row_step = product.left_row_step;
  const int64_t depth_step = product.left_depth_step;
  const int64_t right_step = product.right_step;
  const T* left = product.left + row * row_step;
  const T* right = product.right + column;
  for (int64_t k = product.depth; k > 0; --k, left += depth_step, right += right_step) {
#pragma GCC unroll 4
    for (int r = 0; r < kRows; ++r) {
      const typename S::V factor = S::all(left[r * row_step]);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        sums[r][v] = S::fused(factor, S::read(right + v * S::kWidth), sums[r][v]);
      }
    }
  }
#pragma GCC unroll 4
  for (int r = 0; r < kRows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      S::write(sums[r][v], product.out + (row + r) * product.out_step + column + v * S::kWidth);
    }
  }
}

/// All rows by kVectors vectors. A last tile overlaps the one before it.
template <typename T, int kVectors>
void multiply_plain_band(const PlainProduct<T>& product, int64_t column) {
  constexpr int kRows = 4;
  if (product.rows < kRows) {
    for (int64_t row = 0; row < product.rows; ++row)
      multiply_plain_tile<T, 1, kVectors>(product, row, column);
    return;
  }
  for (int64_t row = 0; row < product.rows; row += kRows) {
    multiply_plain_tile<T, kRows, kVectors>(product, std::min(row, product.rows - kRows), column);
  }
}

template <typename T>
void multiply_narrow(const PlainProduct<T>& product) {
  for (int64_t row = 0; row < product.rows; ++row) {
    for (int64_t column = 0; column < product.columns; ++column) {
      const T* left = product.left + row * product.left_row_step;
      T sum = 0;
      for (int64_t k = 0; k < product.depth; ++k) {
        sum += left[k * product.left_depth_step] * product.right[k * product.right_step + column];
      }
      product.out[row * product.out_step + column] = sum;
    }
  }
}

template <typename T>
void multiply_plain(const PlainProduct<T>& product) {
  constexpr int64_t kWidth = Series<T>::kWidth;
  const int64_t columns = product.columns;
  if (columns < kWidth) return multiply_narrow(product);
  int64_t column = 0;
  // One row needs more independent sums to keep the multipliers busy.
  for (; product.rows == 1 && column + 8 * kWidth <= columns; column += 8 * kWidth) {
    multiply_plain_tile<T, 1, 8>(product, 0, column);
  }
  for (; column + 3 * kWidth <= columns; column += 3 * kWidth)
    multiply_plain_band<T, 3>(product, column);
  if (columns - column > kWidth && columns >= 2 * kWidth) {
    multiply_plain_band<T, 2>(product, std::min(column, columns - 2 * kWidth));
    column += 2 * kWidth;
  }
  for (; column < columns; column += kWidth) {
    multiply_plain_band<T, 1>(product, std::min(column, columns - kWidth));
  }
}
