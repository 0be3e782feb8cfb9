// Convolution that keeps its channels apart, or in groups within a vector: each lane is a channel.

/// Outputs that are summed at once along a row.
inline constexpr int kDepthwiseSpan = 8;

/// Adds one row of taps. With a known width and stride, each input is loaded once for all the
/// outputs that it reaches.
template <int kWidth, int kStride, bool kNearEdge, typename Read>
RL_VECTOR_INLINE void add_taps(const DepthwiseRows& row, const float* line, const float* weights,
                               int64_t left, Vec (&sums)[kDepthwiseSpan], const Read& read) {
  const int64_t channels = row.channels;
  const int64_t width = row.width;
  if constexpr (kWidth == 0) {
    for (int64_t tap = 0; tap < row.kernel_width; ++tap) {
      const Vec weight = load(weights + tap * channels);
#pragma GCC unroll 8
      for (int i = 0; i < kDepthwiseSpan; ++i) {
        const int64_t x = left + i * row.stride + tap * row.dilation;
        if (is_inside(x, width)) sums[i] = mul_add(read(line + x * channels), weight, sums[i]);
      }
    }
  } else {
    Vec taps[kWidth];
#pragma GCC unroll 8
    for (int tap = 0; tap < kWidth; ++tap) taps[tap] = load(weights + tap * channels);
    int64_t offset = left * channels;
#pragma GCC unroll 32
    for (int x = 0; x < (kDepthwiseSpan - 1) * kStride + kWidth; ++x, offset += channels) {
      // Otherwise the compiler works out every offset ahead, and spills them.
      asm("" : "+r"(offset));
      if (kNearEdge && !is_inside(offset, width * channels)) continue;
      const Vec value = read(line + offset);
#pragma GCC unroll 8
      for (int i = 0; i < kDepthwiseSpan; ++i) {
        const int tap = x - i * kStride;
        if (tap >= 0 && tap < kWidth) sums[i] = mul_add(value, taps[tap], sums[i]);
      }
    }
  }
}

template <int kWidth, int kStride, bool kGrouped, bool kNearEdge>
[[gnu::noinline]] void depthwise_span(const DepthwiseRows& given, int64_t first) {
  const DepthwiseRows row = given;
  const int64_t channels = row.channels;
  const int64_t left = row.left + first * row.stride;
  const int64_t count = row.out_width - first;
  for (int64_t next = 0; next < channels; next += kLanes) {
    const int64_t channel = std::min(next, channels - kLanes);
    Vec sums[kDepthwiseSpan];
#pragma GCC unroll 8
    for (Vec& sum : sums) sum = splat(0);
    for (int64_t tap = 0; tap < row.kernel_height; ++tap) {
      if (row.lines[tap] == nullptr) continue;
      const auto group = static_cast<int32_t>(kGrouped ? row.group : 1);
      for (int32_t member = 0; member < group; ++member) {
        add_taps<kWidth, kStride, kNearEdge>(
            row, row.lines[tap] + channel,
            row.weights + (tap * group + member) * row.kernel_width * channels + channel, left,
            sums, [=](const float* from) __attribute__((always_inline)) {
              return kGrouped ? spread_in_groups(load(from), group, member) : load(from);
            });
      }
    }
    const VectorFinish finish(row.finish, channel);
#pragma GCC unroll 8
    for (int i = 0; i < kDepthwiseSpan; ++i) {
      const int64_t offset = (first + i) * channels + channel;
      if (!kNearEdge || i < count) store(finish(sums[i], offset), row.out[0] + offset);
    }
  }
}

template <int kWidth, int kStride, bool kGrouped = false>
void depthwise_row(const DepthwiseRows& row) {
  for (int64_t first = 0; first < row.out_width; first += kDepthwiseSpan) {
    const int64_t left = row.left + first * row.stride;
    if (kWidth > 0 && left >= 0 && first + kDepthwiseSpan <= row.out_width &&
        left + (kDepthwiseSpan - 1) * kStride + kWidth <= row.width) {
      depthwise_span<kWidth, kStride, kGrouped, kWidth == 0>(row, first);
    } else {
      depthwise_span<kWidth, kStride, kGrouped, true>(row, first);
    }
  }
}

inline void depthwise(const DepthwiseRows& row) {
  const int64_t width = row.dilation == 1 ? row.kernel_width : 0;
  if (row.group > 1) return depthwise_row<0, 0, true>(row);
  if (width == 3 && row.stride == 1) return depthwise_row<3, 1>(row);
  if (width == 3 && row.stride == 2) return depthwise_row<3, 2>(row);
  if (width == 5 && row.stride == 1) return depthwise_row<5, 1>(row);
  if (width == 5 && row.stride == 2) return depthwise_row<5, 2>(row);
  if (width == 7 && row.stride == 1) return depthwise_row<7, 1>(row);
  depthwise_row<0, 0>(row);
}

inline void max_pool_row(const DepthwiseRows& given) {
  const DepthwiseRows row = given;
  const int64_t step = row.dilation * row.channels;
  const int64_t line = row.width * row.channels;
  for (int64_t x = 0; x < row.out_width; ++x) {
    const int64_t left = (row.left + x * row.stride) * row.channels;
    const int64_t end = std::min(left + row.kernel_width * step, line);
    const int64_t begin = left >= 0 ? left : (left % step + step) % step;
    // Two vectors at a time, which may be the same one.
    for (int64_t next = 0; next < row.channels; next += 2 * kLanes) {
      const int64_t channels[] = {std::min(next, row.channels - kLanes),
                                  std::min(next + kLanes, row.channels - kLanes)};
      Vec best[] = {splat(-INFINITY), splat(-INFINITY)};
      for (const float* pixels : Span<const float*>(row.lines, row.kernel_height)) {
        for (int64_t at = begin; pixels != nullptr && at < end; at += step) {
#pragma GCC unroll 2
          for (int i = 0; i < 2; ++i) {
            const Vec value = load(pixels + at + channels[i]);
            best[i] = if_nan(value, value, at_least(best[i], value));
          }
        }
      }
      for (int i = 0; i < 2; ++i) store(best[i], row.out[0] + x * row.channels + channels[i]);
    }
  }
}
