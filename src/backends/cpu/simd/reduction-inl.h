// Reductions, softmax and layer norm, one row at a time.

inline float extreme_of_row(const float* row, int64_t count, bool greatest) {
  const float sign = greatest ? 1 : -1;
  Vec spoiled = splat(0);
  const float found = greatest_term(count, [&](auto at) {
    const Vec value = at.read(row, row[0]);
    spoiled = if_nan(value, value, spoiled);
    return value * splat(sign);
  });
  return std::isnan(sum_of_lanes(spoiled)) ? NAN : sign * found;
}

/// With a length that it knows, the compiler takes several rows at once.
template <int64_t kLength>
void short_row_sums(const float* __restrict rows, int64_t count, float* __restrict out) {
  for (int64_t row = 0; row < count; ++row) {
    double total = 0;
    for (int64_t i = 0; i < kLength; ++i) total += rows[row * kLength + i];
    out[row] = static_cast<float>(total);
  }
}

inline void row_sums(const float* rows, int64_t count, int64_t length, float* out) {
  if (length == 2) return short_row_sums<2>(rows, count, out);
  if (length == 3) return short_row_sums<3>(rows, count, out);
  if (length == 4) return short_row_sums<4>(rows, count, out);
  using Narrow [[gnu::vector_size(2 * kLanes), gnu::aligned(4), gnu::may_alias]] = float;
  constexpr int64_t kWidth = kLanes / 2;
  const auto widened = [](const float* from) __attribute__((always_inline)) {
    return __builtin_convertvector(*reinterpret_cast<const Narrow*>(from), Doubles);
  };
  for (int64_t row = 0; row < count; ++row, rows += length) {
    double total = 0;
    int64_t i = 0;
    if (length >= kWidth) {
      Doubles sums[4] = {};
      for (; i + 4 * kWidth <= length; i += 4 * kWidth) {
#pragma GCC unroll 4
        for (int way = 0; way < 4; ++way) sums[way] += widened(rows + i + way * kWidth);
      }
      for (; i + kWidth <= length; i += kWidth) sums[0] += widened(rows + i);
      total = sum_of_doubles((sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
    for (; i < length; ++i) total += rows[i];
    out[row] = static_cast<float>(total);
  }
}

inline void softmax(const float* in, float* out, int64_t count, bool logarithm) {
  const float largest = row_max(in, count);
  if (!logarithm) {
    const double sum = row_sum(
        count, [&](auto at) __attribute__((always_inline)) {
          const Vec gap = at.read(in, -INFINITY) - splat(largest);
          // Masked elements are common, and an underflow is slow.
          const Vec counts = if_less(gap, splat(-104), splat(0), splat(1));
          const Vec value = exponential(if_less(gap, splat(-104), splat(0), gap)) * counts;
          at.write(value, out);
          return value;
        });
    const Vec factor = splat(1 / static_cast<float>(sum));
    return for_each_stretch(count, [&](auto at) { at.write(at.read(out) * factor, out); });
  }
  const double sum = row_sum(
      count, [&](auto at) __attribute__((always_inline)) {
        return decaying_power((at.read(in, -INFINITY) - splat(largest)) * splat(kLog2OfE));
      });
  const Vec log_sum = splat(static_cast<float>(std::log(sum)));
  for_each_stretch(count, [&](auto at) { at.write(at.read(in) - splat(largest) - log_sum, out); });
}

inline void layer_norm(const float* in, const float* weight, const float* bias, float epsilon,
                       float* out, int64_t count) {
  const auto size = static_cast<double>(count);
  // Measured from the first element, a row far from zero keeps its precision.
  const float first = in[0];
  const auto mean = static_cast<float>(
      first + row_sum(
                  count, [&](auto at) __attribute__((
                             always_inline)) { return at.read(in, first) - splat(first); }) /
                  size);
  double squares = row_sum(
      count, [&](auto at) __attribute__((always_inline)) {
        const Vec deviation = at.read(in, mean) - splat(mean);
        return deviation * deviation;
      });
  if (squares == INFINITY) [[unlikely]] {
    squares = 0;
    for (int64_t i = 0; i < count; ++i) squares += std::pow(double{in[i]} - mean, 2);
  }
  const Vec scale = splat(static_cast<float>(1 / std::sqrt(squares / size + epsilon)));
  for_each_stretch(count, [&](auto at) {
    Vec value = (at.read(in) - splat(mean)) * scale;
    if (weight != nullptr) value = value * at.read(weight);
    at.write(bias != nullptr ? value + at.read(bias) : value, out);
  });
}
