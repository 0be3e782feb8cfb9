// Decompositions of small real matrices, with a lane for each matrix. Indices and codes are held as
// floats.

template <typename T>
struct Small {
  using L = Lanes<T>;
  using V = typename L::V;

  /// Column-major and dense.
  struct M {
    RL_VECTOR_INLINE V& operator()(int64_t i, int64_t j) const { return data[j * rows + i]; }
    RL_VECTOR_INLINE V* column(int64_t j) const { return data + j * rows; }

    V* data;
    int64_t rows;
    int64_t columns;
  };

  static constexpr T kTiny = std::numeric_limits<T>::min();

  RL_VECTOR_INLINE static V minus(V c, V a, V b) { return L::fused(-a, b, c); }

  /// Gives a code to the lanes that have none yet.
  RL_VECTOR_INLINE static V first_code(V codes, int64_t code) {
    return codes == 0 ? L::all(T(code)) : codes;
  }

  // This and `eliminate` round their products, which then cancel, as PyTorch's do, where rows of
  // small integers are dependent.
  static V cholesky(M a) {
    V codes{};
    for (int64_t j = 0; j < a.rows; ++j) {
      V square = a(j, j);
      for (int64_t k = 0; k < j; ++k) square -= a(j, k) * a(j, k);
      const V root = square_roots(square);
      // A matrix that has failed is left as it is.
      const V diagonal = codes == 0 ? (square > 0 ? root : square) : a(j, j);
      codes = square > 0 ? codes : first_code(codes, j + 1);
      a(j, j) = diagonal;
      for (int64_t i = j + 1; i < a.rows; ++i) {
        V x = a(i, j);
        for (int64_t k = 0; k < j; ++k) x -= a(i, k) * a(j, k);
        a(i, j) = codes == 0 ? x / root : a(i, j);
        a(j, i) = V{};
      }
    }
    return codes;
  }

  /// Swaps row k with each lane's own row, counted from 1.
  [[gnu::noinline]] static void swap_rows(M a, int64_t k, V pivot) {
    for (int64_t i = 0; i < a.rows; ++i) {
      const V is_chosen = pivot == T(i + 1) ? L::all(1) : V{};
      if (i == k || !has_positive(is_chosen)) continue;
      for (int64_t j = 0; j < a.columns; ++j) {
        const V upper = a(k, j);
        const V lower = a(i, j);
        a(k, j) = is_chosen > 0 ? lower : upper;
        a(i, j) = is_chosen > 0 ? upper : lower;
      }
    }
  }

  static V eliminate(M a, M pivots, bool swaps_rows) {
    V codes{};
    for (int64_t k = 0; k < pivots.rows; ++k) {
      V most = L::size_of(a(k, k));
      V row = L::all(T(k + 1));
      for (int64_t i = k + 1; swaps_rows && i < a.rows; ++i) {
        const V size = L::size_of(a(i, k));
        row = size > most ? L::all(T(i + 1)) : row;
        most = size > most ? size : most;
      }
      pivots(k, 0) = row;
      swap_rows(a, k, row);
      codes = most == 0 ? first_code(codes, k + 1) : codes;
      const V divisor = most == 0 ? L::all(1) : a(k, k);
      for (int64_t i = k + 1; i < a.rows; ++i) {
        const V factor = a(i, k) /= divisor;
        for (int64_t j = k + 1; j < a.columns; ++j) a(i, j) -= factor * a(k, j);
      }
    }
    return codes;
  }

  [[gnu::noinline]] static void substitute(M a, Triangle triangle, M b) {
    const int64_t first = triangle.is_upper ? a.rows - 1 : 0;
    const int64_t step = triangle.is_upper ? -1 : 1;
    for (int64_t i = first, left = a.rows; left > 0; --left, i += step) {
      for (int64_t j = 0; j < b.columns; ++j) {
        V x = b(i, j);
        for (int64_t k = first; k != i; k += step) x = minus(x, a(i, k), b(k, j));
        b(i, j) = triangle.is_unit ? x : x / a(i, i);
      }
    }
  }

  RL_VECTOR_INLINE static V largest(const V* x, int64_t count) {
    V most{};
    for (int64_t i = 0; i < count; ++i) most = L::size_of(x[i]) > most ? L::size_of(x[i]) : most;
    return most;
  }

  /// A power of two near `size`, which has an exact reciprocal.
  RL_VECTOR_INLINE static V unit_for(V size) {
    using Bits = typename L::Bits;
    const V power = V(Bits(size) & Bits(L::all(std::numeric_limits<T>::infinity())));
    return power > kTiny ? (power < 1 / kTiny ? power : L::all(1 / kTiny)) : L::all(kTiny);
  }

  RL_VECTOR_INLINE static V dot(const V* x, const V* y, int64_t count) {
    V sum{};
    for (int64_t i = 0; i < count; ++i) sum = L::fused(x[i], y[i], sum);
    return sum;
  }

  static V length(const V* x, int64_t count) {
    const V unit = unit_for(largest(x, count));
    const V scale = 1 / unit;
    V sum{};
    for (int64_t i = 0; i < count; ++i) sum = L::fused(x[i] * scale, x[i] * scale, sum);
    return square_roots(sum) * unit;
  }

  /// Applies the reflection with this tail, which begins at `row`, to the columns from `first` on.
  [[gnu::noinline]] static void reflect(const V* tail, V tau, M c, int64_t row, int64_t first) {
    const int64_t count = c.rows - row - 1;
    for (int64_t j = first; j < c.columns; ++j) {
      V* const x = c.column(j) + row;
      const V along = tau == 0 ? V{} : tau * (x[0] + dot(tail, x + 1, count));
      x[0] -= along;
      for (int64_t i = 0; i < count; ++i) x[i + 1] = minus(x[i + 1], tail[i], along);
    }
  }

  /// As Householder::make does.
  [[gnu::noinline]] static V make_reflection(V* x, int64_t count) {
    V tail{};
    for (int64_t i = 1; i < count; ++i) tail += L::size_of(x[i]);
    // Subnormal numbers are too coarse for a reflection that is orthogonal.
    const V unit = unit_for(largest(x, count));
    const V scale = 1 / unit;
    const V given = x[0];
    for (int64_t i = 0; i < count; ++i) x[i] *= scale;
    const V head = x[0];
    const V beta = -L::signed_as(square_roots(dot(x, x, count)), head);
    const V factor = tail == 0 ? L::all(1) : 1 / (head - beta);
    for (int64_t i = 1; i < count; ++i) x[i] *= factor;
    x[0] = tail == 0 ? given : beta * unit;
    return tail == 0 ? V{} : (beta - head) / beta;
  }

  [[gnu::noinline]] static void factor_qr(M a, M taus) {
    for (int64_t k = 0; k < taus.rows; ++k) {
      taus(k, 0) = make_reflection(&a(k, k), a.rows - k);
      reflect(&a(k, k) + 1, taus(k, 0), a, k, k + 1);
    }
  }

  [[gnu::noinline]] static void apply_reflections(M packed, M taus, bool is_adjoint, M c) {
    for (int64_t step = 0; step < taus.rows; ++step) {
      const int64_t k = is_adjoint ? step : taus.rows - 1 - step;
      reflect(&packed(k, k) + 1, taus(k, 0), c, k, 0);
    }
  }

  [[gnu::noinline]] static void set_identity(M a) {
    for (int64_t j = 0; j < a.columns; ++j) {
      for (int64_t i = 0; i < a.rows; ++i) a(i, j) = L::all(i == j ? 1 : 0);
    }
  }
};
