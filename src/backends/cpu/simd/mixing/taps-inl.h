// The sum or the maximum of the taps of one output.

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
  RL_VECTOR_INLINE T read(const T* from) const {
    keep_loop_scalar();
    return *from;
  }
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

template <typename T>
struct Spaced : WholeVector<T> {
  RL_VECTOR_INLINE Vector<T> read(const T* from) const {
    return read_spaced(from, step, std::make_index_sequence<Lanes<T>::kWidth>());
  }
  int64_t step;
};

template <typename T, Fold kFold>
inline constexpr T kOfNoTaps = std::is_integral_v<T> || kFold < Fold::kMax
                                   ? 0
                                   : -std::numeric_limits<T>::infinity();

template <typename T, Fold kFold, typename V>
RL_VECTOR_INLINE V folded(V total, V x) {
  if constexpr (kFold < Fold::kMax) return total + x;
  if constexpr (std::is_same_v<V, Vector<float>>)
    return __builtin_bit_cast(V,
                              maximum(__builtin_bit_cast(Vec, total), __builtin_bit_cast(Vec, x)));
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
        first_(pass.table.taps[position].first),
        count_(pass.table.taps[position].count),
        weights_(kFold == Fold::kWeighted ? pass.table.template weights_of<T>(position) : nullptr),
        step_(pass.table.step * inner),
        from_(line * pass.in_stride + (first_ - pass.origin) * inner),
        to_(line * pass.out_stride + (position - pass.begin) * inner) {}

  /// Calls `body(count)` with a count that is a constant if it is small. Zero stands for any.
  template <typename Body>
  RL_VECTOR_INLINE void with_count(const Body& body) const {
    constexpr bool kIsCommon = std::is_same_v<T, float> && kFold != Fold::kArgMax;
    if constexpr (kIsCommon || (sizeof(T) == 4 && kFold != Fold::kMax)) {
      if (count_ == 2) return body(std::integral_constant<int, 2>());
    }
    if constexpr (kIsCommon) {
      constexpr int kMore = kFold == Fold::kWeighted ? 4 : 3;
      if (count_ == kMore) return body(std::integral_constant<int, kMore>());
    }
    if constexpr (sizeof(T) == 4 && kFold == Fold::kMax) {
      if (count_ == 1) return body(std::integral_constant<int, 1>());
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
      const int64_t count = kCount != 0 ? kCount : count_;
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

  /// Whether it has so many taps in both dimensions of a pass over two.
  bool is_square(int64_t side) const { return count_ == side && pass_.rows == side; }

  /// As `compute` for such a pass. A kSide of zero stands for any taps.
  template <int kSide, int kPieces = 1>
  RL_VECTOR_INLINE void compute_over_rows(int64_t at) const {
    using L = Lanes<T>;
    Vector<T> totals[kPieces];
    for (int i = 0; i < kPieces; ++i) totals[i] = L::all(kOfNoTaps<T, kFold>);
    for (int64_t row = 0; row < (kSide != 0 ? kSide : pass_.rows); ++row) {
      const T* const in = pass_.in + from_ + row * pass_.row_stride + at;
      // Each row apart, as the weights of one axis add up to exactly 1 and their products may not.
      Vector<T> parts[kPieces];
      for (int i = 0; i < kPieces; ++i) parts[i] = L::all(kOfNoTaps<T, kFold>);
      for (int64_t k = 0; k < (kSide != 0 ? kSide : count_); ++k) {
        for (int i = 0; i < kPieces; ++i)
          parts[i] = with_tap<WholeVector<T>>(parts[i], L::read(in + k * step_ + i * kWidth), k);
      }
      for (int i = 0; i < kPieces; ++i) {
        totals[i] = kFold == Fold::kWeighted
                        ? L::fused(parts[i], L::all(pass_.row_weights[row]), totals[i])
                        : folded<T, kFold>(totals[i], parts[i]);
      }
    }
    for (int i = 0; i < kPieces; ++i) L::write(totals[i], pass_.out + to_ + at + i * kWidth);
  }

  bool has_long_row() const { return kFold != Fold::kArgMax && step_ == 1 && count_ >= kWidth; }

  /// With a lane for each of its taps, which are such a row.
  RL_VECTOR_INLINE void compute_from_row(int64_t from, int64_t to) const {
    const T* const in = pass_.in + from_ + from;
    const auto term = [&](auto piece, int64_t k) __attribute__((always_inline)) {
      return kFold == Fold::kWeighted ? piece.read(in + k) * piece.read(weights_ + k)
                                      : piece.read(in + k);
    };
    Vector<T> totals = term(WholeVector<T>(), 0);
    int64_t k = kWidth;
    for (; k + kWidth <= count_; k += kWidth)
      totals = folded<T, kFold>(totals, term(WholeVector<T>(), k));
    T total = folded_lanes<kWidth>(totals);
    for (; k < count_; ++k) total = folded<T, kFold>(total, term(OneElement<T>(), k));
    pass_.out[to_ + to] = concluded<OneElement<T>>(total);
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
    for (int64_t k = 0; k < (kCount != 0 ? kCount : count_); ++k) {
      const int64_t at = from_ + from + k * step_;
      const auto x = piece.read(pass_.in + at);
      Place place = Place{} + PlaceOf<T>((first_ + k * pass_.table.step) * pass_.table.place_step);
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
  int64_t first_;
  int64_t count_;
  const T* weights_;
  int64_t step_;
  int64_t from_;
  int64_t to_;
};
