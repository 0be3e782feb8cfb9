// A complex number in each lane.

template <typename T>
struct Point {
  Vector<T> re;
  Vector<T> im;
};

template <typename T>
RL_VECTOR_INLINE Point<T> operator+(Point<T> a, Point<T> b) {
  return {a.re + b.re, a.im + b.im};
}
template <typename T>
RL_VECTOR_INLINE Point<T> operator-(Point<T> a, Point<T> b) {
  return {a.re - b.re, a.im - b.im};
}
template <typename T>
RL_VECTOR_INLINE Point<T> operator*(Point<T> a, Point<T> b) {
  return {Lanes<T>::fused(-a.im, b.im, a.re * b.re), Lanes<T>::fused(a.re, b.im, a.im * b.re)};
}
/// a + i * b, and a - i * b.
template <typename T>
RL_VECTOR_INLINE Point<T> plus_turned(Point<T> a, Point<T> b) {
  return {a.re - b.im, a.im + b.re};
}
template <typename T>
RL_VECTOR_INLINE Point<T> minus_turned(Point<T> a, Point<T> b) {
  return {a.re + b.im, a.im - b.re};
}
/// a + factor * b
template <typename T>
RL_VECTOR_INLINE Point<T> plus_scaled(Point<T> a, T factor, Point<T> b) {
  using L = Lanes<T>;
  return {L::fused(L::all(factor), b.re, a.re), L::fused(L::all(factor), b.im, a.im)};
}
template <typename T>
RL_VECTOR_INLINE Point<T> conjugate(Point<T> a) {
  return {a.re, -a.im};
}
/// The same if `sign` is -1.
template <typename T>
RL_VECTOR_INLINE Point<T> conjugate(Point<T> a, T sign) {
  return {a.re, a.im * sign};
}
/// A forward transform between two of these is the inverse.
template <typename T>
RL_VECTOR_INLINE Point<T> with_parts_swapped(Point<T> a) {
  return {a.im, a.re};
}
template <typename T>
RL_VECTOR_INLINE Point<T> in_all_lanes(const T* numbers, int64_t index) {
  return {Lanes<T>::all(numbers[2 * index]), Lanes<T>::all(numbers[2 * index + 1])};
}

template <typename T, typename = std::make_index_sequence<Lanes<T>::kWidth>>
struct Shuffles;

template <typename T, size_t... kLane>
struct Shuffles<T, std::index_sequence<kLane...>> {
  using V = Vector<T>;
  static constexpr size_t kWidth = sizeof...(kLane);

  RL_VECTOR_INLINE static Point<T> separated(V low, V high) {
    return {__builtin_shufflevector(low, high, (2 * kLane)...),
            __builtin_shufflevector(low, high, (2 * kLane + 1)...)};
  }
  template <size_t kFirst>
  RL_VECTOR_INLINE static V interleaved(Point<T> a) {
    return __builtin_shufflevector(a.re, a.im, (kFirst + kLane / 2 + kLane % 2 * kWidth)...);
  }
  RL_VECTOR_INLINE static Point<T> reversed(Point<T> a) {
    return {__builtin_shufflevector(a.re, a.re, (kWidth - 1 - kLane)...),
            __builtin_shufflevector(a.im, a.im, (kWidth - 1 - kLane)...)};
  }
};

/// As many T as there are, up to a vector of them.
template <typename T>
RL_VECTOR_INLINE Vector<T> read_up_to(const T* from, int64_t count) {
  return count >= Lanes<T>::kWidth ? Lanes<T>::read(from) : Lanes<T>::read_part(from, count);
}
template <typename T>
RL_VECTOR_INLINE void write_up_to(Vector<T> value, T* to, int64_t count) {
  count >= Lanes<T>::kWidth ? Lanes<T>::write(value, to) : Lanes<T>::write_part(value, to, count);
}

/// The same for complex numbers that lie side by side.
template <typename T>
RL_VECTOR_INLINE Point<T> read_numbers(const T* from, int64_t count = Lanes<T>::kWidth) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const int64_t rest = 2 * count - kWidth;
  return Shuffles<T>::separated(read_up_to(from, 2 * count),
                                rest > 0 ? read_up_to(from + kWidth, rest) : Vector<T>{});
}
template <typename T>
RL_VECTOR_INLINE void write_numbers(Point<T> numbers, T* to, int64_t count = Lanes<T>::kWidth) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const int64_t rest = 2 * count - kWidth;
  write_up_to(Shuffles<T>::template interleaved<0>(numbers), to, 2 * count);
  if (rest > 0)
    write_up_to(Shuffles<T>::template interleaved<kWidth / 2>(numbers), to + kWidth, rest);
}
