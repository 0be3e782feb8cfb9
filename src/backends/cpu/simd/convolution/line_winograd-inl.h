// Winograd's transforms along a line, by the rule that winograd-inl.h gives. The points are 0, then
// each of kLinePairs and its opposite, then infinity.

inline constexpr float kLinePairs[] = {1, 0.5F, 2};

/// The squares of the other two pairs.
constexpr std::array<float, 2> other_squares(int pair) {
  const float a = kLinePairs[(pair + 1) % 3];
  const float b = kLinePairs[(pair + 2) % 3];
  return {a * a, b * b};
}

inline void line_filters(Span<const float*> taps, int64_t count, float* points,
                         int64_t point_stride) {
  const float* from[kMostLineTaps] = {};
  std::copy(taps.begin(), taps.end(), from);
  const float* const last = taps.back();
  for (int64_t at = 0; at < count; at += kLanes) {
    Vec tap[kMostLineTaps];
#pragma GCC unroll 5
    for (int i = 0; i < kMostLineTaps; ++i)
      tap[i] = from[i] != nullptr ? load(from[i] + at) : splat(0);
    store(negated(tap[0]), points + at);
#pragma GCC unroll 3
    for (int pair = 0; pair < 3; ++pair) {
      const float p = kLinePairs[pair];
      const auto [a, b] = other_squares(pair);
      const Vec square = splat(p * p);
      const Vec scale = splat(1 / (2 * p * p * (p * p - a) * (p * p - b)));
      const Vec even = mul_add(mul_add(tap[4], square, tap[2]), square, tap[0]);
      const Vec odd = mul_add(tap[3], square, tap[1]);
      store(mul_add(splat(p), odd, even) * scale, points + (2 * pair + 1) * point_stride + at);
      store(minus_product(even, splat(p), odd) * scale,
            points + (2 * pair + 2) * point_stride + at);
    }
    store(last != nullptr ? load(last + at) : splat(0), points + 7 * point_stride + at);
  }
}

inline void line_input(Span<const float*> starts, int64_t step, int64_t length, float* points,
                       int64_t point_stride) {
  for (const float* start : starts) {
    for_each_stretch(
        length, [&](auto at) __attribute__((always_inline)) {
          Vec d[kLinePoints];
          const float* from = start;
#pragma GCC unroll 8
          for (int i = 0; i < kLinePoints; ++i, advance(from, step)) d[i] = at.read(from);
          float* to = points + at.start;
          const auto put = [&](Vec point) __attribute__((always_inline)) {
            store(point, to);
            advance(to, point_stride);
          };
          // The squares of the three pairs add up to this, and so do their products by twos.
          const Vec sum = splat(5.25F);
          put(mul_add(sum, d[2] - d[4], d[6] - d[0]));
#pragma GCC unroll 3
          for (int pair = 0; pair < 3; ++pair) {
            const auto [a, b] = other_squares(pair);
            const Vec even = mul_add(splat(a * b), d[2], minus_product(d[6], splat(a + b), d[4]));
            const Vec odd = mul_add(splat(a * b), d[1], minus_product(d[5], splat(a + b), d[3]));
            put(mul_add(splat(kLinePairs[pair]), odd, even));
            put(minus_product(even, splat(kLinePairs[pair]), odd));
          }
          put(mul_add(sum, d[3] - d[5], d[7] - d[1]));
        });
    points += length;
  }
}

inline TileDoubts line_output(const float* points, int64_t point_stride, const Finish& given,
                              int64_t outputs, int64_t count, float* out, int64_t step,
                              int64_t channels) {
  const Finish finish = given;
  const Vec growth = splat(static_cast<float>(1 << (outputs - 1)));
  Doubter<kLinePoints - 1> doubter;
  for_each_vector(
      channels, [&](int64_t channel) __attribute__((always_inline)) {
        Vec m[kLinePoints];
        const float* from = points + channel;
#pragma GCC unroll 8
        for (int i = 0; i < kLinePoints; ++i, advance(from, point_stride)) m[i] = load(from);
        const auto both = [&](int i, int j) __attribute__((always_inline)) {
          return magnitude(m[i]) + magnitude(m[j]);
        };
        const Vec weight = mul_add(growth, both(5, 6), both(0, 7)) + (both(1, 2) + both(3, 4));
        doubter.weigh(weight);
        const Vec noise = weight * splat(kLineNoise);
        const Vec parts[2][3] = {{m[1] + m[2], m[3] + m[4], m[5] + m[6]},
                                 {m[1] - m[2], m[3] - m[4], m[5] - m[6]}};
        const VectorFinish finished(finish, channel);
#pragma GCC unroll 7
        for (int i = 0; i < kLinePoints - 1; ++i) {
          if (i == count) break;
          const Vec(&part)[3] = parts[i % 2];
          const auto power = static_cast<float>(1 << i);
          Vec sums = mul_add(splat(power), part[2], mul_add(splat(1 / power), part[1], part[0]));
          if (i == 0) sums = sums + m[0];
          if (i == outputs - 1) sums = sums + m[7];
          const int64_t offset = i * step + channel;
          store(finished(doubter.checked(i, sums, noise), offset), out + offset);
        }
      });
  return doubter.doubts((1U << count) - 1, kLineFaint);
}

inline uint32_t find_repeats(const float* first, int64_t step, int64_t count, int64_t length,
                             int64_t shift) {
  uint32_t found = 0;
  for (int64_t i = 0; i < count; ++i, first += step) {
    if (are_equal(first, first + shift, length)) [[unlikely]] {
      found |= 1U << i;
    }
  }
  return found;
}
