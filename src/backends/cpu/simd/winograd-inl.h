// The input and output transforms of Winograd's F(2, 3) and F(4, 3). With M the polynomial whose
// roots are the finite points, the input row of point p holds the coefficients of M(x) / (x - p),
// and that of infinity those of M. Output i is the sum of p^i times the product at p.

/// The points are 0, 1, -1 and infinity.
RL_VECTOR_INLINE void to_points(const Vec (&d)[4], Vec (&points)[4]) {
  points[0] = d[2] - d[0];
  points[1] = d[2] + d[1];
  points[2] = d[2] - d[1];
  points[3] = d[3] - d[1];
}

RL_VECTOR_INLINE void from_points(const Vec (&m)[4], Vec (&outputs)[2]) {
  outputs[0] = m[0] + (m[1] + m[2]);
  outputs[1] = m[3] + (m[1] - m[2]);
}

/// The points are 0, a, -a, b, -b and infinity.
RL_VECTOR_INLINE void to_points(const Vec (&d)[6], Vec (&points)[6]) {
  constexpr float a = kWinogradNear;
  constexpr float b = kWinogradFar;
  const Vec even_a = mul_add(splat(-b * b), d[2], d[4]);
  const Vec odd_a = mul_add(splat(-b * b), d[1], d[3]);
  const Vec even_b = mul_add(splat(-a * a), d[2], d[4]);
  const Vec odd_b = mul_add(splat(-a * a), d[1], d[3]);
  points[0] = mul_add(splat(-a * a), mul_add(splat(-b * b), d[0], d[2]), even_a);
  points[1] = mul_add(splat(a), odd_a, even_a);
  points[2] = mul_add(splat(-a), odd_a, even_a);
  points[3] = mul_add(splat(b), odd_b, even_b);
  points[4] = mul_add(splat(-b), odd_b, even_b);
  points[5] = mul_add(splat(-a * a), odd_a, mul_add(splat(-b * b), d[3], d[5]));
}

RL_VECTOR_INLINE void from_points(const Vec (&m)[6], Vec (&outputs)[4]) {
  constexpr float a = kWinogradNear;
  constexpr float b = kWinogradFar;
  const Vec even_a = m[1] + m[2];
  const Vec odd_a = m[1] - m[2];
  const Vec even_b = m[3] + m[4];
  const Vec odd_b = m[3] - m[4];
  outputs[0] = m[0] + even_a + even_b;
  outputs[1] = mul_add(splat(a), odd_a, splat(b) * odd_b);
  outputs[2] = mul_add(splat(a * a), even_a, splat(b * b) * even_b);
  outputs[3] = mul_add(splat(a * a * a), odd_a, mul_add(splat(b * b * b), odd_b, m[5]));
}

template <int kOutputs>
void winograd_input(const Image& given, int64_t y, int64_t x, float* points, int64_t point_stride) {
  constexpr int kSide = kOutputs + 2;
  const Image image = given;
  for_each_vector(image.channels, [&](int64_t channel) {
    Vec across[kSide][kSide];
    for (int i = 0; i < kSide; ++i) {
      Vec line[kSide];
      const int64_t width = is_inside(y + i, image.height) ? image.width : 0;
#pragma GCC unroll 6
      for (int j = 0; j < kSide; ++j) {
        line[j] = is_inside(x + j, width) ? load(image.pixel(y + i, x + j) + channel) : splat(0);
      }
      to_points(line, across[i]);
    }
    for (int j = 0; j < kSide; ++j) {
      Vec column[kSide];
      Vec down[kSide];
#pragma GCC unroll 6
      for (int i = 0; i < kSide; ++i) column[i] = across[i][j];
      to_points(column, down);
#pragma GCC unroll 6
      for (int i = 0; i < kSide; ++i)
        store(down[i], points + (i * kSide + j) * point_stride + channel);
    }
  });
}

template <int kOutputs>
bool winograd_output(const float* points, int64_t point_stride, const float* bias,
                     const Finish& given_finish, const Image& given, int64_t y, int64_t x) {
  constexpr int kSide = kOutputs + 2;
  const Image image = given;
  const Finish finish = given_finish;
  const int64_t rows = std::min<int64_t>(kOutputs, image.height - y);
  // Scaled by this, a sum that is out of reach overflows, and zero times it is then NaN.
  const Vec scale = splat(0x1p127F / kWinogradReach * 2);
  Vec poison = splat(0);
  for_each_vector(image.channels, [&](int64_t channel) {
    Vec down[kSide][kOutputs];
    for (int j = 0; j < kSide; ++j) {
      Vec column[kSide];
#pragma GCC unroll 6
      for (int i = 0; i < kSide; ++i)
        column[i] = load(points + (i * kSide + j) * point_stride + channel);
      from_points(column, down[j]);
    }
    const Vec shift = bias != nullptr ? load(bias + channel) : splat(0);
    for (int i = 0; i < rows; ++i) {
      Vec line[kSide];
      Vec sums[kOutputs];
#pragma GCC unroll 6
      for (int j = 0; j < kSide; ++j) line[j] = down[j][i];
      from_points(line, sums);
#pragma GCC unroll 4
      for (int j = 0; j < kOutputs; ++j) {
        if (x + j >= image.width) break;
        poison = poison + sums[j] * scale * splat(0);
        float* to = image.pixel(y + i, x + j) + channel;
        store(finished(sums[j] + shift, finish, to - image.data), to);
      }
    }
  });
  return sum_of_lanes(poison) == 0;
}
