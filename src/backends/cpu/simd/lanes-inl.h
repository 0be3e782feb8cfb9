// The compiler's own vectors, for loops that are written once for both float types.

/// For lambdas, as RL_VECTOR_INLINE is for functions.
#define RL_INLINED __attribute__((always_inline))

template <typename T, int64_t kCount>
struct VectorOf {
  using Type [[gnu::vector_size(kCount * sizeof(T))]] = T;
};

/// As many elements as fill a register.
template <typename T>
using Vector = typename VectorOf<T, 4 * kLanes / sizeof(T)>::Type;

template <typename T>
inline constexpr int64_t kFloatsIn = sizeof(T) / 4;

template <typename T>
struct Lanes {
  using V = Vector<T>;
  using Bits = Vector<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

  static constexpr int64_t kWidth = sizeof(V) / sizeof(T);

  RL_VECTOR_INLINE static V all(T value) { return value - V{}; }
  RL_VECTOR_INLINE static V read(const T* from) {
    V value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
  }
  RL_VECTOR_INLINE static void write(V value, T* to) { __builtin_memcpy(to, &value, sizeof value); }
  RL_VECTOR_INLINE static V fused(V a, V b, V c) {
    if constexpr (std::is_same_v<T, double>) {
      return mul_add_doubles(a, b, c);
    } else {
      return __builtin_bit_cast(V, mul_add(__builtin_bit_cast(Vec, a), __builtin_bit_cast(Vec, b),
                                           __builtin_bit_cast(Vec, c)));
    }
  }
  RL_VECTOR_INLINE static V size_of(V x) { return V(Bits(x) & ~Bits(all(-0.0))); }
  RL_VECTOR_INLINE static V signed_as(V size, V x) {
    return V(Bits(size) | (Bits(x) & Bits(all(-0.0))));
  }

  /// The first `count` lanes. A read leaves zeros in the others.
  RL_VECTOR_INLINE static V read_part(const T* from, int64_t count) {
    return __builtin_bit_cast(
        V, load_part(reinterpret_cast<const float*>(from), count * kFloatsIn<T>, 0));
  }
  RL_VECTOR_INLINE static void write_part(V value, T* to, int64_t count) {
    store_part(__builtin_bit_cast(Vec, value), reinterpret_cast<float*>(to), count * kFloatsIn<T>);
  }

  /// Lane j of row i becomes lane i of row j.
  template <int64_t kSide = kWidth / 2>
  RL_VECTOR_INLINE static void transpose(V (&rows)[kWidth]) {
#pragma GCC unroll 16
    for (int64_t i = 0; i < kWidth; ++i) {
      if ((i & kSide) == 0)
        swap_blocks<kSide>(rows[i], rows[i + kSide], std::make_index_sequence<kWidth>());
    }
    if constexpr (kSide > 1) transpose<kSide / 2>(rows);
  }

 private:
  template <int64_t kSide, size_t... kLane>
  RL_VECTOR_INLINE static void swap_blocks(V& upper, V& lower, std::index_sequence<kLane...>) {
    const V first = __builtin_shufflevector(
        upper, lower, ((kLane & kSide) != 0 ? kLane - kSide + kWidth : kLane)...);
    lower = __builtin_shufflevector(upper, lower,
                                    ((kLane & kSide) != 0 ? kLane + kWidth : kLane + kSide)...);
    upper = first;
  }
};

/// A stretch of floats, as a vector of T.
template <typename T, typename At>
RL_VECTOR_INLINE Vector<T> read_as(At at, const void* row) {
  return __builtin_bit_cast(Vector<T>, at.read(static_cast<const float*>(row)));
}

/// A whole vector, of floats if the elements are narrower floats.
template <typename Stored>
RL_VECTOR_INLINE auto read_whole(const Stored* from) {
  if constexpr (kIsReducedFloat<Stored>) {
    return __builtin_bit_cast(
        Vector<float>,
        (std::is_same_v<Stored, Float16> ? load_float16(&from->bits) : load_bfloat16(&from->bits)));
  } else {
    return Lanes<Stored>::read(from);
  }
}
