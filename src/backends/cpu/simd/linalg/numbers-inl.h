// Vectors of real or of complex numbers, so that each loop of the decompositions serves both.

template <size_t kFlip, typename V, size_t... kLane>
RL_VECTOR_INLINE V exchanged(V x, std::index_sequence<kLane...>) {
  return __builtin_shufflevector(x, x, (kLane ^ kFlip)...);
}

template <typename V>
inline constexpr size_t kLanesOf = sizeof(V) / sizeof(V{}[0]);

/// Lane i becomes lane i ^ kFlip.
template <size_t kFlip, typename V>
RL_VECTOR_INLINE V exchanged(V x) {
  return exchanged<kFlip>(x, std::make_index_sequence<kLanesOf<V>>());
}

enum class Fold : uint8_t { kSum, kMost, kLeast };

/// Gives each lane the fold of all those that are a multiple of kApart away.
template <Fold kFold, size_t kApart = 1, typename V>
RL_VECTOR_INLINE V folded(V x) {
  if constexpr (kApart < kLanesOf<V>) {
    const V y = exchanged<kApart>(x);
    if constexpr (kFold == Fold::kSum) return folded<kFold, 2 * kApart>(x + y);
    if constexpr (kFold == Fold::kMost) return folded<kFold, 2 * kApart>(x > y ? x : y);
    if constexpr (kFold == Fold::kLeast) return folded<kFold, 2 * kApart>(x < y ? x : y);
  }
  return x;
}

template <typename V, size_t... kLane>
RL_VECTOR_INLINE V lane_numbers(std::index_sequence<kLane...>) {
  return V{kLane...};
}
template <typename V>
RL_VECTOR_INLINE V lane_numbers() {
  return lane_numbers<V>(std::make_index_sequence<kLanesOf<V>>());
}

template <typename V>
RL_VECTOR_INLINE V square_roots(V x) {
  constexpr size_t kCount = kLanesOf<V>;
  auto lanes = __builtin_bit_cast(std::array<std::decay_t<decltype(x[0])>, kCount>, x);
#pragma GCC unroll 1
  for (size_t i = 0; i < kCount; ++i) lanes[i] = std::sqrt(lanes[i]);
  return __builtin_bit_cast(V, lanes);
}

/// Of lanes that are not negative.
template <typename V>
RL_VECTOR_INLINE bool has_positive(V x) {
  return any_less(splat(0), __builtin_bit_cast(Vec, x));
}

template <typename T>
struct Numbers {
  using L = Lanes<Real<T>>;
  using V = typename L::V;
  static constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  static constexpr int64_t kWidth = L::kWidth / kParts;

  RL_VECTOR_INLINE static V all(T x) {
    if constexpr (kIsComplex<T>) {
      return signs() > 0 ? L::all(x.real()) : L::all(x.imag());
    } else {
      return L::all(x);
    }
  }
  RL_VECTOR_INLINE static T first(V x) {
    if constexpr (kIsComplex<T>) return {x[0], x[1]};
    return x[0];
  }
  RL_VECTOR_INLINE static T sum(V x) { return first(folded<Fold::kSum, kParts>(x)); }

  RL_VECTOR_INLINE static V read(const T* from) {
    return L::read(reinterpret_cast<const Real<T>*>(from));
  }
  RL_VECTOR_INLINE static void write(V x, T* to) { L::write(x, reinterpret_cast<Real<T>*>(to)); }
  /// No more than `count` numbers, and then zeros.
  RL_VECTOR_INLINE static V read(const T* from, int64_t count) {
    if (count >= kWidth) return read(from);
    return L::read_part(reinterpret_cast<const Real<T>*>(from), count * kParts);
  }
  RL_VECTOR_INLINE static void write(V x, T* to, int64_t count) {
    if (count >= kWidth) return write(x, to);
    L::write_part(x, reinterpret_cast<Real<T>*>(to), count * kParts);
  }

  RL_VECTOR_INLINE static V conjugated(V x) { return kIsComplex<T> ? x * signs() : x; }
  /// c + a b
  RL_VECTOR_INLINE static V plus(V c, V a, V b) {
    if constexpr (kIsComplex<T>) {
      const V other = exchanged<1>(b);
      return L::fused(exchanged<1>(a), signs() > 0 ? -other : b,
                      L::fused(a, signs() > 0 ? b : other, c));
    } else {
      return L::fused(a, b, c);
    }
  }
  RL_VECTOR_INLINE static V minus(V c, V a, V b) { return plus(c, -a, b); }
  RL_VECTOR_INLINE static V over(V x, T divisor) {
    if constexpr (kIsComplex<T>) {
      // The divisor is brought near 1 first, so that its square is in range.
      const double size = std::abs(divisor.real()) + std::abs(divisor.imag());
      if (divisor.imag() == 0) return x / divisor.real();
      const T near = divisor / size;
      return plus(V{}, x / size, all(std::conj(near))) / std::norm(near);
    } else {
      return x / divisor;
    }
  }
  /// What LAPACK chooses pivots by, so that ours are the same.
  RL_VECTOR_INLINE static V pivot_sizes(V x) {
    return kIsComplex<T> ? L::size_of(x) + exchanged<1>(L::size_of(x)) : L::size_of(x);
  }

 private:
  /// 1 for the real parts, and -1 for the imaginary ones.
  RL_VECTOR_INLINE static V signs() { return exchanged<1>(lane_numbers<V>()) - lane_numbers<V>(); }
};

/// Calls `body(start, count)` for each vector of a column, with a constant count for the whole
/// ones.
template <typename T, typename Body>
RL_VECTOR_INLINE void along_column(int64_t count, const Body& body) {
  constexpr int64_t kWidth = Numbers<T>::kWidth;
  int64_t start = 0;
  for (; start + kWidth <= count; start += kWidth) body(start, kWidth);
  if (start < count) body(start, count - start);
}
