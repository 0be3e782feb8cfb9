// Reductions of lines, and the positions of their extremes.

/// A NaN takes any place, and keeps it.
template <typename V>
RL_VECTOR_INLINE V greater_of(V a, V b) {
  const V greater = higher(a, b);
  return b == b ? greater : b;  // NOLINT(misc-redundant-expression)
}

/// A reducer maps elements to terms, combines those, and maps the total back. Floats are added in
/// fours and then in float64, and multiplied in float64. Integers are unsigned, so that they wrap.
template <typename T, LineFold kFold>
struct Reducer {
  using V = Vector<T>;
  using Bits = typename Lanes<T>::Bits;
  using Wide =
      std::conditional_t<std::is_floating_point_v<T> && kFold != LineFold::kMax, double, T>;
  using Total = Widened<T, Wide>;
  using Limits = std::numeric_limits<T>;

  static constexpr T kLeast = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  static constexpr T kIdentity = kFold == LineFold::kMax       ? kLeast
                                 : kFold == LineFold::kProduct ? 1
                                                               : 0;

  /// A minimum is a maximum with the order reversed, and a sum of sizes one without the signs.
  RL_VECTOR_INLINE explicit Reducer(LineFold fold) {
    const Bits reversal = std::is_floating_point_v<T> ? Bits(-V{}) : ~Bits{};
    changed = fold == LineFold::kMin || fold == LineFold::kSumOfSizes ? reversal : Bits{};
  }

  RL_VECTOR_INLINE V term(V x) const {
    if constexpr (kFold == LineFold::kMax) return V(Bits(x) ^ changed);
    if constexpr (kFold == LineFold::kSum && std::is_floating_point_v<T>)
      return V(Bits(x) & ~changed);
    return kFold == LineFold::kSumOfSquares ? x * x : x;
  }
  RL_VECTOR_INLINE V result(V total) const { return kFold == LineFold::kMax ? term(total) : total; }

  template <typename Any>
  RL_VECTOR_INLINE static Any combine(Any a, Any b) {
    if constexpr (kFold == LineFold::kMax) return greater_of(a, b);
    return kFold == LineFold::kProduct ? a * b : a + b;
  }
  RL_VECTOR_INLINE static Total start() { return Total::of(Lanes<T>::all(kIdentity)); }
  RL_VECTOR_INLINE static void add(Total& total, V terms) {
    const Total wide = Total::of(terms);
    for (int i = 0; i < Total::kParts; ++i) total.parts[i] = combine(total.parts[i], wide.parts[i]);
  }
  RL_VECTOR_INLINE void add(Total& total, V a, V b, V c, V d) const {
    if constexpr (kFold == LineFold::kProduct) {
      for (const V each : {a, b, c, d}) add(total, each);
    } else {
      add(total, combine(combine(term(a), term(b)), combine(term(c), term(d))));
    }
  }

  /// The total of the terms of a row that fills a vector.
  template <typename Stored>
  RL_VECTOR_INLINE T along(const Stored* row, int64_t length) const {
    constexpr int64_t kWidth = Lanes<T>::kWidth;
    const auto read = [&](int64_t at) RL_INLINED {
      __builtin_prefetch(row + at + 2048 / sizeof(Stored));
      return read_whole(row + at);
    };
    Total total = start();
    int64_t i = 0;
    for (; i + 4 * kWidth <= length; i += 4 * kWidth)
      add(total, read(i), read(i + kWidth), read(i + 2 * kWidth), read(i + 3 * kWidth));
#pragma GCC unroll 1
    for (; i + kWidth <= length; i += kWidth) add(total, term(read(i)));
    if (i < length)
      add(total, last_lanes<T>(term(read(length - kWidth)), length - i, Lanes<T>::all(kIdentity)));
    Vector<Wide> lanes = total.parts[0];
    if constexpr (Total::kParts > 1) lanes = combine(lanes, total.parts[1]);
    return static_cast<T>(
        fold_lanes(lanes, [](Vector<Wide> a, Vector<Wide> b) RL_INLINED { return combine(a, b); }));
  }

  Bits changed;
};

/// A few rows of at most one vector of columns. Of narrow floats it is a whole one, and so may
/// overlap the strip before it.
template <typename T>
struct Strip {
  static constexpr int64_t kWidth =
      kIsReducedFloat<T> ? kLanes : Lanes<double>::kWidth * 8 / sizeof(T);
  static constexpr int64_t kNearAhead = 256 / sizeof(T);

  RL_VECTOR_INLINE auto operator[](int64_t row) const {
    // Narrower vectors would fetch each line several times, in the slots of their loads.
    if (kLanes == 16) __builtin_prefetch(top + row * stride + ahead);
    if constexpr (kIsReducedFloat<T>) {
      return read_whole(top + row * stride);
    } else {
      return read_some(top + row * stride, count);
    }
  }

  const T* top;
  int64_t stride;
  /// Of its first line, among all.
  int64_t place;
  int64_t count;
  int64_t begin;
  int64_t end;
  /// How far past each load memory is fetched.
  int64_t ahead = kNearAhead;
};

/// A folder has a State for a vector of lines, which it can `start`, `advance` and `finish`. Rows
/// that are far apart are read a few at a time from end to end, as the prefetchers like.
template <typename T, typename Folder>
[[gnu::noinline]] void fold_columns(const Folder& given, const T* from, const LineShape& block,
                                    int64_t place) {
  constexpr int64_t kWidth = Strip<T>::kWidth;
  const Folder folder = given;
  const LineShape shape = block;
  // In a band of a wider matrix, what comes next is not further along a row, but the rows below.
  const bool is_band = shape.length_stride > int64_t{kWidestLineBlock / sizeof(T)};
  const int64_t depth = is_band ? 8 : shape.length_stride <= 8 * kWidth ? 32 : 16;
  const int64_t ahead = is_band ? depth * shape.length_stride : Strip<T>::kNearAhead;
  typename Folder::State states[kWidestLineBlock / sizeof(Vec)];
  for (int64_t outer = 0; outer < shape.outer; ++outer, place += shape.inner) {
    int64_t begin = 0;
    do {
      const int64_t end = std::min(begin + depth, shape.length);
      auto* kept = states;
      for (int64_t next = 0; next < shape.inner; next += kWidth, ++kept) {
        const int64_t column = kIsReducedFloat<T> ? std::min(next, shape.inner - kWidth) : next;
        const Strip<T> strip{from + outer * shape.outer_stride + column,
                             shape.length_stride,
                             place + column,
                             std::min(kWidth, shape.inner - column),
                             begin,
                             end,
                             ahead};
        typename Folder::State state = begin == 0 ? folder.start(strip) : *kept;
        folder.advance(state, strip);
        if (end == shape.length) {
          folder.finish(state, strip);
        } else {
          *kept = state;
        }
      }
      begin = end;
    } while (begin < shape.length);
  }
}

/// Besides, this folder takes a `row` of at least kShortRow elements.
template <typename T, typename Folder>
RL_VECTOR_INLINE void fold_lines(const Folder& folder, const std::byte* data,
                                 const LineShape& shape) {
  const T* from = reinterpret_cast<const T*>(data);
  if (shape.inner > 1 || shape.length == 0) return fold_columns(folder, from, shape, 0);
  if constexpr (!kIsReducedFloat<T>) {
    if (shape.length < kShortRow<T>) {
      return for_rows_as_columns(
          from, shape,
          [&](const T* columns, int64_t stride, int64_t row, int64_t count) RL_INLINED {
            fold_columns(folder, columns, {1, shape.length, count, 0, stride}, row);
          });
    }
  }
  const Folder own = folder;
  const LineShape rows = shape;
  for (int64_t row = 0; row < rows.outer; ++row)
    own.row(from + row * rows.outer_stride, rows.length, row);
}

template <typename T, LineFold kFold, typename Stored = T>
struct Totals {
  using R = Reducer<T, kFold>;
  using State = typename R::Total;

  RL_VECTOR_INLINE State start(const Strip<Stored>&) const { return R::start(); }
  RL_VECTOR_INLINE void advance(State& total, const Strip<Stored>& strip) const {
    int64_t i = strip.begin;
#pragma GCC unroll 1
    for (; kFold != LineFold::kProduct && i + 4 <= strip.end; i += 4)
      reducer.add(total, strip[i], strip[i + 1], strip[i + 2], strip[i + 3]);
#pragma GCC unroll 1
    for (; i < strip.end; ++i) R::add(total, reducer.term(strip[i]));
  }
  RL_VECTOR_INLINE void finish(const State& total, const Strip<Stored>& strip) const {
    write_some(reducer.result(total.narrowed()), out + strip.place, strip.count);
  }
  RL_VECTOR_INLINE void row(const Stored* from, int64_t length, int64_t place) const {
    out[place] = reducer.result(Lanes<T>::all(reducer.along(from, length)))[0];
  }

  R reducer;
  T* out;
};

/// So few rows need no wider totals.
template <typename T, LineFold kFold>
RL_VECTOR_INLINE void reduce_stack(Reducer<T, kFold> reducer, const T* from, LineShape shape,
                                   T* to) {
  for (int64_t outer = 0; outer < shape.outer; ++outer, to += shape.inner) {
    for_each_part<T>(shape.inner, [&](int64_t at, int64_t count) RL_INLINED {
      const T* top = from + outer * shape.outer_stride + at;
      Vector<T> total = Lanes<T>::all(reducer.kIdentity);
#pragma GCC unroll 1
      for (int64_t i = 0; i < shape.length; ++i)
        total =
            reducer.combine(total, reducer.term(read_some(top + i * shape.length_stride, count)));
      write_some(reducer.result(total), to + at, count);
    });
  }
}

template <typename T, LineFold kFold>
[[gnu::noinline]] void reduce_as(LineFold fold, const std::byte* from, const LineShape& shape,
                                 std::byte* to) {
  const Reducer<T, kFold> reducer(fold);
  T* out = reinterpret_cast<T*>(to);
  if (kFold != LineFold::kProduct && shape.inner > 1 && shape.length <= 4)
    return reduce_stack(reducer, reinterpret_cast<const T*>(from), shape, out);
  fold_lines<T>(Totals<T, kFold>{reducer, out}, from, shape);
}

template <size_t kLength, typename Term>
RL_VECTOR_INLINE Term tuple_sum(const Term* terms) {
  Term sum = terms[0] + terms[1];
  if constexpr (kLength == 3) sum += terms[2];
  if constexpr (kLength == 4) sum += terms[2] + terms[3];
  // Zeros add up to a positive one.
  return sum + 0;
}

/// Sums over coordinates or colours need not leave the registers.
template <typename T, size_t kLength>
void sum_tuples(const T* from, int64_t rows, T* to) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  for (; rows >= kWidth; rows -= kWidth, from += kLength * kWidth, to += kWidth) {
    Vector<T> vectors[4] = {};
    for (size_t k = 0; k < kLength; ++k) vectors[k] = Lanes<T>::read(from + k * kWidth);
    Weave<T, kLength, false>::apply(vectors);
    Lanes<T>::write(tuple_sum<kLength>(vectors), to);
  }
#pragma GCC unroll 1
  for (; rows > 0; --rows, from += kLength) *to++ = tuple_sum<kLength>(from);
}

/// The sums of `fold_columns`, in a loop so lean that it has time to fetch the next rows whole.
inline void sum_long_rows(const float* from, LineShape shape, float* to) {
  constexpr int64_t kRows = 8;
  using Folder = Totals<float, LineFold::kSum>;
  const Folder folder{Folder::R(LineFold::kSum), to};
  const int64_t stride = shape.length_stride;
  const int64_t rest = shape.length - shape.length % kRows;
  Folder::State totals[kWidestLineBlock / sizeof(Vec)];
  std::fill_n(totals, (shape.inner + kLanes - 1) / kLanes, Folder::R::start());
  for (int64_t row = 0; row < rest; row += kRows) {
    Folder::State* kept = totals;
    for_each_part<float>(shape.inner, [&](int64_t at, int64_t count) RL_INLINED {
      const Strip<float> rows{
          from + row * stride + at, stride, at, count, 0, kRows, kRows * stride};
      Folder::State total = *kept;
      folder.advance(total, rows);
      *kept++ = total;
    });
  }
  for (int64_t at = 0; at < shape.inner; at += kLanes) {
    const Strip<float> rows{from + at, stride,      at, std::min<int64_t>(kLanes, shape.inner - at),
                            rest,      shape.length};
    folder.advance(totals[at / kLanes], rows);
    folder.finish(totals[at / kLanes], rows);
  }
}

/// The type in which T is added and multiplied.
template <typename T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

template <typename T>
void reduce_lines(LineFold fold, const std::byte* from, const LineShape& shape, Folded to) {
  if constexpr (std::is_floating_point_v<T>) {
    if (fold == LineFold::kSumOfSquares)
      return reduce_as<T, LineFold::kSumOfSquares>(fold, from, shape, to.first);
    if (std::is_same_v<T, float> && fold == LineFold::kSum && shape.outer == 1 &&
        shape.inner >= 128 && shape.length >= 32) {
      return sum_long_rows(reinterpret_cast<const float*>(from), shape,
                           reinterpret_cast<float*>(to.first));
    }
    if (fold == LineFold::kSum && shape.inner == 1 && shape.outer_stride == shape.length) {
      const T* rows = reinterpret_cast<const T*>(from);
      T* out = reinterpret_cast<T*>(to.first);
      if (shape.length == 2) return sum_tuples<T, 2>(rows, shape.outer, out);
      if (shape.length == 3) return sum_tuples<T, 3>(rows, shape.outer, out);
      if (shape.length == 4) return sum_tuples<T, 4>(rows, shape.outer, out);
    }
  }
  switch (fold) {
    case LineFold::kMin:
    case LineFold::kMax: return reduce_as<T, LineFold::kMax>(fold, from, shape, to.first);
    case LineFold::kProduct:
      return reduce_as<Wrapping<T>, LineFold::kProduct>(fold, from, shape, to.first);
    default: return reduce_as<Wrapping<T>, LineFold::kSum>(fold, from, shape, to.first);
  }
}

template <typename T>
struct Extremes {
  using R = Reducer<T, LineFold::kMax>;
  using V = Vector<T>;
  using Positions = Vector<Position<T>>;
  struct State {
    V best;
    Positions at;
  };
  static constexpr int64_t kWidth = Lanes<T>::kWidth;

  RL_VECTOR_INLINE State start(const Strip<T>&) const {
    return {Lanes<T>::all(R::kLeast), Positions{}};
  }
  RL_VECTOR_INLINE void advance(State& state, const Strip<T>& strip) const {
    Positions here = Positions{} + static_cast<Position<T>>(strip.begin);
#pragma GCC unroll 1
    for (int64_t i = strip.begin; i < strip.end; ++i, here += 1) {
      const V x = reducer.term(strip[i]);
      const Positions next = x <= state.best ? state.at : here;
      state.at = state.best == state.best ? next : state.at;  // NOLINT(misc-redundant-expression)
      state.best = greater_of(state.best, x);
    }
  }
  RL_VECTOR_INLINE void finish(const State& state, const Strip<T>& strip) const {
    if (values != nullptr)
      write_some(reducer.result(state.best), values + strip.place, strip.count);
    Widened<Position<T>, int64_t>::of(state.at).write(positions + strip.place, strip.count);
  }

  /// Only the stretch that has the extreme is read again.
  RL_VECTOR_INLINE void row(const T* from, int64_t length, int64_t place) const {
    const int64_t stretch = std::min(32 * kWidth, length);
    T best = R::kLeast;
    int64_t found = 0;
    for (int64_t next = 0; next < length && !std::isnan(best); next += stretch) {
      const int64_t start = std::min(next, length - stretch);
      const T most = reducer.along(from + start, stretch);
      found = most <= best ? found : start;
      best = most <= best ? best : most;
    }
    found += first_position(from + found, stretch, best);
    if (values != nullptr) values[place] = from[found];
    positions[place] = found;
  }

  RL_VECTOR_INLINE int64_t first_position(const T* from, int64_t length, T term) const {
    if (std::isnan(term)) [[unlikely]] {
      int64_t at = 0;
      while (at + 1 < length && !std::isnan(from[at])) ++at;
      return at;
    }
    const V wanted = reducer.result(Lanes<T>::all(term));
    Positions at = Positions{} + static_cast<Position<T>>(length - 1);
    for (int64_t end = length; end > 0; end -= kWidth) {
      const int64_t start = std::max<int64_t>(end - kWidth, 0);
      const Positions here = lane_numbers<T>() + static_cast<Position<T>>(start);
      at = Lanes<T>::read(from + start) == wanted ? here : at;
    }
    return fold_lanes(at, [](Positions a, Positions b) RL_INLINED { return a < b ? a : b; });
  }

  R reducer;
  T* values;
  int64_t* positions;
};

template <typename T>
void locate_extremes(LineFold fold, const std::byte* from, const LineShape& shape, Folded to) {
  fold_lines<T>(Extremes<T>{Reducer<T, LineFold::kMax>(fold), reinterpret_cast<T*>(to.first),
                            reinterpret_cast<int64_t*>(to.second)},
                from, shape);
}
