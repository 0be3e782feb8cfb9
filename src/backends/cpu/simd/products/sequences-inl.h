// The steps of attention and of recurrent layers that lie between their products.

inline float attention_weights(float* scores, const float* mask, bool mask_replaces, float scale,
                               int64_t count) {
  // A usual scale keeps the order of the scores, and so can wait.
  const bool scales_first = mask != nullptr || !(scale > 0 && scale <= 1);
  const float largest = !scales_first ? row_max(scores, count) : greatest_term(count, [&](auto at) {
    const Vec scaled = at.read(scores) * splat(scale);
    const Vec term = mask != nullptr ? at.read(mask) : splat(0);
    at.write(mask_replaces ? if_less(splat(0), magnitude(term), term, scaled) : scaled + term,
             scores);
    return at.read(scores, -INFINITY);
  });
  if (largest == -INFINITY && std::count(scores, scores + count, largest) == count) {
    std::fill_n(scores, count, 0.F);
    return 0;
  }
  const Vec slope = splat((scales_first ? 1 : scale) * kLog2OfE);
  // The weights then add up to at most 1, so that no sum of values overflows before their mean
  // would.
  const auto halvings = static_cast<float>(64 - __builtin_clzll(static_cast<uint64_t>(count)));
  const double sum = row_sum(
      count, [&](auto at) __attribute__((always_inline)) {
        const Vec weight =
            decaying_power((at.read(scores, -INFINITY) - splat(largest)) * slope, halvings);
        at.write(weight, scores);
        return weight;
      });
  return 1 / static_cast<float>(sum);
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
