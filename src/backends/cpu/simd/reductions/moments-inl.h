// Means and sums of squared deviations, and rows that are normalized by them.

/// Sums of the deviations from a guess at the mean, and of their squares, in float64. For float32
/// the first element is guess enough. For float64 it is a mean that an earlier pass has left.
template <typename T>
struct Deviations {
  using Wide = Widened<T, double>;
  using D = Lanes<double>;
  struct State {
    Wide guess;
    Wide sum;
    Wide squares;
  };
  static constexpr bool kHasMeans = std::is_same_v<T, double>;

  template <typename Any>
  RL_VECTOR_INLINE static Any if_finite(Any x, Any otherwise = Any{}) {
    return x - x == 0 ? x : otherwise;  // NOLINT(misc-redundant-expression)
  }
  /// The sum behind a mean may have overflowed.
  template <typename Any>
  RL_VECTOR_INLINE static Any guess_from(Any mean, Any first) {
    return if_finite(mean, if_finite(first));
  }
  RL_VECTOR_INLINE static void add(State& state, Vector<T> x) {
    const Wide wide = Wide::of(x);
    for (int i = 0; i < Wide::kParts; ++i) {
      // As a product, to spare the adders, which also convert.
      const Doubles gap = D::fused(state.guess.parts[i], D::all(-1), wide.parts[i]);
      state.sum.parts[i] += gap;
      state.squares.parts[i] = D::fused(gap, gap, state.squares.parts[i]);
    }
  }
  /// Turns the two sums into the results. An infinite element makes the second NaN.
  template <typename Any>
  RL_VECTOR_INLINE void conclude(Any guess, Any& sum, Any& squares) const {
    const Any offset = sum / length;
    const Any excess = offset * sum;
    const Any kept = squares < INFINITY ? Any{} : squares;
    squares = (excess < squares ? squares - excess : kept) + offset * 0;
    sum = guess + offset;
  }

  RL_VECTOR_INLINE State start(const Strip<T>& strip) const {
    if constexpr (kHasMeans) {
      return {{guess_from(read_some(means + strip.place, strip.count) / length, strip[0])}, {}, {}};
    } else {
      return {Wide::of(if_finite(strip[0])), {}, {}};
    }
  }
  RL_VECTOR_INLINE void advance(State& state, const Strip<T>& strip) const {
#pragma GCC unroll 1
    for (int64_t i = strip.begin; i < strip.end; ++i) add(state, strip[i]);
  }
  RL_VECTOR_INLINE void finish(State state, const Strip<T>& strip) const {
    for (int i = 0; i < Wide::kParts; ++i)
      conclude(state.guess.parts[i], state.sum.parts[i], state.squares.parts[i]);
    state.sum.write(means + strip.place, strip.count);
    state.squares.write(spreads + strip.place, strip.count);
  }

  RL_VECTOR_INLINE void row(const T* from, int64_t count, int64_t place) const {
    using L = Lanes<T>;
    const T guess =
        kHasMeans ? guess_from(static_cast<T>(means[place] / length), from[0]) : if_finite(from[0]);
    State even{Wide::of(L::all(guess)), {}, {}};
    State odd = even;
    int64_t i = 0;
    for (; i + 2 * L::kWidth <= count; i += 2 * L::kWidth) {
      add(even, L::read(from + i));
      add(odd, L::read(from + i + L::kWidth));
    }
    if (i + L::kWidth <= count) add(even, L::read(from + std::exchange(i, i + L::kWidth)));
    if (i < count)
      add(odd, last_lanes<T>(L::read(from + count - L::kWidth), count - i, L::all(guess)));
    Doubles sums{};
    Doubles squares{};
    for (int part = 0; part < Wide::kParts; ++part) {
      sums += even.sum.parts[part] + odd.sum.parts[part];
      squares += even.squares.parts[part] + odd.squares.parts[part];
    }
    double mean = lane_sum(sums);
    double spread = lane_sum(squares);
    conclude<double>(guess, mean, spread);
    means[place] = mean;
    spreads[place] = spread;
  }

  double* means;
  double* spreads;
  double length;
};

template <typename T>
[[gnu::noinline]] void line_moments(LineFold, const std::byte* from, const LineShape& shape,
                                    Folded to) {
  if constexpr (Deviations<T>::kHasMeans) reduce_lines<T>(LineFold::kSum, from, shape, to);
  fold_lines<T>(
      Deviations<T>{reinterpret_cast<double*>(to.first), reinterpret_cast<double*>(to.second),
                    static_cast<double>(shape.length)},
      from, shape);
}

/// The same for a row, with sums of a few terms each in its own type. Returns false if those have
/// lost more than a few bits, or have left its range.
template <typename T>
RL_VECTOR_INLINE bool quick_moments(const T* from, int64_t count, double& mean, double& spread) {
  using L = Lanes<T>;
  using V = Vector<T>;
  const T guess = (from[0] + from[count / 2]) / 2;
  const auto gap = [&](int64_t at) RL_INLINED { return L::read(from + at) - guess; };
  double sum = 0;
  double squares = 0;
  for (int64_t i = 0; i < count;) {
    const int64_t end = std::min(i + 128 * L::kWidth, count);
    V sums[4] = {};
    V products[4] = {};
    const auto add = [&](int way, V x) RL_INLINED {
      sums[way] += x;
      products[way] = L::fused(x, x, products[way]);
    };
    for (; i + 4 * L::kWidth <= end; i += 4 * L::kWidth) {
#pragma GCC unroll 4
      for (int way = 0; way < 4; ++way) add(way, gap(i + way * L::kWidth));
    }
    for (; i + L::kWidth <= end; i += L::kWidth) add(0, gap(i));
    if (i < end) add(1, last_lanes<T>(gap(end - L::kWidth), end - i, V{}));
    i = end;
    sum += lane_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
    squares += lane_sum((products[0] + products[1]) + (products[2] + products[3]));
  }
  const double offset = sum / static_cast<double>(count);
  mean = guess + offset;
  spread = squares - offset * sum;
  return squares < 4 * spread && spread > std::numeric_limits<T>::min() * 0x1p40;
}

inline constexpr int64_t kRowsInBatch = 64;

template <typename T>
RL_VECTOR_INLINE void row_moments(const RowNorm<T>& norm, const T* from, int64_t rows,
                                  double* means, double* spreads) {
  const auto precisely = [&](int64_t row, int64_t count) RL_INLINED {
    line_moments<T>(
        LineFold::kSum, reinterpret_cast<const std::byte*>(from + row * norm.width),
        LineShape::dense(count, norm.width, 1),
        {reinterpret_cast<std::byte*>(means + row), reinterpret_cast<std::byte*>(spreads + row)});
  };
  if (!norm.centres) {
    T squares[kRowsInBatch];
    reduce_lines<T>(LineFold::kSumOfSquares, reinterpret_cast<const std::byte*>(from),
                    LineShape::dense(rows, norm.width, 1),
                    {reinterpret_cast<std::byte*>(squares), nullptr});
    std::fill_n(means, rows, 0);
    std::copy_n(squares, rows, spreads);
  } else if (norm.width < kShortRow<T>) {
    precisely(0, rows);
  } else {
    for (int64_t row = 0; row < rows; ++row) {
      if (!quick_moments(from + row * norm.width, norm.width, means[row], spreads[row]))
        precisely(row, 1);
    }
  }
}

/// It has time to fetch the elements `ahead`.
template <typename T>
RL_VECTOR_INLINE void normalize_row(const RowNorm<T>& norm, const T* from, T mean, T scale,
                                    int64_t group, T* to, int64_t ahead) {
  const auto centred = [&](int64_t at, int64_t count) RL_INLINED {
    __builtin_prefetch(from + ahead + at, 0, 2);
    return read_some(from + at, count) - mean;
  };
  int64_t channel = group * norm.channels;
  if (norm.channels == norm.width) {
    return for_each_part<T>(norm.width, [&](int64_t at, int64_t count) RL_INLINED {
      Vector<T> value = centred(at, count) * scale;
      if (norm.weight != nullptr) value *= read_some(norm.weight + channel + at, count);
      if (norm.bias != nullptr) value += read_some(norm.bias + channel + at, count);
      write_some(value, to + at, count);
    });
  }
  const int64_t area = norm.width / norm.channels;
  for (int64_t start = 0; start < norm.width; start += area, ++channel) {
    const auto factor =
        Lanes<T>::all(norm.weight != nullptr ? scale * norm.weight[channel] : scale);
    const auto bias = Lanes<T>::all(norm.bias != nullptr ? norm.bias[channel] : 0);
    for_each_part<T>(area, [&](int64_t at, int64_t count) RL_INLINED {
      write_some(Lanes<T>::fused(centred(start + at, count), factor, bias), to + start + at, count);
    });
  }
}

/// Rows go in batches, so that none waits for its own square root.
template <typename T>
void normalize_rows(const RowNorm<T>& given, const T* from, int64_t begin, int64_t end, T* to) {
  const RowNorm<T> norm = given;
  const int64_t batch = std::clamp<int64_t>(8192 / sizeof(T) / norm.width, 1, kRowsInBatch);
  int64_t group = begin % norm.groups;
  for (; begin < end; begin += batch) {
    const int64_t count = std::min(batch, end - begin);
    const int64_t ahead = end - begin >= 2 * batch ? batch * norm.width : 0;
    double means[kRowsInBatch];
    double scales[kRowsInBatch];
    row_moments(norm, from + begin * norm.width, count, means, scales);
    // The root is rounded, so that an epsilon too small for T leaves a whole one whole.
    for (int64_t i = 0; i < count; ++i)
      scales[i] = 1.0 / static_cast<T>(
                            std::sqrt(scales[i] / static_cast<double>(norm.width) + norm.epsilon));
    for (int64_t i = 0, at = begin * norm.width; i < count; ++i, at += norm.width) {
      normalize_row<T>(norm, from + at, static_cast<T>(means[i]), static_cast<T>(scales[i]), group,
                       to + at, ahead);
      if (++group == norm.groups) group = 0;
    }
  }
}

template <typename T>
void scale_columns(const ColumnScaling<T>& given, const T* from, int64_t rows, T* to) {
  const ColumnScaling<T> by = given;
  for (; rows > 0; --rows, from += by.width, to += by.width) {
    for_each_part<T>(by.width, [&](int64_t at, int64_t count) RL_INLINED {
      const auto read = [&](const T* row) RL_INLINED { return read_some(row + at, count); };
      write_some(Lanes<T>::fused(read(from) - read(by.means), read(by.factors), read(by.biases)),
                 to + at, count);
    });
  }
}
