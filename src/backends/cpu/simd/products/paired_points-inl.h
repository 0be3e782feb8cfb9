// The transforms of Winograd's F(2, 3) around products of bfloat16 pairs. The points are 0, 1, -1
// and infinity.

inline void to_paired_points(const float* const* given, int64_t channels, float* points,
                             int64_t point_stride) {
  const float* pixels[16];
  std::copy_n(given, 16, pixels);
  for_each_vector(
      channels, [&](int64_t channel) __attribute__((always_inline)) {
        const auto transform = [](Vec a, Vec b, Vec c, Vec d) __attribute__((always_inline)) {
          return std::array{c - a, c + b, c - b, d - b};
        };
        const auto line = [&](int first) __attribute__((always_inline)) {
          return transform(load(pixels[first] + channel), load(pixels[first + 1] + channel),
                           load(pixels[first + 2] + channel), load(pixels[first + 3] + channel));
        };
        const std::array across{line(0), line(4), line(8), line(12)};
        float* to = points + channel / 2;
#pragma GCC unroll 4
        for (int j = 0; j < 4; ++j) {
#pragma GCC unroll 4
          for (const Vec point :
               transform(across[0][j], across[1][j], across[2][j], across[3][j])) {
            store_low_half(as_bfloat_pairs(point, point), to);
            advance(to, point_stride);
          }
        }
      });
}

inline void from_paired_points(const float* points, int64_t point_stride, int64_t channels,
                               const Finish& given, const int64_t* offsets, float* out) {
  const Finish finish = given;
  for_each_stretch(
      channels, [&](auto at) __attribute__((always_inline)) {
        const auto transform = [](Vec a, Vec b, Vec c, Vec d) __attribute__((always_inline)) {
          return std::array{a + (b + c), d + (b - c)};
        };
        const auto column = [&](int j) __attribute__((always_inline)) {
          const float* const first = points + 4 * j * point_stride;
          return transform(at.read(first), at.read(first + point_stride),
                           at.read(first + 2 * point_stride), at.read(first + 3 * point_stride));
        };
        const std::array down{column(0), column(1), column(2), column(3)};
        const Vec scale = finish.scale != nullptr ? at.read(finish.scale) : splat(1);
        const Vec bias = finish.bias != nullptr ? at.read(finish.bias) : splat(0);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
          if (offsets[i] < 0) continue;
          Vec sum =
              transform(down[0][i / 2], down[1][i / 2], down[2][i / 2], down[3][i / 2])[i % 2];
          sum = mul_add(sum, scale, bias);
          if (finish.residual != nullptr) sum = sum + at.read(finish.residual + offsets[i]);
          at.write(at_most(at_least(sum, splat(finish.lowest)), splat(finish.highest)),
                   out + offsets[i]);
        }
      });
}
