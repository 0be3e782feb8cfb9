// Softmax, layer norm and the LSTM cell, one row at a time.

/// The sum of `term(stretch)` along a row. Blocks of it are added in float64, so that a long row is
/// as accurate as a short one.
template <typename Term>
RL_VECTOR_INLINE double row_sum(int64_t count, const Term& term) {
  constexpr int64_t kBlock = 64 * kLanes;
  double total = 0;
  for (int64_t block = 0; block < count; block += kBlock) {
    Vec sum = splat(0);
    for_each_stretch(std::min(kBlock, count - block), [&](auto at) {
      at.start += block;
      sum = sum + term(at);
    });
    total += sum_of_lanes(sum);
  }
  return total;
}

/// A NaN is passed over here, and spoils the sum that follows.
inline float row_max(const float* row, int64_t count) {
  Vec largest = splat(-INFINITY);
  for_each_stretch(count, [&](auto at) { largest = at_least(largest, at.read(row, -INFINITY)); });
  return max_of_lanes(largest);
}

inline void normalize_exponentials(const float* in, float largest, float* out, int64_t count) {
  const double sum = row_sum(count, [&](auto at) {
    const Vec value = decaying_exponential(at.read(in, -INFINITY) - splat(largest));
    at.write(value, out);
    return value;
  });
  const Vec scale = splat(static_cast<float>(1 / sum));
  for_each_stretch(count, [&](auto at) { at.write(at.read(out) * scale, out); });
}

inline void softmax(const float* in, float* out, int64_t count, bool logarithm) {
  const float largest = row_max(in, count);
  if (!logarithm) return normalize_exponentials(in, largest, out, count);
  const double sum = row_sum(count, [&](auto at) {
    return decaying_exponential(at.read(in, -INFINITY) - splat(largest));
  });
  const Vec log_sum = splat(static_cast<float>(std::log(sum)));
  for_each_stretch(count, [&](auto at) { at.write(at.read(in) - splat(largest) - log_sum, out); });
}

inline void attention_weights(float* scores, const float* mask, float scale, int64_t count) {
  for_each_stretch(count, [&](auto at) {
    const Vec scaled = at.read(scores) * splat(scale);
    at.write(mask != nullptr ? scaled + at.read(mask) : scaled, scores);
  });
  const float largest = row_max(scores, count);
  if (largest == -INFINITY && std::count(scores, scores + count, largest) == count) {
    std::fill_n(scores, count, 0.F);
  } else {
    normalize_exponentials(scores, largest, scores, count);
  }
}

inline void layer_norm(const float* in, const float* weight, const float* bias, float epsilon,
                       float* out, int64_t count) {
  const auto size = static_cast<double>(count);
  // Measured from the first element, a row far from zero keeps its precision.
  const float first = in[0];
  const auto mean = static_cast<float>(
      first + row_sum(count, [&](auto at) { return at.read(in, first) - splat(first); }) / size);
  const double squares = row_sum(count, [&](auto at) {
    const Vec deviation = at.read(in, mean) - splat(mean);
    return deviation * deviation;
  });
  const Vec scale = splat(static_cast<float>(1 / std::sqrt(squares / size + epsilon)));
  for_each_stretch(count, [&](auto at) {
    Vec value = (at.read(in) - splat(mean)) * scale;
    if (weight != nullptr) value = value * at.read(weight);
    at.write(bias != nullptr ? value + at.read(bias) : value, out);
  });
}

inline void lstm_cell(const float* gates, float* cell, float* hidden, int64_t width) {
  // Two passes, since one would be a chain too long for the processor to overlap with the next.
  for_each_stretch(width, [&](auto at) {
    const Vec kept = sigmoid(at.read(gates + width)) * at.read(cell);
    at.write(mul_add(sigmoid(at.read(gates)), hyperbolic_tangent(at.read(gates + 2 * width)), kept),
             cell);
  });
  for_each_stretch(width, [&](auto at) {
    at.write(sigmoid(at.read(gates + 3 * width)) * hyperbolic_tangent(at.read(cell)), hidden);
  });
}
