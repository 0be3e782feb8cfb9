// Eigenvalues and singular values of small real matrices, with a lane for each matrix. What a lane
// gets does not depend on the others.

template <typename T>
struct SmallSpectra {
  using S = Small<T>;
  using L = typename S::L;
  using V = typename S::V;
  using M = typename S::M;

  static constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
  /// The least sum of squares that is precise.
  static constexpr T kFaint = S::kTiny / kEpsilon;
  static constexpr T kNoLink = kEpsilon * kEpsilon;
  /// About ten are needed at most.
  static constexpr int kMostSweeps = 40;

  /// Brings the elements near 1, and returns their unit. A matrix that is not finite gets a code.
  [[gnu::noinline]] static V normalize(M a, V& codes) {
    const int64_t count = a.rows * a.columns;
    V zeros{};
    for (int64_t i = 0; i < count; ++i) zeros += a.data[i] * 0;
    codes = zeros == 0 ? V{} : L::all(1);
    const V unit = S::unit_for(S::largest(a.data, count));
    const V scale = 1 / unit;
    for (int64_t i = 0; i < count; ++i) a.data[i] *= scale;
    return unit;
  }

  /// The rotation that makes [p, off; off, q] diagonal, or none where `off` is negligible.
  struct Rotation {
    RL_VECTOR_INLINE static V excess(V p, V q, V off, T tolerance) {
      return off * off > L::size_of(p * q) * (tolerance * tolerance) + S::kTiny ? L::all(1) : V{};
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
        xs[i] = S::minus(x, sine, L::fused(half_tangent, x, y));
        ys[i] = L::fused(sine, S::minus(x, half_tangent, y), y);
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
  [[gnu::noinline]] static void sort(M keys, M first, M second) {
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

  static void eigen_by_jacobi(M a, M values, M vectors) {
    const int64_t size = a.rows;
    sweep_pairs(size, [&](int64_t p, int64_t q) RL_INLINED {
      const V first = a(p, p);
      const V second = a(q, q);
      const V off = a(q, p);
      const V is_needed = Rotation::excess(first, second, off, kEpsilon / 2);
      if (!has_positive(is_needed)) return false;
      const Rotation rotation(first, second, off, is_needed);
      rotation.turn(a.column(p), a.column(q), size);
      a(p, p) = S::minus(first, rotation.tangent, off);
      a(q, q) = L::fused(rotation.tangent, off, second);
      a(p, q) = a(q, p) = V{};
      for (int64_t j = 0; j < size; ++j) {
        a(p, j) = a(j, p);
        a(q, j) = a(j, q);
      }
      if (vectors.columns > 0) rotation.turn(vectors.column(p), vectors.column(q), size);
      return true;
    });
    for (int64_t j = 0; j < size; ++j) values(j, 0) = a(j, j);
  }

  /// Leaves the reflections below the lower diagonal. `w` is working memory.
  static void tridiagonalize(M a, V* taus, V* w) {
    const int64_t size = a.rows;
    for (int64_t k = 1; k < size; ++k) {
      V* const v = a.column(k - 1);
      const V tau = taus[k] = S::make_reflection(v + k, size - k);
      const V beta = v[k];
      v[k] = L::all(1);
      for (int64_t j = k; j < size; ++j) w[j] = V{};
      for (int64_t j = k; j < size; ++j) {
        V sum = L::fused(a(j, j), v[j], w[j]);
        for (int64_t i = j + 1; i < size; ++i) {
          sum = L::fused(a(i, j), v[i], sum);
          w[i] = L::fused(a(i, j), v[j], w[i]);
        }
        w[j] = sum * tau;
      }
      const V along = S::dot(v + k, w + k, size - k) * tau / 2;
      for (int64_t j = k; j < size; ++j) w[j] = S::minus(w[j], along, v[j]);
      for (int64_t j = k; j < size; ++j) {
        const V of_v = w[j];
        const V of_w = v[j];
        for (int64_t i = j; i < size; ++i)
          a(i, j) = S::minus(S::minus(a(i, j), v[i], of_v), w[i], of_w);
      }
      v[k] = beta;
    }
  }

  /// As in linalg/shifted_qr.h, but over all the rows up to `last`, beginning again wherever a lane
  /// has no link. A lane with none to `last` is left as it is.
  static void chase_bulges(V* d, V* links, int64_t last, M vectors) {
    const V link = links[last - 1];
    const V half = (d[last - 1] - d[last]) / 2;
    const V radius = L::signed_as(square_roots(L::fused(half, half, link * link)), half);
    const V shift = d[last] - link * link / (half + radius);
    V x{};
    V bulge{};
    for (int64_t k = 0; k < last; ++k) {
      const V carried = L::fused(x, x, bulge * bulge) > kFaint ? bulge : V{};
      const V along = carried != 0 ? x : d[k] - shift;
      const V before = k > 0 ? links[k - 1] : V{};
      const V across =
          link == 0 ? V{} : (before == 0 ? (carried != 0 ? carried : links[k]) : carried);
      const V length = square_roots(L::fused(along, along, across * across));
      const V c = across == 0 ? L::all(1) : along / length;
      const V s = across == 0 ? V{} : across / length;
      if (k > 0) links[k - 1] = carried != 0 ? length : before;
      const V t = L::fused(s, d[k + 1] - d[k], 2 * c * links[k]);
      d[k] = L::fused(s, t, d[k]);
      d[k + 1] = S::minus(d[k + 1], s, t);
      x = links[k] = L::fused(c, t, -links[k]);
      bulge = s * links[k + 1];
      links[k + 1] *= c;
      for (int64_t i = 0; vectors.columns > 0 && i < vectors.rows; ++i) {
        const V first = vectors(i, k);
        const V second = vectors(i, k + 1);
        vectors(i, k) = L::fused(c, first, s * second);
        vectors(i, k + 1) = S::minus(c * second, s, first);
      }
    }
  }

  static void eigen_by_qr(M a, M values, M vectors, V* links) {
    const int64_t size = a.rows;
    V* const d = values.data;
    tridiagonalize(a, links, d);
    for (int64_t k = size - 1; k > 0; --k) S::reflect(&a(k, k - 1) + 1, links[k], vectors, k, k);
    for (int64_t k = 0; k < size; ++k) {
      d[k] = a(k, k);
      links[k] = k + 1 < size ? a(k + 1, k) : V{};
    }
    for (int64_t last = size - 1; last > 0; --last) {
      for (int step = 0; step < kMostSweeps; ++step) {
        for (int64_t k = 0; k < last; ++k) {
          const V noise = (L::size_of(d[k]) + L::size_of(d[k + 1])) * (kEpsilon / 4) + kNoLink;
          links[k] = L::size_of(links[k]) > noise ? links[k] : V{};
        }
        if (!has_positive(links[last - 1] != 0 ? L::all(1) : V{})) break;
        chase_bulges(d, links, last, vectors);
      }
    }
  }

  /// From the lower triangle. `vectors` may have no columns, and `spare` is like `values`.
  static V eigen(M a, M values, M vectors, M spare) {
    for (int64_t j = 0; j < a.rows; ++j) {
      for (int64_t i = 0; i < j; ++i) a(i, j) = a(j, i);
    }
    V codes;
    const V unit = normalize(a, codes);
    S::set_identity(vectors);
    a.rows <= 4 ? eigen_by_jacobi(a, values, vectors) : eigen_by_qr(a, values, vectors, spare.data);
    for (int64_t j = 0; j < a.rows; ++j) values(j, 0) *= unit;
    sort(values, vectors, M{});
    return codes;
  }

  /// Rotates the columns until they are orthogonal. U comes from their QR, so it is orthogonal even
  /// where they are zero. `u` and `v` may have no columns.
  static V svd(M a, M values, M u, M v, M taus) {
    V codes;
    const V unit = normalize(a, codes);
    const T tolerance = kEpsilon * std::sqrt(T(a.rows)) / 2;
    S::set_identity(v);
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
    for (int64_t j = 0; j < a.columns; ++j) values(j, 0) = -S::length(a.column(j), a.rows) * unit;
    sort(values, v, v.columns > 0 ? a : M{});
    for (int64_t j = 0; j < a.columns; ++j) values(j, 0) = -values(j, 0);
    if (v.columns == 0) return codes;
    S::factor_qr(a, taus);
    S::set_identity(u);
    for (int64_t j = 0; j < a.columns; ++j) u(j, j) = a(j, j) < 0 ? L::all(-1) : L::all(1);
    S::apply_reflections(a, taus, false, u);
    return codes;
  }
};
