// Products of 64-bit integers.

/// Some vectors of one row.
template <int kVectors>
RL_VECTOR_INLINE void multiply_integer_run(const PlainProduct<uint64_t>& product,
                                           const uint64_t* left, const uint64_t* right,
                                           uint64_t* out) {
  using L = Lanes<uint64_t>;
  L::V sums[kVectors] = {};
  for (int64_t k = 0; k < product.depth;
       ++k, left += product.left_depth_step, right += product.right_step) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) sums[v] += L::read(right + v * L::kWidth) * *left;
  }
  for (int v = 0; v < kVectors; ++v) L::write(sums[v], out + v * L::kWidth);
}

inline void multiply_integers(const PlainProduct<uint64_t>& given) {
  constexpr int64_t kWidth = Lanes<uint64_t>::kWidth;
  const PlainProduct<uint64_t> product = given;
  for (int64_t line = 0; line < product.count * product.rows; ++line) {
    const int64_t matrix = line / product.rows;
    const uint64_t* const left = product.left + matrix * product.left_matrix_step +
                                 line % product.rows * product.left_row_step;
    const uint64_t* const right = product.right + matrix * product.right_matrix_step;
    uint64_t* const out = product.out + line * product.out_step;
    int64_t c = 0;
    for (; c + 8 * kWidth <= product.columns; c += 8 * kWidth)
      multiply_integer_run<8>(product, left, right + c, out + c);
    for (; c + kWidth <= product.columns; c += kWidth)
      multiply_integer_run<1>(product, left, right + c, out + c);
    for (; c < product.columns; ++c) {
      uint64_t sum = 0;
      for (int64_t k = 0; k < product.depth; ++k)
        sum += left[k * product.left_depth_step] * right[k * product.right_step + c];
      out[c] = sum;
    }
  }
}
