// Conversions between dtypes, with the bits of tensor/element.h.

/// `convert_element`, in a form that the compiler vectorizes on every instruction set.
template <typename To, typename From>
RL_VECTOR_INLINE To converted(From value) {
  if constexpr (std::is_same_v<From, float> && std::is_same_v<To, uint8_t>) {
    // A float that int32 cannot hold is a multiple of 256.
    return static_cast<uint8_t>(convert_element<int32_t>(value));
  } else {
    return convert_element<To>(value);
  }
}

/// The compiler does not vectorize a copy of a class, so its one member stands for it.
template <typename T>
using Stored = std::conditional_t<std::is_class_v<T>, WordOf<sizeof(T)>, T>;

template <typename To, typename From>
RL_VECTOR_INLINE Stored<To> convert_stored(Stored<From> value) {
  if constexpr (std::is_same_v<From, Bool8>) {
    // As bits, since the compiler does not vectorize a conversion of a bool.
    const auto one = __builtin_bit_cast(WordOf<sizeof(To)>, convert_element<To>(1.F));
    return __builtin_bit_cast(Stored<To>, WordOf<sizeof(To)>(value != 0 ? one : 0));
  }
  From from;
  if constexpr (kIsReducedFloat<From>) {
    from.bits = value;
  } else {
    from = From(value);
  }
  const To to = converted<To>(from);
  if constexpr (kIsReducedFloat<To>) {
    return to.bits;
  } else if constexpr (std::is_same_v<To, Bool8>) {
    return to.byte;
  } else {
    return to;
  }
}

/// The processor's own float16 conversions would keep other bits of a NaN.
RL_VECTOR_INLINE Vec with_plain_nans(Vec x) { return if_nan(x, with_sign_of(splat(NAN), x), x); }

/// Converts float16 by the processor alone, until it may have met a NaN. Returns how far it got.
template <typename To, typename From>
RL_VECTOR_INLINE int64_t convert_numbers(To* to, const From* from, int64_t count) {
  constexpr bool kWidens = std::is_same_v<To, float>;
  int64_t i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    Vec values[4];
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      if constexpr (kWidens) values[k] = load_float16(from + i + k * kLanes);
      if constexpr (!kWidens) values[k] = load(from + i + k * kLanes);
    }
    if (any_nan((values[0] + values[1]) + (values[2] + values[3]))) break;
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      if constexpr (kWidens) store(values[k], to + i + k * kLanes);
      if constexpr (!kWidens) store_float16(values[k], to + i + k * kLanes);
    }
  }
  return i;
}

/// A MapKernel.
template <typename To, typename From>
[[gnu::noinline]] void convert_run(void* out, const void* a, const void*, const void*,
                                   int64_t count) {
  auto* const to = static_cast<Stored<To>*>(out);
  const auto* const from = static_cast<const Stored<From>*>(a);
  int64_t i = 0;
  if constexpr (kConvertsFloat16 && std::is_same_v<To, Float16> && std::is_same_v<From, float>) {
    for (i = convert_numbers(to, from, count); i + kLanes <= count; i += kLanes)
      store_float16(with_plain_nans(load(from + i)), to + i);
  }
  if constexpr (kConvertsFloat16 && std::is_same_v<To, float> && std::is_same_v<From, Float16>) {
    for (i = convert_numbers(to, from, count); i + kLanes <= count; i += kLanes) {
      const Vec value = load_float16(from + i);
      if (any_nan(value)) break;
      store(value, to + i);
    }
  }
  for (; i < count; ++i) to[i] = convert_stored<To, From>(from[i]);
}

/// One side of a conversion.
struct ConvertedSide {
  Plane plane;
  int64_t size;
  PlaneCopy copy;

  Plane from(int64_t row, int64_t column) const {
    return {plane.data + (row * plane.row_stride + column * plane.column_stride) * size,
            plane.row_stride, plane.column_stride};
  }
};

/// A side whose rows are not long runs passes through a buffer, a block at a time.
[[gnu::noinline]] inline void convert_in_blocks(MapKernel run, const ConvertedSide& to,
                                                const ConvertedSide& from, int64_t rows,
                                                int64_t columns) {
  constexpr int64_t kBlock = 1024;
  constexpr int64_t kLongRun = 64;
  if (from.plane.row_stride == 0 && from.plane.column_stride == 0) {
    alignas(8) std::byte number[8];
    run(number, from.plane.data, nullptr, nullptr, 1);
    return to.copy(to.plane, {number, 0, 0}, rows, columns);
  }
  if (to.plane.column_stride == 1 && from.plane.column_stride == 1 && columns >= kLongRun) {
    for (int64_t row = 0; row < rows; ++row)
      run(to.from(row, 0).data, from.from(row, 0).data, nullptr, nullptr, columns);
    return;
  }
  const bool transposes = rows >= 8 && (to.plane.row_stride == 1 || from.plane.row_stride == 1);
  const int64_t most_columns = std::min(columns, transposes ? kLongRun : kBlock);
  const int64_t most_rows = rows * columns <= kBlock ? rows : kBlock / most_columns;
  alignas(64) std::byte gathered[8 * kBlock];
  alignas(64) std::byte results[8 * kBlock];
  for (int64_t row = 0; row < rows; row += most_rows) {
    for (int64_t column = 0; column < columns; column += most_columns) {
      const int64_t height = std::min(most_rows, rows - row);
      const int64_t width = std::min(most_columns, columns - column);
      const Plane source = from.from(row, column);
      const Plane target = to.from(row, column);
      const bool gathers = !is_packed(source, height, width);
      const bool scatters = !is_packed(target, height, width);
      if (gathers) from.copy({gathered, width, 1}, source, height, width);
      run(scatters ? results : target.data, gathers ? gathered : source.data, nullptr, nullptr,
          height * width);
      if (scatters) to.copy(target, {results, width, 1}, height, width);
    }
  }
}

template <typename To, typename From, MapKernel kRun = convert_run<To, From>>
void convert_plane(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  const MapKernel run = kRun;
  if (is_packed(to, rows, columns) && is_packed(from, rows, columns))
    return run(to.data, from.data, nullptr, nullptr, rows * columns);
  convert_in_blocks(run, {to, sizeof(To), Copies<sizeof(To)>::plane},
                    {from, sizeof(From), Copies<sizeof(From)>::plane}, rows, columns);
}

template <typename From>
struct ConversionsFrom {
  template <typename To>
  PlaneCopy operator()(To) const {
    constexpr bool kIsDirect = std::is_same_v<From, Compute<From>> ||
                               std::is_same_v<To, Compute<From>> || std::is_same_v<To, float>;
    if constexpr (std::is_integral_v<From> && std::is_same_v<To, Bool8>) {
      return convert_plane<To, std::make_unsigned_t<From>>;
    } else if constexpr (kIsDirect && !std::is_same_v<To, From>) {
      return convert_plane<To, From>;
    }
    return nullptr;
  }
};

#include "backends/cpu/simd/elementwise/shell_conversions-inl.h"

inline PlaneCopy plane_copy_of(DType to, DType from) {
  if (to != from && (is_shell(to) || is_shell(from))) return shell_conversion(to, from);
  if (to != from) {
    return visit_dtype(
        from, [to]<typename From>(From) { return visit_dtype(to, ConversionsFrom<From>()); });
  }
  switch (item_size(to)) {
    case 1: return Copies<1>::plane;
    case 2: return Copies<2>::plane;
    case 4: return Copies<4>::plane;
    case 8: return Copies<8>::plane;
    default: return Copies<16>::plane;
  }
}

template <typename Narrow>
void round_run(void* out, const void* a, const void*, const void*, int64_t count) {
  using T = Compute<Narrow>;
  auto* const to = static_cast<T*>(out);
  const auto* const from = static_cast<const T*>(a);
  int64_t i = 0;
  if constexpr (kConvertsFloat16 && std::is_same_v<Narrow, Float16>) {
    for (; i + kLanes <= count; i += kLanes) {
      uint16_t narrow[kLanes];
      store_float16(with_plain_nans(load(from + i)), narrow);
      store(load_float16(narrow), to + i);
    }
  }
  for (; i < count; ++i) to[i] = convert_stored<T, Narrow>(convert_stored<Narrow, T>(from[i]));
}

inline MapKernel rounding_to(DType dtype) {
  if (is_shell(dtype)) return shell_loops(dtype).round;
  return visit_dtype(dtype, []<typename Narrow>(Narrow) -> MapKernel {
    if constexpr (!std::is_same_v<Narrow, Compute<Narrow>>) return round_run<Narrow>;
    return nullptr;
  });
}
