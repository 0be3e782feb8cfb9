// Passes along one dimension, for resizing, pooling and padding.

enum class Fold : uint8_t { kWeighted, kSum, kMax, kArgMax };

template <typename T>
using PlaceOf = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;

// What a pass takes at a time. `Place` is the integer of the same shape.

template <typename T>
struct OneElement {
  using Value = T;
  using Place = PlaceOf<T>;
  RL_VECTOR_INLINE static T all(T value) { return value; }
  RL_VECTOR_INLINE static T fused(T a, T b, T c) { return a * b + c; }
  RL_VECTOR_INLINE T read(const T* from) const { return *from; }
  RL_VECTOR_INLINE void write(T value, T* to) const { *to = value; }
};

template <typename T>
struct WholeVector {
  using Value = Vector<T>;
  using Place = Vector<PlaceOf<T>>;
  RL_VECTOR_INLINE static Value all(T value) { return Lanes<T>::all(value); }
  RL_VECTOR_INLINE static Value fused(Value a, Value b, Value c) {
    if constexpr (std::is_integral_v<T>) {
      return a * b + c;
    } else {
      return Lanes<T>::fused(a, b, c);
    }
  }
  RL_VECTOR_INLINE Value read(const T* from) const { return Lanes<T>::read(from); }
  RL_VECTOR_INLINE void write(Value value, T* to) const { Lanes<T>::write(value, to); }
};

template <typename T>
struct PartOfVector : WholeVector<T> {
  RL_VECTOR_INLINE Vector<T> read(const T* from) const { return Lanes<T>::read_part(from, count); }
  RL_VECTOR_INLINE void write(Vector<T> value, T* to) const {
    Lanes<T>::write_part(value, to, count);
  }
  int64_t count;
};

template <typename T>
struct EveryOther : WholeVector<T> {
  RL_VECTOR_INLINE Vector<T> read(const T* from) const { return read_every_other(from); }
};

template <typename T, Fold kFold>
inline constexpr T kOfNoTaps = std::is_integral_v<T> || kFold < Fold::kMax
                                   ? 0
                                   : -std::numeric_limits<T>::infinity();

template <typename T, Fold kFold, typename V>
RL_VECTOR_INLINE V folded(V total, V x) {
  if constexpr (kFold < Fold::kMax) return total + x;
  const V greater = x > total ? x : total;
  if constexpr (std::is_integral_v<T>) return greater;
  return x == x ? greater : x;  // NOLINT(misc-redundant-expression): false for NaN
}

/// One output of a pass, in one of its lines.
template <typename T, Fold kFold>
class Output {
 public:
  RL_VECTOR_INLINE Output(const AxisPass<T>& pass, int64_t inner, int64_t line, int64_t position)
      : pass_(pass),
        taps_(pass.table.taps[position]),
        weights_(kFold == Fold::kWeighted ? pass.table.weights + position * pass.table.most
                                          : nullptr),
        step_(pass.table.step * inner),
        from_(line * pass.in_stride + (taps_.first - pass.origin) * inner),
        to_(line * pass.out_stride + (position - pass.begin) * inner) {}

  /// Calls `body(count)` with a count that is a constant if it is small. Zero stands for any.
  template <typename Body>
  RL_VECTOR_INLINE void with_count(const Body& body) const {
    if (taps_.count == 2) return body(std::integral_constant<int, 2>());
    if constexpr (kFold == Fold::kMax || kFold == Fold::kSum) {
      if (taps_.count == 3) return body(std::integral_constant<int, 3>());
    }
    if constexpr (kFold == Fold::kMax || kFold == Fold::kWeighted) {
      constexpr int kCommon = kFold == Fold::kMax ? 1 : 4;
      if (taps_.count == kCommon) return body(std::integral_constant<int, kCommon>());
    }
    body(std::integral_constant<int, 0>());
  }

  /// Computes kPieces pieces side by side, from `from` elements past the first tap.
  template <int kCount, int kPieces = 1, typename Piece>
  RL_VECTOR_INLINE void compute(Piece piece, int64_t from, int64_t to) const {
    if constexpr (kFold == Fold::kArgMax) {
      for (int i = 0; i < kPieces; ++i)
        find_maximum<kCount>(piece, from + i * kWidth, to + i * kWidth);
    } else {
      const int64_t count = kCount != 0 ? kCount : taps_.count;
      const T* const in = pass_.in + (count > 0 ? from_ + from : 0);
      typename Piece::Value totals[kPieces];
      for (int i = 0; i < kPieces; ++i) {
        totals[i] = count > 0 ? piece.read(in + i * kWidth) : Piece::all(kOfNoTaps<T, kFold>);
        if constexpr (kFold == Fold::kWeighted) totals[i] *= weights_[0];
      }
      for (int64_t k = 1; k < count; ++k) {
        for (int i = 0; i < kPieces; ++i)
          totals[i] = with_tap<Piece>(totals[i], piece.read(in + k * step_ + i * kWidth), k);
      }
      for (int i = 0; i < kPieces; ++i)
        piece.write(concluded<Piece>(totals[i]), pass_.out + to_ + to + i * kWidth);
    }
  }

  bool has_long_row() const {
    return kFold != Fold::kArgMax && step_ == 1 && taps_.count >= kWidth;
  }

  /// With a lane for each of its taps, which are such a row.
  RL_VECTOR_INLINE void compute_from_row() const {
    const T* const in = pass_.in + from_;
    const auto term = [&](auto piece, int64_t k) __attribute__((always_inline)) {
      return kFold == Fold::kWeighted ? piece.read(in + k) * piece.read(weights_ + k)
                                      : piece.read(in + k);
    };
    Vector<T> totals = term(WholeVector<T>(), 0);
    int64_t k = kWidth;
    for (; k + kWidth <= taps_.count; k += kWidth)
      totals = folded<T, kFold>(totals, term(WholeVector<T>(), k));
    T total = folded_lanes<kWidth>(totals);
    for (; k < taps_.count; ++k) total = folded<T, kFold>(total, term(OneElement<T>(), k));
    pass_.out[to_] = concluded<OneElement<T>>(total);
  }

 private:
  static constexpr int64_t kWidth = Lanes<T>::kWidth;

  template <int64_t kCount>
  RL_VECTOR_INLINE static T folded_lanes(typename VectorOf<T, kCount>::Type lanes) {
    if constexpr (kCount == 2) {
      return folded<T, kFold, T>(lanes[0], lanes[1]);
    } else {
      typename VectorOf<T, kCount / 2>::Type halves[2];
      __builtin_memcpy(halves, &lanes, sizeof lanes);
      return folded_lanes<kCount / 2>(folded<T, kFold>(halves[0], halves[1]));
    }
  }

  template <typename Piece, typename V>
  RL_VECTOR_INLINE V with_tap(V total, V x, int64_t k) const {
    if constexpr (kFold == Fold::kWeighted) return Piece::fused(x, Piece::all(weights_[k]), total);
    return folded<T, kFold>(total, x);
  }

  /// A weighted sum of bytes is rounded to a byte.
  template <typename Piece, typename V>
  RL_VECTOR_INLINE V concluded(V total) const {
    if constexpr (kFold == Fold::kWeighted && std::is_integral_v<T>) {
      const int bits = pass_.table.fraction_bits;
      total = (total + (1 << (bits - 1))) >> bits;
      total = total < 0 ? Piece::all(0) : total;
      return total > UINT8_MAX ? Piece::all(UINT8_MAX) : total;
    }
    return total;
  }

  template <int kCount, typename Piece>
  RL_VECTOR_INLINE void find_maximum(Piece piece, int64_t from, int64_t to) const {
    using Place = typename Piece::Place;
    auto best = Piece::all(kOfNoTaps<T, kFold>);
    Place best_place{};
    for (int64_t k = 0; k < (kCount != 0 ? kCount : taps_.count); ++k) {
      const int64_t at = from_ + from + k * step_;
      const auto x = piece.read(pass_.in + at);
      Place place =
          Place{} + PlaceOf<T>((taps_.first + k * pass_.table.step) * pass_.table.place_step);
      if (pass_.in_places != nullptr)
        place += __builtin_bit_cast(Place, piece.read(pass_.in_places + at));
      const Place if_number = x > best ? place : best_place;
      best_place =
          k == 0 ? place : (x == x ? if_number : place);  // NOLINT(misc-redundant-expression)
      best = folded<T, kFold>(best, x);
    }
    piece.write(best, pass_.out + to_ + to);
    piece.write(__builtin_bit_cast(typename Piece::Value, best_place), pass_.out_places + to_ + to);
  }

  const AxisPass<T>& pass_;
  prims::Taps taps_;
  const T* weights_;
  int64_t step_;
  int64_t from_;
  int64_t to_;
};

/// Calls `body(output, its count of taps as in with_count)` for all the outputs.
template <typename T, Fold kFold, typename Body>
RL_VECTOR_INLINE void for_each_output(const AxisPass<T>& pass, int64_t lines, int64_t inner,
                                      const Body& body) {
  for (int64_t line = 0; line < lines; ++line) {
    for (int64_t position = pass.begin; position < pass.end; ++position) {
      const Output<T, kFold> output(pass, inner, line, position);
      output.with_count([&](auto count) __attribute__((always_inline)) { body(output, count); });
    }
  }
}

template <typename T, Fold kFold>
[[gnu::noinline]] void pass_over_single_vectors(const AxisPass<T>& given) {
  const AxisPass<T> pass = given;
  for_each_output<T, kFold>(
      pass, 1, Lanes<T>::kWidth, [](const auto& output, auto count) __attribute__((always_inline)) {
        output.template compute<count>(WholeVector<T>(), 0, 0);
      });
}

template <typename T, Fold kFold>
[[gnu::noinline]] void pass_across(const AxisPass<T>& given) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const AxisPass<T> pass = given;
  const int64_t inner = pass.inner;
  if (inner < kWidth) {
    return for_each_output<T, kFold>(
        pass, pass.lines,
        inner, [=](const auto& output, auto count) __attribute__((always_inline)) {
          output.template compute<count>(PartOfVector<T>{{}, inner}, 0, 0);
        });
  }
  for_each_output<T, kFold>(
      pass, pass.lines, inner, [=](const auto& output, auto count) __attribute__((always_inline)) {
        int64_t at = 0;
        if constexpr (kFold != Fold::kArgMax) {
          for (; at + 4 * kWidth <= inner; at += 4 * kWidth)
            output.template compute<count, 4>(WholeVector<T>(), at, at);
        }
        for (; at < inner; at += kWidth) {
          const int64_t start = std::min(at, inner - kWidth);
          output.template compute<count>(WholeVector<T>(), start, start);
        }
      });
}

template <typename T, Fold kFold>
void pass_transposing(const AxisPass<T>& pass) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const int64_t inputs = pass.length * pass.inner;
  const int64_t outputs = (pass.end - pass.begin) * pass.inner;
  T* const values = pass.room;
  T* const places = values + (inputs + outputs) * kWidth;
  AxisPass<T> turned = pass;
  turned.lines = 1;
  turned.inner *= kWidth;
  turned.in = values;
  turned.out = values + inputs * kWidth;
  if (pass.in_places != nullptr) turned.in_places = places;
  if (pass.out_places != nullptr) turned.out_places = places + inputs * kWidth;
  for (int64_t line = 0; line < pass.lines; line += kWidth) {
    const int64_t lines = std::min(kWidth, pass.lines - line);
    const int64_t from = line * pass.in_stride;
    const int64_t to = line * pass.out_stride;
    lines_to_lanes(pass.in + from, pass.in_stride, lines, inputs, values, kWidth);
    if (pass.in_places != nullptr)
      lines_to_lanes(pass.in_places + from, pass.in_stride, lines, inputs, places, kWidth);
    pass.inner == 1 ? pass_over_single_vectors<T, kFold>(turned) : pass_across<T, kFold>(turned);
    lanes_to_lines(turned.out, lines, outputs, pass.out + to, pass.out_stride);
    if (pass.out_places != nullptr)
      lanes_to_lines(turned.out_places, lines, outputs, pass.out_places + to, pass.out_stride);
  }
}

/// Outputs `begin` to `end - 1` of each line, one by one.
template <typename T, Fold kFold>
[[gnu::noinline]] void compute_singly(const AxisPass<T>& given, int64_t begin, int64_t end) {
  const AxisPass<T> pass = given;
  for (int64_t line = 0; line < pass.lines && begin < end; ++line) {
    for (int64_t position = begin; position < end; ++position) {
      const Output<T, kFold> output(pass, pass.inner, line, position);
      if (output.has_long_row()) {
        output.compute_from_row();
      } else {
        for (int64_t i = 0; i < pass.inner; ++i) output.template compute<0>(OneElement<T>(), i, i);
      }
    }
  }
}

/// The same for regular outputs that fill a vector at least.
template <typename T, Fold kFold, int kStride>
RL_VECTOR_INLINE void compute_regular(const AxisPass<T>& pass, int64_t begin, int64_t end) {
  using Piece = std::conditional_t<kStride == 1, WholeVector<T>, EveryOther<T>>;
  const int64_t last = (end - begin) * pass.inner - Lanes<T>::kWidth;
  const Output<T, kFold> output(pass, pass.inner, 0, begin);
  output.with_count([&](auto count) __attribute__((always_inline)) {
    for (int64_t line = 0; line < pass.lines; ++line) {
      const auto compute = [&](int64_t at) __attribute__((always_inline)) {
        output.template compute<count>(Piece(), line * pass.in_stride + kStride * at,
                                       line * pass.out_stride + at);
      };
      for (int64_t at = 0; at < last; at += Lanes<T>::kWidth) compute(at);
      compute(last);
    }
  });
}

template <typename T, Fold kFold>
void pass_along(const AxisPass<T>& given) {
  const AxisPass<T> pass = given;
  if constexpr (kFold == Fold::kSum || kFold == Fold::kMax) {
    const int64_t begin = std::max(pass.begin, pass.table.regular_begin);
    const int64_t end = std::min(pass.end, pass.table.regular_end);
    if ((end - begin) * pass.inner >= Lanes<T>::kWidth) {
      pass.table.stride == 1 ? compute_regular<T, kFold, 1>(pass, begin, end)
                             : compute_regular<T, kFold, 2>(pass, begin, end);
      compute_singly<T, kFold>(given, pass.begin, begin);
      return compute_singly<T, kFold>(given, end, pass.end);
    }
  }
  compute_singly<T, kFold>(given, pass.begin, pass.end);
}

template <typename T, Fold kFold>
inline constexpr PassLoops<T> kPassLoops = {pass_across<T, kFold>, pass_transposing<T, kFold>,
                                            pass_along<T, kFold>};

template <typename T>
void divide_sums(T* __restrict sums, const T* __restrict divisors, T factor, int64_t count) {
  if (divisors == nullptr) {
    for (int64_t i = 0; i < count; ++i) sums[i] /= factor;
  } else {
    for (int64_t i = 0; i < count; ++i) sums[i] /= divisors[i] * factor;
  }
}

template <typename T>
void widen_places(const T* __restrict places, int64_t* __restrict out, int64_t count) {
  for (int64_t i = 0; i < count; ++i) out[i] = __builtin_bit_cast(PlaceOf<T>, places[i]);
}

template <typename From, typename To>
void convert_integers(const From* __restrict in, To* __restrict out, int64_t count) {
  for (int64_t i = 0; i < count; ++i) out[i] = static_cast<To>(in[i]);
}
