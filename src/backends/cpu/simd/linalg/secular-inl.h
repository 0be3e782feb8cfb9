// The roots of a secular equation and their vectors, with a lane for each root.

using Roots = Lanes<double>;

/// Measures from the pole of each lane's origin, without the cancellation of subtracting squares.
struct Origins {
  RL_VECTOR_INLINE Origins(const Secular& equation, Doubles origins)
      : origins(origins),
        slope(Roots::all(equation.has_squares ? 1 : 0)),
        base(equation.has_squares ? origins : Roots::all(1)) {}

  RL_VECTOR_INLINE Doubles to_pole(Doubles d) const {
    return (d - origins) * Roots::fused(d, slope, base);
  }
  RL_VECTOR_INLINE Doubles to_pole(double d) const { return to_pole(Roots::all(d)); }

  Doubles origins;
  Doubles slope;
  Doubles base;
};

/// Lanes past the end repeat the last.
RL_VECTOR_INLINE Doubles lanes_from(const double* numbers, int64_t first, int64_t count) {
  return lane_numbers<Doubles>() < double(count - first) ? Roots::read(numbers + first)
                                                         : Roots::all(numbers[count - 1]);
}

/// The terms of the poles up to each lane's own, those of the later ones, and their derivatives.
struct SecularSums {
  RL_VECTOR_INLINE SecularSums(const Secular& equation, int64_t first, const Origins& origins,
                               Doubles offsets) {
    const auto add = [&](int64_t j, Doubles share) RL_INLINED {
      const Doubles ratio = equation.z[j] / (origins.to_pole(equation.d[j]) - offsets);
      const Doubles early = ratio * share;
      before = Roots::fused(early, Roots::all(equation.z[j]), before);
      slope_before = Roots::fused(early, early, slope_before);
      after = Roots::fused(ratio - early, Roots::all(equation.z[j]), after);
      slope_after = Roots::fused(ratio - early, ratio - early, slope_after);
    };
    const Doubles own = lane_numbers<Doubles>() + double(first);
    // Far poles come first, as their terms are the small ones.
    const int64_t middle = std::min(first + Roots::kWidth, equation.count);
    for (int64_t j = equation.count - 1; j >= middle; --j) {
      const Doubles ratio = equation.z[j] / (origins.to_pole(equation.d[j]) - offsets);
      after = Roots::fused(ratio, Roots::all(equation.z[j]), after);
      slope_after = Roots::fused(ratio, ratio, slope_after);
    }
    for (int64_t j = 0; j < middle; ++j) add(j, own >= double(j) ? Roots::all(1) : Doubles{});
  }

  RL_VECTOR_INLINE Doubles value() const { return 1 + before + after; }

  Doubles before{};
  Doubles after{};
  Doubles slope_before{};
  Doubles slope_after{};
};

/// The x between 0 and `gap` at which rest - near / x + far / (gap - x) is zero.
RL_VECTOR_INLINE Doubles root_of_two_poles(Doubles rest, Doubles near, Doubles far, Doubles gap) {
  const Doubles outer = rest * gap + far;
  const Doubles middle = outer + near;
  const Doubles root = square_roots((outer - near) * (outer - near) + 4 * near * far);
  return (middle > 0 ? 2 * near * gap : middle - root) / (middle > 0 ? middle + root : 2 * rest);
}

/// Each step puts all that lies on one side into the nearest pole there, matching value and slope.
/// Bisection takes over from a step that leaves the bracket.
RL_VECTOR_INLINE Doubles refine_roots(const Secular& equation, int64_t first,
                                      const Origins& origins, Doubles gap, Doubles x) {
  constexpr int kMostSteps = 400;
  constexpr double kNoise = 2 * std::numeric_limits<double>::epsilon();
  // Convergence is quadratic, so the step after one this small would be lost in rounding.
  constexpr double kLastStep = 0x1p-28;
  Doubles low = gap > 0 ? Doubles{} : gap;
  Doubles high = gap > 0 ? gap : Doubles{};
  const auto inside = [&](Doubles y) RL_INLINED {
    const Doubles middle = (low + high) / 2;
    return y > low ? (y < high ? y : middle) : middle;
  };
  x = inside(x);
  Doubles is_open = Roots::all(1);
  for (int step = 0; step < kMostSteps && has_positive(is_open); ++step) {
    const SecularSums sums(equation, first, origins, x);
    const Doubles value = sums.value();
    low = value < 0 ? x : low;
    high = value < 0 ? high : x;
    const Doubles near = (gap > 0 ? sums.slope_before : sums.slope_after) * x;
    const Doubles far = (gap > 0 ? sums.slope_after : sums.slope_before) * (gap - x);
    Doubles next = root_of_two_poles(value + near - far, near * x, far * (gap - x), gap);
    is_open = Roots::size_of(value) > kNoise * (1 + sums.after - sums.before) ? is_open : Doubles{};
    const Doubles excess = Roots::size_of(next - x) - kLastStep * Roots::size_of(x);
    next = excess <= 0 ? next : inside(next);
    x = is_open > 0 ? next : x;
    is_open = excess <= 0 ? Doubles{} : is_open;
  }
  return x;
}

inline void find_roots(const Secular& equation, int64_t begin, int64_t end) {
  const int64_t count = equation.count;
  // The last root is no further than this from its pole. It gets a pole of no weight beyond that.
  const double reach = end == count ? dot_columns(equation.z, equation.z, count) : 0;
  for (int64_t i = begin; i < end; i += Roots::kWidth) {
    const Doubles later = double(count - 1 - i) - lane_numbers<Doubles>();
    const Doubles lower = lanes_from(equation.d, i, count);
    const Doubles upper = lanes_from(equation.d, i + 1, count);
    const Doubles z_lower = lanes_from(equation.z, i, count);
    const Doubles z_upper = later > 0 ? Roots::read(equation.z + i + 1) : Doubles{};
    const Origins from_lower(equation, lower);
    const Doubles gap = later > 0 ? from_lower.to_pole(upper) : Roots::all(2 * reach);
    const Doubles halfway = SecularSums(equation, i, from_lower, gap / 2).value();
    const Doubles side = later > 0 ? halfway : Roots::all(1);
    const Doubles rest = halfway + 2 * (z_lower * z_lower - z_upper * z_upper) / gap;
    const Origins origins(equation, side < 0 ? upper : lower);
    const Doubles near = side < 0 ? z_upper : z_lower;
    const Doubles far = side < 0 ? z_lower : z_upper;
    const Doubles toward = side < 0 ? -gap : gap;
    const Doubles guess = root_of_two_poles(rest, near * near, far * far, toward);
    Roots::write(origins.origins, equation.origins + i);
    Roots::write(refine_roots(equation, i, origins, toward, guess), equation.offsets + i);
  }
}

/// The vectors of these z are orthogonal however close the roots lie, as Gu and Eisenstat showed.
inline void fit_to_roots(const Secular& equation, int64_t begin, int64_t end) {
  for (int64_t j = begin; j < end; j += Roots::kWidth) {
    const Origins poles(equation, lanes_from(equation.d, j, equation.count));
    Doubles product = Roots::all(1);
    for (int64_t i = 0; i < equation.count; ++i) {
      const Doubles apart = poles.to_pole(equation.d[i]);
      product *= (poles.to_pole(equation.origins[i]) + equation.offsets[i]) /
                 (apart == 0 ? Roots::all(1) : apart);
    }
    Roots::write(
        Roots::signed_as(square_roots(Roots::size_of(product)), Roots::read(equation.z + j)),
        equation.fitted + j);
  }
}

/// The vectors of some roots, of any length.
struct RootVectors {
  RL_VECTOR_INLINE RootVectors(const Secular& equation, int64_t first)
      : equation(equation),
        origins(equation, lanes_from(equation.origins, first, equation.count)),
        offsets(lanes_from(equation.offsets, first, equation.count)) {}

  RL_VECTOR_INLINE Doubles element(int64_t j, bool is_left) const {
    if (is_left && j == 0) return Roots::all(-1);
    return equation.fitted[j] * (is_left ? equation.d[j] : 1) /
           (origins.to_pole(equation.d[j]) - offsets);
  }

  const Secular& equation;
  Origins origins;
  Doubles offsets;
};

inline void project_on_vectors(const Secular& equation, const Matrix<double>& to,
                               const Matrix<double>& from, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; i += Roots::kWidth) {
    const RootVectors vectors(equation, i);
    Doubles squares{};
    Doubles sums[2] = {};
    for (int64_t j = 0; j < equation.count; ++j) {
      const Doubles x = vectors.element(j, false);
      squares = Roots::fused(x, x, squares);
      for (int k = 0; k < 2; ++k) sums[k] = Roots::fused(x, Roots::all(from.column(k)[j]), sums[k]);
    }
    const Doubles length = square_roots(squares);
    for (int k = 0; k < 2; ++k) Roots::write(sums[k] / length, to.column(k) + i);
  }
}

template <typename T>
void write_vectors(const Secular& equation, const SecularVectors<T>& wanted, int64_t begin,
                   int64_t end) {
  using Narrow = typename VectorOf<T, Roots::kWidth>::Type;
  const Matrix<T> out = wanted.out;
  for (int64_t i = begin; i < end; i += Roots::kWidth) {
    const RootVectors vectors(equation, i);
    Doubles squares{};
    for (int64_t j = 0; j < equation.count; ++j) {
      const Doubles x = vectors.element(j, wanted.are_left);
      squares = Roots::fused(x, x, squares);
    }
    const Doubles scale = 1 / square_roots(squares);
    for (int64_t j = 0; j < equation.count; ++j) {
      const Narrow x = __builtin_convertvector(vectors.element(j, wanted.are_left) * scale, Narrow);
      __builtin_memcpy(&out(wanted.places[j], i), &x, sizeof x);
    }
  }
}
