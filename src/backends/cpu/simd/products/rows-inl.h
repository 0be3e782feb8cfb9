// Sums and maxima of terms along a row.

/// The sum of `term(stretch)` along a row. Blocks of it are added in float64, so that a long row is
/// as accurate as a short one.
template <typename Term>
RL_VECTOR_INLINE double row_sum(int64_t count, const Term& term) {
  constexpr int64_t kBlock = 64 * kLanes;
  double total = 0;
  for (int64_t block = 0; block < count; block += kBlock) {
    Vec sum = splat(0);
    for_each_stretch<4>(
        std::min(kBlock, count - block), [&](auto at) __attribute__((always_inline)) {
          at.start += block;
          sum = sum + term(at);
        });
    total += sum_of_lanes(sum);
  }
  return total;
}

/// The greatest of `term(stretch)` along a row, or -infinity. A NaN is passed over.
template <typename Term>
RL_VECTOR_INLINE float greatest_term(int64_t count, const Term& term) {
  // Each stretch meets the one from four before it, so that none waits for the last.
  Vec a = splat(-INFINITY);
  Vec b = a;
  Vec c = a;
  Vec d = a;
  for_each_stretch<4>(
      count, [&](auto at) __attribute__((always_inline)) {
        const Vec next = at_least(a, term(at));
        a = b;
        b = c;
        c = d;
        d = next;
      });
  return max_of_lanes(at_least(at_least(a, b), at_least(c, d)));
}

/// A NaN spoils the sum that follows this.
inline float row_max(const float* row, int64_t count) {
  return greatest_term(count, [&](auto at) { return at.read(row, -INFINITY); });
}
