// The steps of the decompositions that go column by column.

template <typename T>
T dot_columns(const T* x, const T* y, int64_t count) {
  using N = Numbers<T>;
  typename N::V sums[4] = {};
  along_column<T>(count, [&](int64_t i, int64_t part) RL_INLINED {
    // The sums take turns, so that each has time to finish.
    const auto next = N::plus(sums[0], N::conjugated(N::read(x + i, part)), N::read(y + i, part));
    for (int k = 0; k < 3; ++k) sums[k] = sums[k + 1];
    sums[3] = next;
  });
  return N::sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

template <typename T>
void combine_columns(T* out, T a, const T* x, T b, const T* y, int64_t count) {
  using N = Numbers<T>;
  along_column<T>(count, [&](int64_t i, int64_t part) RL_INLINED {
    const typename N::V half = N::plus(typename N::V{}, N::read(x + i, part), N::all(a));
    N::write(y != nullptr ? N::plus(half, N::read(y + i, part), N::all(b)) : half, out + i, part);
  });
}

template <typename T>
Real<T> largest_part(const T* x, int64_t count) {
  using N = Numbers<T>;
  typename N::V most{};
  typename N::V zeros{};
  along_column<T>(count, [&](int64_t i, int64_t part) RL_INLINED {
    const typename N::V size = N::L::size_of(N::read(x + i, part));
    most = size > most ? size : most;
    zeros += size * 0;
  });
  return folded<Fold::kMost>(most)[0] + folded<Fold::kSum>(zeros)[0];
}

template <typename T>
RL_VECTOR_INLINE void divide_column(T* x, int64_t count, T divisor) {
  using N = Numbers<T>;
  along_column<T>(count, [&](int64_t i, int64_t part) RL_INLINED {
    N::write(N::over(N::read(x + i, part), divisor), x + i, part);
  });
}

/// Takes from column j, at the diagonal and below, those before it times `factors`. Returns how far
/// down its first largest element lies.
template <typename T>
[[gnu::noinline]] int64_t update_column(const Matrix<T> a, int64_t j, const Matrix<T> factors) {
  using N = Numbers<T>;
  using V = typename N::V;
  using Bits = typename N::L::Bits;
  T* const column = a.column(j) + j;
  V most{};
  Bits places{};
  Bits here = lane_numbers<Bits>();
  const auto finish = [&](V x, int64_t i, int64_t part) RL_INLINED {
    N::write(x, column + i, part);
    const V sizes = N::pivot_sizes(x);
    places = sizes > most ? here : places;
    most = sizes > most ? sizes : most;
    here += N::L::kWidth;
  };
  const int64_t count = a.rows - j;
  int64_t start = 0;
  for (; start + 4 * N::kWidth <= count; start += 4 * N::kWidth) {
    V x[4];
    for (int v = 0; v < 4; ++v) x[v] = N::read(column + start + v * N::kWidth);
    for (int64_t k = 0; k < j; ++k) {
      const V factor = N::all(factors.value(k, 0));
      for (int v = 0; v < 4; ++v)
        x[v] = N::minus(x[v], N::read(a.column(k) + j + start + v * N::kWidth), factor);
    }
    for (int v = 0; v < 4; ++v) finish(x[v], start + v * N::kWidth, N::kWidth);
  }
  along_column<T>(count - start, [&](int64_t i, int64_t part) RL_INLINED {
    V x = N::read(column + start + i, part);
    for (int64_t k = 0; k < j; ++k)
      x = N::minus(x, N::read(a.column(k) + j + start + i, part), N::all(factors.value(k, 0)));
    finish(x, start + i, part);
  });
  return folded<Fold::kLeast>(most == folded<Fold::kMost>(most) ? places : ~Bits{})[0] / N::kParts;
}

template <typename T>
int32_t eliminate_panel(const Matrix<T>& panel, int32_t* pivots, bool swaps_rows) {
  using N = Numbers<T>;
  const Matrix<T> a{panel.data, panel.rows, panel.columns, 1, panel.column_step};
  int32_t first_zero = 0;
  for (int64_t j = 0; j < a.columns; ++j) {
    const int64_t largest = update_column(a, j, a.some_columns(j, 1));
    const int64_t row = swaps_rows ? j + largest : j;
    pivots[j] = static_cast<int32_t>(row + 1);
    for (int64_t k = 0; k < a.columns; ++k) std::swap(a(j, k), a(row, k));
    if (a(j, j) != T()) {
      divide_column(&a(j, j) + 1, a.rows - j - 1, a(j, j));
    } else if (first_zero == 0) {
      first_zero = static_cast<int32_t>(j + 1);
    }
    // This rounds as the columns do, so that of two equal rows one becomes zero.
    for (int64_t c = j + 1; c < a.columns; ++c) {
      typename N::V x = N::all(a(j, c));
      for (int64_t k = 0; k < j; ++k) x = N::minus(x, N::all(a(j, k)), N::all(a(k, c)));
      a(j, c) = N::first(x);
    }
  }
  return first_zero;
}

template <typename T>
int32_t take_panel_roots(const Matrix<T>& a) {
  for (int64_t j = 0; j < a.columns; ++j) {
    update_column(a, j, a.some_rows(j, 1).adjoint());
    const Real<T> square = std::real(a(j, j));
    if (!(square > 0)) return static_cast<int32_t>(j + 1);
    a(j, j) = std::sqrt(square);
    divide_column(&a(j, j) + 1, a.rows - j - 1, a(j, j));
  }
  return 0;
}

template <typename T, int kColumns>
RL_VECTOR_INLINE void reflect_some(const T* v, T tau, const Matrix<T> c) {
  using N = Numbers<T>;
  typename N::V sums[kColumns] = {};
  along_column<T>(c.rows - 1, [&](int64_t i, int64_t part) RL_INLINED {
    const typename N::V x = N::conjugated(N::read(v + 1 + i, part));
    for (int k = 0; k < kColumns; ++k)
      sums[k] = N::plus(sums[k], N::read(c.column(k) + 1 + i, part), x);
  });
  for (int k = 0; k < kColumns; ++k) {
    const T along = tau * (N::sum(sums[k]) + *c.column(k));
    *c.column(k) -= along;
    sums[k] = N::all(along);
  }
  along_column<T>(c.rows - 1, [&](int64_t i, int64_t part) RL_INLINED {
    const typename N::V x = N::read(v + 1 + i, part);
    for (int k = 0; k < kColumns; ++k) {
      T* const at = c.column(k) + 1 + i;
      N::write(N::minus(N::read(at, part), x, sums[k]), at, part);
    }
  });
}

template <typename T>
void reflect_columns(const T* v, T tau, const Matrix<T>& c) {
  if (tau == T()) return;
  int64_t j = 0;
  for (; j + 4 <= c.columns; j += 4) reflect_some<T, 4>(v, tau, c.some_columns(j, 4));
  for (; j < c.columns; ++j) reflect_some<T, 1>(v, tau, c.some_columns(j, 1));
}

/// As many as there are registers for.
template <typename T>
inline constexpr int kSwept = kStripVectors<T>;

/// A few columns in a sweep.
template <typename T>
struct SweptColumns {
  using N = Numbers<T>;
  using V = typename N::V;

  /// Updates a vector of one of them.
  RL_VECTOR_INLINE V updated(int k, int64_t i, V p, V q) const {
    T* const at = first + k * step + i;
    const V x = N::minus(N::minus(N::read(at), p, f[k]), q, g[k]);
    N::write(x, at);
    return x;
  }

  T* first;
  int64_t step;
  V f[kSwept<T>];
  V g[kSwept<T>];
  V dots[kSwept<T>];
};

template <typename T>
void sweep_hermitian(const Sweep<T>& given, int64_t begin, int64_t end, T* sums) {
  using N = Numbers<T>;
  using V = typename N::V;
  const Sweep<T> sweep = given;
  for (int64_t j = begin; j < end; j += kSwept<T>) {
    SweptColumns<T> columns{sweep.a.column(j), sweep.a.column_step};
    V factors[kSwept<T>];
    for (int k = 0; k < kSwept<T>; ++k) {
      columns.f[k] = N::all(conjugate(sweep.q[j + k]));
      columns.g[k] = N::all(conjugate(sweep.p[j + k]));
      factors[k] = N::all(sweep.v[j + k]);
    }
    const auto step = [&](int64_t i, bool has_mirror) RL_INLINED {
      const V p = N::read(sweep.p + i);
      const V q = N::read(sweep.q + i);
      const V v = N::read(sweep.v + i);
      V sum = N::read(sums + i);
      for (int k = 0; k < kSwept<T>; ++k) {
        const V x = columns.updated(k, i, p, q);
        sum = N::plus(sum, x, factors[k]);
        if (has_mirror) columns.dots[k] = N::plus(columns.dots[k], N::conjugated(x), v);
      }
      N::write(sum, sums + i);
    };
    const int64_t square = j / kPadding<T> * kPadding<T>;
    for (int64_t i = 0; i < kPadding<T>; i += N::kWidth) step(square + i, false);
    for (int64_t i = square + kPadding<T>; i < sweep.a.rows; i += N::kWidth) step(i, true);
    for (int k = 0; k < kSwept<T>; ++k) sweep.f[j + k] = N::sum(columns.dots[k]);
  }
  for (int64_t j = begin; j < end; ++j) sums[j] += sweep.f[j];
}

template <typename T>
void sweep_general(const Sweep<T>& given, int64_t begin, int64_t end, T* sums) {
  using N = Numbers<T>;
  using V = typename N::V;
  const Sweep<T> sweep = given;
  const int64_t top = sweep.row / N::kWidth * N::kWidth;
  const int64_t step = sweep.a.column_step;
  // Columns are added to the sums while the next ones are updated, when their factors are known.
  V factors[kSwept<T>] = {};
  const T* waiting = sweep.a.column(begin);
  const auto add_waiting = [&](int64_t i) RL_INLINED {
    V sum = N::read(sums + i);
    for (int k = 0; k < kSwept<T>; ++k)
      sum = N::plus(sum, N::read(waiting + k * step + i), factors[k]);
    N::write(sum, sums + i);
  };
  for (int64_t j = begin; j < end; j += kSwept<T>) {
    SweptColumns<T> columns{sweep.a.column(j), step};
    for (int k = 0; k < kSwept<T>; ++k) {
      columns.f[k] = N::all(sweep.f[j + k]);
      columns.g[k] = N::all(sweep.g[j + k]);
    }
    for (int64_t i = top; i < sweep.a.rows; i += N::kWidth) {
      const V p = N::read(sweep.p + i);
      const V q = N::read(sweep.q + i);
      const V v = N::conjugated(N::read(sweep.v + i));
      for (int k = 0; k < kSwept<T>; ++k)
        columns.dots[k] = N::plus(columns.dots[k], columns.updated(k, i, p, q), v);
      add_waiting(i);
    }
    for (int k = 0; k < kSwept<T>; ++k) {
      sweep.f[j + k] = conjugate(sweep.tau) * N::sum(columns.dots[k]);
      sweep.g[j + k] = conjugate(sweep.a.column(j + k)[sweep.row] - sweep.f[j + k]);
      factors[k] = N::all(sweep.g[j + k]);
    }
    waiting = columns.first;
  }
  for (int64_t i = top; i < sweep.a.rows; i += N::kWidth) add_waiting(i);
}
