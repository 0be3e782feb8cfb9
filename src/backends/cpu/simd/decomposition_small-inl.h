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

  static constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
  static constexpr T kTiny = std::numeric_limits<T>::min();
  /// Jacobi's method needs about ten at most.
  static constexpr int kMostSweeps = 40;

  RL_VECTOR_INLINE static V minus(V c, V a, V b) { return L::fused(-a, b, c); }

  /// Gives a code to the lanes that have none yet.
  RL_VECTOR_INLINE static V first_code(V codes, int64_t code) {
    return codes == 0 ? L::all(T(code)) : codes;
  }

  static V cholesky(M a) {
    V codes{};
    for (int64_t j = 0; j < a.rows; ++j) {
      V square = a(j, j);
      for (int64_t k = 0; k < j; ++k) square = minus(square, a(j, k), a(j, k));
      const V root = square_roots(square);
      // A matrix that has failed is left as it is.
      const V diagonal = codes == 0 ? (square > 0 ? root : square) : a(j, j);
      codes = square > 0 ? codes : first_code(codes, j + 1);
      a(j, j) = diagonal;
      for (int64_t i = j + 1; i < a.rows; ++i) {
        V x = a(i, j);
        for (int64_t k = 0; k < j; ++k) x = minus(x, a(i, k), a(j, k));
        a(i, j) = codes == 0 ? x / root : a(i, j);
        a(j, i) = V{};
      }
    }
    return codes;
  }

  /// Swaps row k with each lane's own row, counted from 1.
  static void swap_rows(M a, int64_t k, V pivot) {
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
        for (int64_t j = k + 1; j < a.columns; ++j) a(i, j) = minus(a(i, j), factor, a(k, j));
      }
    }
    return codes;
  }

  static void substitute(M a, Triangle triangle, M b) {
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

  /// Applies reflection k to the columns from `first` on.
  static void reflect(M packed, int64_t k, V tau, M c, int64_t first) {
    const V* const tail = packed.column(k) + k + 1;
    const int64_t count = c.rows - k - 1;
    for (int64_t j = first; j < c.columns; ++j) {
      V* const x = c.column(j) + k;
      const V along = tau == 0 ? V{} : tau * (x[0] + dot(tail, x + 1, count));
      x[0] -= along;
      for (int64_t i = 0; i < count; ++i) x[i + 1] = minus(x[i + 1], tail[i], along);
    }
  }

  static void factor_qr(M a, M taus) {
    for (int64_t k = 0; k < taus.rows; ++k) {
      V* const x = a.column(k) + k;
      const int64_t count = a.rows - k;
      V tail{};
      for (int64_t i = 1; i < count; ++i) tail += L::size_of(x[i]);
      // Subnormal numbers are too coarse for a reflection that is orthogonal.
      const V unit = unit_for(largest(x, count));
      const V scale = 1 / unit;
      const V given = x[0];
      for (int64_t i = 0; i < count; ++i) x[i] *= scale;
      const V beta = -L::signed_as(square_roots(dot(x, x, count)), x[0]);
      taus(k, 0) = tail == 0 ? V{} : (beta - x[0]) / beta;
      const V factor = tail == 0 ? L::all(1) : 1 / (x[0] - beta);
      for (int64_t i = 1; i < count; ++i) x[i] *= factor;
      x[0] = tail == 0 ? given : beta * unit;
      reflect(a, k, taus(k, 0), a, k + 1);
    }
  }

  static void apply_reflections(M packed, M taus, bool is_adjoint, M c) {
    for (int64_t step = 0; step < taus.rows; ++step) {
      const int64_t k = is_adjoint ? step : taus.rows - 1 - step;
      reflect(packed, k, taus(k, 0), c, 0);
    }
  }

  static void set_identity(M a) {
    for (int64_t j = 0; j < a.columns; ++j) {
      for (int64_t i = 0; i < a.rows; ++i) a(i, j) = L::all(i == j ? 1 : 0);
    }
  }

  /// Brings the elements near 1, and returns their unit. A matrix that is not finite gets a code.
  static V normalize(M a, V& codes) {
    const int64_t count = a.rows * a.columns;
    V zeros{};
    for (int64_t i = 0; i < count; ++i) zeros += a.data[i] * 0;
    codes = zeros == 0 ? V{} : L::all(1);
    const V unit = unit_for(largest(a.data, count));
    const V scale = 1 / unit;
    for (int64_t i = 0; i < count; ++i) a.data[i] *= scale;
    return unit;
  }

  /// The rotation that makes [p, off; off, q] diagonal, or none where `off` is negligible.
  struct Rotation {
    RL_VECTOR_INLINE static V excess(V p, V q, V off, T tolerance) {
      return off * off > L::size_of(p * q) * (tolerance * tolerance) + kTiny ? L::all(1) : V{};
    }

    RL_VECTOR_INLINE Rotation(V p, V q, V off, V is_needed) {
      const V half = (q - p) / 2;
      const V radius = square_roots(L::fused(half, half, off * off));
      tangent = is_needed > 0 ? off / (half + L::signed_as(radius, half)) : V{};
      const V secant = square_roots(L::fused(tangent, tangent, L::all(1)));
      sine = tangent / secant;
      half_tangent = tangent / (1 + secant);
    }

    /// As corrections, which round less than products with the cosine.
    RL_VECTOR_INLINE void turn(V* xs, V* ys, int64_t count) const {
      for (int64_t i = 0; i < count; ++i) {
        const V x = xs[i];
        const V y = ys[i];
        xs[i] = minus(x, sine, L::fused(half_tangent, x, y));
        ys[i] = L::fused(sine, minus(x, half_tangent, y), y);
      }
    }

    V tangent;
    V sine;
    V half_tangent;
  };

  /// Calls `rotate(p, q)` for all pairs, until it has had nothing to do for any.
  template <typename Rotate>
  RL_VECTOR_INLINE static void sweep_pairs(int64_t size, const Rotate& rotate) {
    bool has_rotated = true;
    for (int sweep = 0; has_rotated && sweep < kMostSweeps; ++sweep) {
      has_rotated = false;
      // Pairs with the same sum share no column, so their latencies overlap.
      for (int64_t sum = 1; sum < 2 * size - 2; ++sum) {
        for (int64_t p = std::max<int64_t>(0, sum - size + 1); 2 * p < sum; ++p)
          has_rotated |= rotate(p, sum - p);
      }
    }
  }

  /// Puts the keys in ascending order, and the columns of the others in the same.
  static void sort(M keys, M first, M second) {
    for (int64_t end = keys.rows; end > 1; --end) {
      for (int64_t j = 1; j < end; ++j) {
        const V before = keys(j - 1, 0);
        const V after = keys(j, 0);
        for (const M& m : {M{keys.data, 1, keys.rows}, first, second}) {
          for (int64_t i = 0; m.columns > 0 && i < m.rows; ++i) {
            const V x = m(i, j - 1);
            const V y = m(i, j);
            m(i, j - 1) = after < before ? y : x;
            m(i, j) = after < before ? x : y;
          }
        }
      }
    }
  }

  /// By Jacobi's method, from the lower triangle. `vectors` may have no columns.
  static V eigen(M a, M values, M vectors) {
    const int64_t size = a.rows;
    for (int64_t j = 0; j < size; ++j) {
      for (int64_t i = 0; i < j; ++i) a(i, j) = a(j, i);
    }
    V codes;
    const V unit = normalize(a, codes);
    set_identity(vectors);
    sweep_pairs(size, [&](int64_t p, int64_t q) RL_INLINED {
      const V first = a(p, p);
      const V second = a(q, q);
      const V off = a(q, p);
      const V is_needed = Rotation::excess(first, second, off, kEpsilon / 2);
      if (!has_positive(is_needed)) return false;
      const Rotation rotation(first, second, off, is_needed);
      rotation.turn(a.column(p), a.column(q), size);
      a(p, p) = minus(first, rotation.tangent, off);
      a(q, q) = L::fused(rotation.tangent, off, second);
      a(p, q) = a(q, p) = V{};
      for (int64_t j = 0; j < size; ++j) {
        a(p, j) = a(j, p);
        a(q, j) = a(j, q);
      }
      if (vectors.columns > 0) rotation.turn(vectors.column(p), vectors.column(q), size);
      return true;
    });
    for (int64_t j = 0; j < size; ++j) values(j, 0) = a(j, j) * unit;
    sort(values, vectors, M{});
    return codes;
  }

  /// Rotates the columns until they are orthogonal. U comes from their QR, so it is orthogonal even
  /// where they are zero. `u` and `v` may have no columns.
  static V svd(M a, M values, M u, M v, M taus) {
    V codes;
    const V unit = normalize(a, codes);
    const T tolerance = kEpsilon * std::sqrt(T(a.rows)) / 2;
    set_identity(v);
    sweep_pairs(a.columns, [&](int64_t p, int64_t q) RL_INLINED {
      V first{};
      V second{};
      V off{};
      for (int64_t i = 0; i < a.rows; ++i) {
        first = L::fused(a(i, p), a(i, p), first);
        second = L::fused(a(i, q), a(i, q), second);
        off = L::fused(a(i, p), a(i, q), off);
      }
      const V is_needed = Rotation::excess(first, second, off, 2 * tolerance);
      if (!has_positive(is_needed)) return false;
      const Rotation rotation(first, second, off, is_needed);
      rotation.turn(a.column(p), a.column(q), a.rows);
      if (v.columns > 0) rotation.turn(v.column(p), v.column(q), v.rows);
      return true;
    });
    for (int64_t j = 0; j < a.columns; ++j) values(j, 0) = -length(a.column(j), a.rows) * unit;
    sort(values, v, v.columns > 0 ? a : M{});
    for (int64_t j = 0; j < a.columns; ++j) values(j, 0) = -values(j, 0);
    if (v.columns == 0) return codes;
    factor_qr(a, taus);
    set_identity(u);
    for (int64_t j = 0; j < a.columns; ++j) u(j, j) = a(j, j) < 0 ? L::all(-1) : L::all(1);
    apply_reflections(a, taus, false, u);
    return codes;
  }
};
