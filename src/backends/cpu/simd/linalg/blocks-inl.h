// Copies, products and triangular solves on blocks of matrices.

/// Between a column-major `to` and a row-major `from`, a square at a time.
template <typename T, bool kPads>
RL_VECTOR_INLINE void turn_squares(const Matrix<T> to, const Matrix<T> from) {
  using N = Numbers<T>;
  constexpr int64_t kWidth = N::kWidth;
  for (int64_t j = 0; j < from.columns; j += kWidth) {
    for (int64_t i = 0; i < from.rows; i += kWidth) {
      const int64_t height = from.rows - i;
      const int64_t width = from.columns - j;
      const T* in = from.data + i * from.row_step + j;
      T* out = to.column(j) + i;
      typename N::V lines[kWidth];
      if (height >= kWidth && width >= kWidth) {
#pragma GCC unroll 16
        for (int64_t k = 0; k < kWidth; ++k) lines[k] = N::read(in + k * from.row_step);
        Lanes<T>::transpose(lines);
#pragma GCC unroll 16
        for (int64_t k = 0; k < kWidth; ++k) N::write(lines[k], out + k * to.column_step);
        continue;
      }
      typename N::V edge[kWidth];
#pragma GCC unroll 1
      for (int64_t k = 0; k < kWidth; ++k)
        edge[k] = k < height ? N::read(in + k * from.row_step, width) : typename N::V{};
      Lanes<T>::transpose(edge);
      const int64_t count = std::min(width, kWidth);
#pragma GCC unroll 1
      for (int64_t k = 0; k < count; ++k)
        N::write(edge[k], out + k * to.column_step, kPads ? kWidth : height);
    }
  }
}

/// With kPads, each column's last vector is filled up with zeros.
template <typename T, bool kPads>
[[gnu::noinline]] void copy_to_columns(const Matrix<T> to, const Matrix<T> from) {
  using N = Numbers<T>;
  if (from.row_step == 1) {
    for (int64_t j = 0; j < from.columns; ++j) {
      along_column<T>(from.rows, [&](int64_t i, int64_t count) RL_INLINED {
        const typename N::V x = N::read(from.column(j) + i, count);
        N::write(from.is_conjugated ? N::conjugated(x) : x, to.column(j) + i,
                 kPads ? N::kWidth : count);
      });
    }
  } else if constexpr (kIsComplex<T>) {
    for (int64_t j = 0; j < from.columns; ++j) {
      for (int64_t i = 0; i < from.rows; ++i) to(i, j) = from.value(i, j);
      for (int64_t i = from.rows; kPads && i % N::kWidth != 0; ++i) to(i, j) = 0;
    }
  } else {
    turn_squares<T, kPads>(to, from);
  }
}

template <typename T>
void copy_matrix(const Matrix<T>& to, const Matrix<T>& from) {
  if (to.row_step == 1) return copy_to_columns<T, false>(to, from);
  copy_to_columns<T, false>(to.transposed(), from.transposed());
}

/// The rows of a product that kVectors vectors hold. All of `left`'s are whole.
template <typename T>
struct Strip {
  Matrix<T> out;
  Matrix<T> left;
  Matrix<T> right;
  Update update;
};

template <typename T, int kVectors, int kColumns>
[[gnu::noinline]] void multiply_tiles(const Strip<T>& strip, int64_t begin, int64_t end) {
  using N = Numbers<T>;
  using V = typename N::V;
  const Matrix<T> right = strip.right;
  const int64_t out_step = strip.out.column_step;
  const int64_t left_step = strip.left.column_step;
  const int64_t last = strip.out.rows - (kVectors - 1) * N::kWidth;
  const Update update = strip.update;
  for (int64_t j = begin; j < end; j += kColumns) {
    T* const out = strip.out.column(j);
    // A sum is the negative of a difference, so one loop serves both.
    V sums[kColumns][kVectors];
#pragma GCC unroll 24
    for (int i = 0; i < kColumns * kVectors; ++i) {
      const int v = i % kVectors;
      const T* const at = out + i / kVectors * out_step + v * N::kWidth;
      V& sum = sums[i / kVectors][v];
      sum = update == Update::kAssign ? V{} : N::read(at, v + 1 < kVectors ? N::kWidth : last);
      if (update == Update::kAdd) sum = -sum;
      __builtin_prefetch(at + kColumns * out_step, 1);
    }
    const T* left = strip.left.data;
    const T* factors = right.column(j);
#pragma GCC unroll 1
    for (int64_t k = right.rows; k > 0; --k, left += left_step, factors += right.row_step) {
#pragma GCC unroll 6
      for (int c = 0; c < kColumns; ++c) {
        V factor = N::all(factors[c * right.column_step]);
        if (right.is_conjugated) factor = N::conjugated(factor);
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v)
          sums[c][v] = N::minus(sums[c][v], N::read(left + v * N::kWidth), factor);
      }
    }
#pragma GCC unroll 24
    for (int i = 0; i < kColumns * kVectors; ++i) {
      const int v = i % kVectors;
      const V sum = sums[i / kVectors][v];
      N::write(update == Update::kSubtract ? sum : 0 - sum,
               out + i / kVectors * out_step + v * N::kWidth, v + 1 < kVectors ? N::kWidth : last);
    }
  }
}

template <typename T>
inline constexpr int kStripVectors = kIsComplex<T> ? kPanelVectors / 2 : kPanelVectors;

template <typename T, int kVectors = kStripVectors<T>>
void multiply_strip(const Strip<T>& strip) {
  if constexpr (kVectors > 1) {
    if (strip.out.rows <= (kVectors - 1) * Numbers<T>::kWidth)
      return multiply_strip<T, kVectors - 1>(strip);
  }
  const int64_t columns = strip.out.columns;
  int64_t sixes = 0;
  if constexpr (!kIsComplex<T>) {
    // Two tiles of four are better than one of six and two of one.
    sixes = columns / 6 * 6;
    if (sixes > 0 && (columns - sixes) / 2 == 1) sixes -= 6;
    if (sixes > 0) multiply_tiles<T, kVectors, 6>(strip, 0, sixes);
  }
  const int64_t fours = sixes + (columns - sixes) / 4 * 4;
  if (fours > sixes) multiply_tiles<T, kVectors, 4>(strip, sixes, fours);
  if (columns > fours) multiply_tiles<T, kVectors, 1>(strip, fours, columns);
}

template <typename T>
void multiply_matrices(const Matrix<T>& out, Update update, const Matrix<T>& left,
                       const Matrix<T>& right, int64_t reach, T* room) {
  constexpr int64_t kWidth = Numbers<T>::kWidth;
  constexpr int64_t kRows = kStripVectors<T> * kWidth;
  for (int64_t i = 0; i < out.rows; i += kRows) {
    const int64_t rows = std::min(kRows, out.rows - i);
    const int64_t columns = std::min(out.columns, i + rows + reach);
    Strip<T> strip{out.block(i, 0, rows, columns), left.some_rows(i, rows), right, update};
    // A strip that is read often is worth laying out in order.
    if (columns > 8 || rows % kWidth != 0 || left.row_step != 1 || left.is_conjugated) {
      const Matrix<T> packed{room, rows, left.columns, 1, (rows + kWidth - 1) / kWidth * kWidth};
      copy_to_columns<T, true>(packed, strip.left);
      strip.left = packed;
    }
    multiply_strip(strip);
  }
}

/// Each column of `x` is a row of the right sides, in kVectors vectors.
template <typename T, int kVectors>
RL_VECTOR_INLINE void substitute_rows(const Matrix<T> a, Triangle triangle, const Matrix<T> x) {
  using N = Numbers<T>;
  const int64_t first = triangle.is_upper ? a.rows - 1 : 0;
  const int64_t step = triangle.is_upper ? -1 : 1;
  for (int64_t i = first, left = a.rows; left > 0; --left, i += step) {
    typename N::V sums[kVectors];
    for (int v = 0; v < kVectors; ++v) sums[v] = N::read(x.column(i) + v * N::kWidth);
    for (int64_t k = first; k != i; k += step) {
      const typename N::V factor = N::all(a.value(i, k));
      for (int v = 0; v < kVectors; ++v)
        sums[v] = N::minus(sums[v], factor, N::read(x.column(k) + v * N::kWidth));
    }
    for (int v = 0; v < kVectors; ++v) {
      N::write(triangle.is_unit ? sums[v] : N::over(sums[v], a.value(i, i)),
               x.column(i) + v * N::kWidth);
    }
  }
}

template <typename T>
void substitute_leaf(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b, T* room) {
  constexpr int64_t kWidth = Numbers<T>::kWidth;
  for (int64_t j = 0, width = 0; j < b.columns; j += width) {
    const bool is_wide = b.columns - j > 3 * kWidth;
    width = std::min(b.columns - j, is_wide ? 4 * kWidth : kWidth);
    const Matrix<T> x{room, width, b.rows, 1, 4 * kWidth};
    copy_to_columns<T, true>(x, b.some_columns(j, width).transposed());
    is_wide ? substitute_rows<T, 4>(a, triangle, x) : substitute_rows<T, 1>(a, triangle, x);
    copy_to_columns<T, false>(b.some_columns(j, width), x.transposed());
  }
}

/// Solves for kCount unknowns from `first` on. A row-major matrix has them take in those that are
/// known, and a column-major one takes them out of those that are not.
template <typename T, int kCount, bool kUpper>
[[gnu::noinline]] void substitute_some(const Matrix<T>& a, bool is_unit, int64_t first, T* x) {
  using N = Numbers<T>;
  const bool is_by_rows = a.row_step != 1;
  const int64_t start = is_by_rows == kUpper ? first + kCount : 0;
  const int64_t count = is_by_rows == kUpper ? a.rows - start : first;
  const int64_t apart = is_by_rows ? a.row_step : a.column_step;
  const T* const lines = a.data + first * apart + start;
  typename N::V sums[kCount] = {};
  along_column<T>(is_by_rows ? count : 0, [&](int64_t i, int64_t part) RL_INLINED {
    const typename N::V known = N::read(x + start + i, part);
    for (int k = 0; k < kCount; ++k)
      sums[k] = N::plus(sums[k], N::read(lines + k * apart + i, part), known);
  });
  T solved[kCount];
  for (int k = 0; k < kCount; ++k) solved[k] = x[first + k] - (is_by_rows ? N::sum(sums[k]) : 0);
#pragma GCC unroll 8
  for (int step = 0; step < kCount; ++step) {
    const int k = kUpper ? kCount - 1 - step : step;
    if (!is_unit) solved[k] /= a(first + k, first + k);
    x[first + k] = solved[k];
#pragma GCC unroll 8
    for (int i = 0; i < kCount; ++i) {
      if (kUpper ? i < k : i > k) solved[i] -= a(first + i, first + k) * solved[k];
    }
  }
  along_column<T>(is_by_rows ? 0 : count, [&](int64_t i, int64_t part) RL_INLINED {
    typename N::V rest = N::read(x + start + i, part);
    for (int k = 0; k < kCount; ++k)
      rest = N::minus(rest, N::read(lines + k * apart + i, part), N::all(solved[k]));
    N::write(rest, x + start + i, part);
  });
}

template <typename T, bool kUpper>
RL_VECTOR_INLINE void substitute_toward(const Matrix<T>& a, bool is_unit, T* x) {
  int64_t done = 0;
  for (; done + 4 <= a.rows; done += 4)
    substitute_some<T, 4, kUpper>(a, is_unit, kUpper ? a.rows - done - 4 : done, x);
  for (; done < a.rows; ++done)
    substitute_some<T, 1, kUpper>(a, is_unit, kUpper ? a.rows - done - 1 : done, x);
}

template <typename T>
void substitute_column(const Matrix<T>& a, Triangle triangle, T* x) {
  triangle.is_upper ? substitute_toward<T, true>(a, triangle.is_unit, x)
                    : substitute_toward<T, false>(a, triangle.is_unit, x);
}
