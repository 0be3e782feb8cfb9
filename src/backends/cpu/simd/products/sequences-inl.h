// The steps of attention and of recurrent layers that lie between their products.

/// A usual scale keeps the order of the scores, and so can wait.
RL_VECTOR_INLINE bool scales_first(const float* mask, float scale) {
  return mask != nullptr || !(scale > 0 && scale <= 1);
}

RL_VECTOR_INLINE Vec masked(Vec scaled, Vec term, bool mask_replaces) {
  return mask_replaces ? if_less(splat(0), magnitude(term), term, scaled) : scaled + term;
}

/// Halved so often, the weights add up to at most 1, so that no sum of values overflows before
/// their mean would.
RL_VECTOR_INLINE float halvings_for(int64_t keys) {
  return static_cast<float>(64 - __builtin_clzll(static_cast<uint64_t>(keys)));
}

inline float attention_weights(float* scores, const float* mask, bool mask_replaces, float scale,
                               int64_t count) {
  const bool is_scaled = scales_first(mask, scale);
  const float largest = !is_scaled ? row_max(scores, count) : greatest_term(count, [&](auto at) {
    at.write(masked(at.read(scores) * splat(scale), mask != nullptr ? at.read(mask) : splat(0),
                    mask_replaces),
             scores);
    return at.read(scores, -INFINITY);
  });
  if (largest == -INFINITY && std::count(scores, scores + count, largest) == count) {
    std::fill_n(scores, count, 0.F);
    return 0;
  }
  const Vec slope = splat((is_scaled ? 1 : scale) * kLog2OfE);
  const float halvings = halvings_for(count);
  const double sum = row_sum(
      count, [&](auto at) __attribute__((always_inline)) {
        const Vec weight =
            decaying_power((at.read(scores, -INFINITY) - splat(largest)) * slope, halvings);
        at.write(weight, scores);
        return weight;
      });
  return 1 / static_cast<float>(sum);
}

/// Applies the masks to one vector of lanes, and returns their greatest scores.
RL_VECTOR_INLINE Vec mask_scores(const ScoreBlock& block, int64_t lane, bool is_scaled) {
  float* const scores = block.scores + lane;
  const int64_t end = block.keys * block.width;
  for (int64_t at = 0; is_scaled && at < end; at += block.width) {
    const Vec term = block.mask != nullptr ? load(block.mask + lane + at) : splat(0);
    store(masked(load(scores + at) * splat(block.scale), term, block.mask_replaces), scores + at);
  }
  static constexpr float kLaneNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  for (int64_t key = std::max<int64_t>(lane + block.diagonal + 1, 0); key < block.keys; ++key) {
    const Vec first_to_see = splat(static_cast<float>(key - lane - block.diagonal));
    float* const row = scores + key * block.width;
    store(if_less(load(kLaneNumbers), first_to_see, splat(-INFINITY), load(row)), row);
  }
  Vec even = load(block.largest + lane);
  Vec odd = even;
#pragma GCC unroll 4
  for (int64_t at = 0; at < end; at += block.width)
    even = std::exchange(odd, at_least(even, load(scores + at)));
  return at_least(even, odd);
}

inline void weigh_scores(const ScoreBlock& given) {
  const ScoreBlock block = given;
  const bool is_scaled = scales_first(block.mask, block.scale);
  const Vec slope = splat((is_scaled ? 1 : block.scale) * kLog2OfE);
  const float halvings = halvings_for(block.all_keys);
  for (int64_t lane = 0; lane < block.width; lane += kLanes) {
    const Vec largest = mask_scores(block, lane, is_scaled);
    const Vec origin = if_less(splat(-INFINITY), largest, largest, splat(0));
    Vec total = splat(0);
    float* score = block.scores + lane;
#pragma GCC unroll 2
    for (int64_t key = 0; key < block.keys; ++key, score += block.width) {
      const Vec weight = decaying_power((load(score) - origin) * slope, halvings);
      store(weight, score);
      total = total + weight;
    }
    Vec decay = decaying_power((load(block.largest + lane) - origin) * slope);
    total = mul_add(load(block.total + lane), decay, total);
    store(largest, block.largest + lane);
    store(total, block.total + lane);
    if (block.factors != nullptr) {
      const Vec factor = if_less(total, splat(std::numeric_limits<float>::min()),
                                 splat(block.of_nothing), splat(1) / total);
      store(factor, block.factors + lane);
      decay = decay * factor;
    }
    float* sum = block.sums + lane;
    for (int64_t row = 0; row < block.sum_rows; ++row, sum += block.width)
      store(load(sum) * decay, sum);
  }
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
