// Passes along one dimension, for resizing, pooling and padding.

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

/// For an `inner` of so many vectors.
template <typename T, Fold kFold, int kVectors>
[[gnu::noinline]] void pass_across_exactly(const AxisPass<T>& given) {
  const AxisPass<T> pass = given;
  for_each_output<T, kFold>(
      pass, pass.lines, kVectors * Lanes<T>::kWidth,
      [](const auto& output, auto count) __attribute__((always_inline)) {
        output.template compute<count, kVectors>(WholeVector<T>(), 0, 0);
      });
}

template <typename T, Fold kFold>
[[gnu::noinline]] void pass_across(const AxisPass<T>& given) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const int64_t inner = given.inner;
  if (inner == kWidth) return pass_across_exactly<T, kFold, 1>(given);
  if constexpr (kFold == Fold::kWeighted && sizeof(T) == 4) {
    // Transposed colours.
    if (inner == 3 * kWidth) return pass_across_exactly<T, kFold, 3>(given);
  }
  const AxisPass<T> pass = given;
  for_each_output<T, kFold>(
      pass, pass.lines, inner, [=](const auto& output, auto count) __attribute__((always_inline)) {
        if constexpr (kLanes == 16) {
          if (inner < kWidth)
            return output.template compute<count>(PartOfVector<T>{{}, inner}, 0, 0);
        }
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

template <int kSide, typename T, Fold kFold>
RL_VECTOR_INLINE void compute_pixel(const Output<T, kFold>& output, int64_t inner) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  int64_t at = 0;
  for (; at + 4 * kWidth <= inner; at += 4 * kWidth)
    output.template compute_over_rows<kSide, 4>(at);
  for (; at < inner; at += kWidth)
    output.template compute_over_rows<kSide>(std::min(at, inner - kWidth));
}

/// The regular outputs of a line, which have kSide taps in both dimensions.
template <typename T, Fold kFold, int kSide>
[[gnu::noinline]] void pool_squares(const AxisPass<T>& pass, int64_t line) {
  using L = Lanes<T>;
  const TapTable& table = pass.table;
  const int64_t inner = pass.inner;
  const int64_t row_stride = pass.row_stride;
  const int64_t step = table.step * inner;
  const int64_t stride = table.stride * inner;
  const T* const in =
      pass.in + line * pass.in_stride + table.taps[table.regular_begin].first * inner;
  T* const out = pass.out + line * pass.out_stride + table.regular_begin * inner;
  const auto pool = [=](const T* from, T* to) __attribute__((always_inline)) {
    Vector<T> rows[kSide];
    for (int row = 0; row < kSide; ++row) {
      rows[row] = L::read(from + row * row_stride);
      for (int k = 1; k < kSide; ++k)
        rows[row] = folded<T, kFold>(rows[row], L::read(from + row * row_stride + k * step));
      if (row > 0) rows[0] = folded<T, kFold>(rows[0], rows[row]);
    }
    L::write(rows[0], to);
  };
  const int64_t last = inner - L::kWidth;
  for (int64_t i = 0, count = table.regular_end - table.regular_begin; i < count; ++i) {
    for (int64_t at = 0; at < last; at += L::kWidth)
      pool(in + i * stride + at, out + i * inner + at);
    pool(in + i * stride + last, out + i * inner + last);
  }
}

/// Whether it has done the regular outputs.
template <typename T, Fold kFold>
RL_VECTOR_INLINE bool pool_regular_squares(const AxisPass<T>& pass, int64_t line) {
  if constexpr (std::is_same_v<T, float> && kFold != Fold::kWeighted) {
    const TapTable& table = pass.table;
    if (table.regular_end == 0 || table.taps[table.regular_begin].count != pass.rows) return false;
    if (pass.rows == 2) pool_squares<T, kFold, 2>(pass, line);
    if (pass.rows == 3) pool_squares<T, kFold, 3>(pass, line);
    return pass.rows == 2 || pass.rows == 3;
  }
  return false;
}

template <typename T, Fold kFold>
void pass_across_rows(const AxisPass<T>& given) {
  if constexpr (std::is_floating_point_v<T> && kFold != Fold::kArgMax) {
    const AxisPass<T> pass = given;
    for (int64_t line = 0; line < pass.lines; ++line) {
      for (int64_t position = pass.begin; position < pass.end; ++position) {
        if (position == pass.table.regular_begin && pool_regular_squares<T, kFold>(given, line)) {
          position = pass.table.regular_end - 1;
          continue;
        }
        const Output<T, kFold> output(pass, pass.inner, line, position);
        const bool is_bilinear = sizeof(T) == 4 && kFold == Fold::kWeighted && output.is_square(2);
        is_bilinear ? compute_pixel<2>(output, pass.inner) : compute_pixel<0>(output, pass.inner);
      }
    }
  }
}

/// Moves `part` on to the next outputs whose transposed inputs fit in L1. Only the taps of filters
/// are known to be in order.
template <typename T, Fold kFold>
RL_VECTOR_INLINE void take_next_part(const AxisPass<T>& pass, AxisPass<T>& part) {
  constexpr int64_t kMostVectors = (24 << 10) / sizeof(Vector<T>);
  part.begin = std::exchange(part.end, pass.end);
  if (kFold != Fold::kWeighted || pass.length * pass.inner <= kMostVectors) return;
  const int64_t span = std::max(kMostVectors / pass.inner, 4 * pass.table.most);
  const int64_t outputs =
      std::max<int64_t>((span - pass.table.most) * (pass.end - pass.begin) / pass.length, 1);
  if (part.begin + outputs + outputs / 2 < pass.end) part.end = part.begin + outputs;
  const prims::Taps last = pass.table.taps[part.end - 1];
  part.origin = pass.table.taps[part.begin].first;
  part.length = last.first + last.count - part.origin;
}

template <typename T>
RL_VECTOR_INLINE void transpose_inputs(const AxisPass<T>& pass, int64_t from, int64_t lines,
                                       int64_t count, T* out) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  if constexpr (std::is_integral_v<T>) {
    if (pass.bytes != nullptr && count >= 4 * kWidth)
      return bytes_to_lanes(pass.bytes + from, pass.in_stride, lines, count, out);
    if (pass.bytes != nullptr) {
      for (int64_t i = 0; i < count * kWidth; ++i)
        out[i] = pass.bytes[from + std::min(i % kWidth, lines - 1) * pass.in_stride + i / kWidth];
      return;
    }
  }
  lines_to_lanes(pass.in + from, pass.in_stride, lines, count, out, kWidth);
}

template <typename T, Fold kFold>
void pass_transposing(const AxisPass<T>& pass) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  T* const values = pass.room;
  T* const places = values + (pass.length + pass.end - pass.begin) * pass.inner * kWidth;
  AxisPass<T> part = pass;
  part.lines = 1;
  part.inner *= kWidth;
  part.in = values;
  if (pass.in_places != nullptr) part.in_places = places;
  for (int64_t line = 0; line < pass.lines; line += kWidth) {
    const int64_t lines = std::min(kWidth, pass.lines - line);
    for (part.end = pass.begin; part.end < pass.end;) {
      take_next_part<T, kFold>(pass, part);
      const int64_t inputs = part.length * pass.inner;
      const int64_t outputs = (part.end - part.begin) * pass.inner;
      const int64_t from = line * pass.in_stride + (part.origin - pass.origin) * pass.inner;
      const int64_t to = line * pass.out_stride + (part.begin - pass.begin) * pass.inner;
      part.out = values + inputs * kWidth;
      if (pass.out_places != nullptr) part.out_places = places + inputs * kWidth;
      transpose_inputs(pass, from, lines, inputs, values);
      if (pass.in_places != nullptr)
        lines_to_lanes(pass.in_places + from, pass.in_stride, lines, inputs, places, kWidth);
      pass_across<T, kFold>(part);
      lanes_to_lines(part.out, lines, outputs, pass.out + to, pass.out_stride);
      if (pass.out_places != nullptr)
        lanes_to_lines(part.out_places, lines, outputs, pass.out_places + to, pass.out_stride);
    }
  }
}

/// Outputs `begin` to `end - 1` of one line whose `inner` is 1.
template <typename T, Fold kFold>
RL_VECTOR_INLINE void compute_line(const AxisPass<T>& pass, int64_t line, int64_t begin,
                                   int64_t end) {
  if (kFold == Fold::kMax && pass.table.least == 1 && pass.table.most == 1) {
    const int64_t from = line * pass.in_stride - pass.origin;
    const int64_t to = line * pass.out_stride - pass.begin;
#pragma GCC unroll 4
    for (int64_t i = begin; i < end; ++i)
      pass.out[to + i] = OneElement<T>().read(pass.in + (from + pass.table.taps[i].first));
    return;
  }
  for (int64_t position = begin; position < end; ++position) {
    const Output<T, kFold> output(pass, 1, line, position);
    output.with_count([&](auto count) __attribute__((always_inline)) {
      output.template compute<count>(OneElement<T>(), 0, 0);
    });
  }
}

/// The same for each line of any pass.
template <typename T, Fold kFold>
[[gnu::noinline]] void compute_singly(const AxisPass<T>& given, int64_t begin, int64_t end) {
  const AxisPass<T> pass = given;
  if (pass.inner == 1 && pass.lines < end - begin && pass.table.most < Lanes<T>::kWidth) {
    for (int64_t line = 0; line < pass.lines; ++line)
      compute_line<T, kFold>(pass, line, begin, end);
    return;
  }
  for (int64_t position = begin; position < end; ++position) {
    const Output<T, kFold> output(pass, pass.inner, 0, position);
    if (output.has_long_row()) {
      for (int64_t line = 0; line < pass.lines; ++line)
        output.compute_from_row(line * pass.in_stride, line * pass.out_stride);
      continue;
    }
    output.with_count([&](auto count) __attribute__((always_inline)) {
      for (int64_t i = 0; i < pass.inner; ++i) {
        for (int64_t line = 0; line < pass.lines; ++line)
          output.template compute<count>(OneElement<T>(), line * pass.in_stride + i,
                                         line * pass.out_stride + i);
      }
    });
  }
}

/// The same for regular outputs that fill a vector at least.
template <typename T, Fold kFold>
RL_VECTOR_INLINE void compute_regular(const AxisPass<T>& pass, int64_t begin, int64_t end) {
  const int64_t last = (end - begin) * pass.inner - Lanes<T>::kWidth;
  const Output<T, kFold> output(pass, pass.inner, 0, begin);
  const auto compute_all = [&](auto piece, int64_t stride, auto count)
      __attribute__((always_inline)) {
    for (int64_t line = 0; line < pass.lines; ++line) {
      for (int64_t next = 0; next < last + Lanes<T>::kWidth; next += Lanes<T>::kWidth) {
        const int64_t at = std::min(next, last);
        output.template compute<count>(piece, line * pass.in_stride + stride * at,
                                       line * pass.out_stride + at);
      }
    }
  };
  const int64_t stride = pass.table.stride;
  if (stride > 2)
    return compute_all(Spaced<T>{{}, stride}, stride, std::integral_constant<int, 0>());
  output.with_count([&](auto count) __attribute__((always_inline)) {
    stride == 1 ? compute_all(WholeVector<T>(), 1, count) : compute_all(EveryOther<T>(), 2, count);
  });
}

template <typename T, Fold kFold>
void pass_along(const AxisPass<T>& given) {
  if constexpr (kFold == Fold::kSum || kFold == Fold::kMax) {
    const AxisPass<T> pass = given;
    const int64_t begin = std::max(pass.begin, pass.table.regular_begin);
    const int64_t end = std::min(pass.end, pass.table.regular_end);
    if ((end - begin) * pass.inner >= Lanes<T>::kWidth) {
      compute_regular<T, kFold>(pass, begin, end);
      if (pass.begin < begin) compute_singly<T, kFold>(given, pass.begin, begin);
      if (end < pass.end) compute_singly<T, kFold>(given, end, pass.end);
      return;
    }
  }
  compute_singly<T, kFold>(given, given.begin, given.end);
}

template <typename T, Fold kFold>
inline constexpr PassLoops<T> kPassLoops = {pass_across<T, kFold>, pass_across_rows<T, kFold>,
                                            pass_transposing<T, kFold>, pass_along<T, kFold>};

template <typename T, size_t... kLane>
RL_VECTOR_INLINE void add_to_every_other(Vector<T> terms, T* to, std::index_sequence<kLane...>) {
  using L = Lanes<T>;
  constexpr size_t kWidth = L::kWidth;
  const Vector<T> nothing = L::all(-0.0);
  L::write(
      L::read(to) + __builtin_shufflevector(terms, nothing, (kLane / 2 + kLane % 2 * kWidth)...),
      to);
  L::write(
      L::read(to + kWidth) +
          __builtin_shufflevector(terms, nothing, ((kWidth + kLane) / 2 + kLane % 2 * kWidth)...),
      to + kWidth);
}

template <typename T>
void add_spread(const T* __restrict in, int64_t in_stride, int64_t rows, int64_t count,
                T* __restrict out, int64_t out_stride, int64_t step) {
  using L = Lanes<T>;
  for (int64_t row = 0; row < rows; ++row) {
    const T* const from = in + row * in_stride;
    T* const to = out + row * out_stride;
    int64_t i = 0;
    for (; step == 1 && i + L::kWidth <= count; i += L::kWidth)
      L::write(L::read(to + i) + L::read(from + i), to + i);
    for (; step == 2 && i + L::kWidth < count; i += L::kWidth)
      add_to_every_other<T>(L::read(from + i), to + 2 * i, std::make_index_sequence<L::kWidth>());
    for (; i < count; ++i) to[i * step] += from[i];
  }
}

template <typename T>
void divide_sums(T* __restrict sums, const T* __restrict divisors, T factor, int64_t count) {
  // The mean of zeros is a positive one.
  if (divisors == nullptr) {
    for (int64_t i = 0; i < count; ++i) sums[i] = sums[i] / factor + 0;
  } else {
    for (int64_t i = 0; i < count; ++i) sums[i] = sums[i] / (divisors[i] * factor) + 0;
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
