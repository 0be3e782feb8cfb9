// Finding where the rounding error of a Winograd tile could be seen.

RL_VECTOR_INLINE bool are_equal(const float* a, const float* b, int64_t count) {
  int64_t start = 0;
  for (; start + kLanes <= count; start += kLanes) {
    if (any_less(splat(0), magnitude(load(a + start) - load(b + start)))) return false;
  }
  const Stretch<false> rest{start, count - start};
  return start == count || !any_less(splat(0), magnitude(rest.read(a) - rest.read(b)));
}

/// Sees the sums of a tile, a vector of channels at a time.
template <int kPixels>
class Doubter {
 public:
  RL_VECTOR_INLINE Doubter() {
#pragma GCC unroll 16
    for (Vec& strength : strengths_) strength = splat(0);
  }

  RL_VECTOR_INLINE void weigh(Vec weight) {
    weights_ = weights_ + weight;
    past_reach_ = if_less(weight, splat(kWinogradReach), past_reach_, splat(1));
  }

  /// With NaN for those that are lost in the noise.
  RL_VECTOR_INLINE Vec checked(int pixel, Vec sums, Vec noise) {
    const Vec size = magnitude(sums);
    strengths_[pixel] = strengths_[pixel] + size;
    if (any_less(size, noise)) [[unlikely]] {
      has_gaps_ = true;
      return if_less(size, noise, splat(NAN), sums);
    }
    return sums;
  }

  /// `written` has a bit for each pixel that was checked.
  RL_VECTOR_INLINE TileDoubts doubts(unsigned written, float faint) const {
    TileDoubts found{.has_gaps = has_gaps_, .is_void = any_less(splat(0), past_reach_)};
#pragma GCC unroll 16
    for (int pixel = 0; pixel < kPixels; ++pixel) {
      if (!any_less(weights_ * splat(faint), strengths_[pixel]))
        found.pixels |= written & 1U << pixel;
    }
    return found;
  }

 private:
  // Each of these adds up the vectors of channels.
  Vec strengths_[kPixels];
  Vec weights_ = splat(0);
  Vec past_reach_ = splat(0);
  bool has_gaps_ = false;
};
