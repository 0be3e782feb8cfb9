// Depthwise convolution under a square window, which slides along one row or two for each vector of
// channels. An input is loaded once for all the outputs that it reaches.

template <int kSide, int kStride, int kRows, bool kGrouped>
class SlidingWindow {
 public:
  RL_VECTOR_INLINE SlidingWindow(const DepthwiseRows& rows, int64_t channel)
      : group_(kGrouped ? static_cast<int32_t>(rows.group) : 1) {
    static constexpr float kZeros[kLanes] = {};
#pragma GCC unroll 9
    for (int i = 0; i < kLines; ++i) {
      const bool is_inside = rows.lines[i] != nullptr;
      lines_[i] = is_inside ? rows.lines[i] + channel : kZeros;
      offset_masks_[i] = is_inside ? -1 : 0;
    }
    const float* tap = rows.weights + channel;
#pragma GCC unroll 7
    for (int y = 0; y < kSide; ++y) {
      for (int32_t member = 0; member < (kGrouped ? group_ : 1); ++member) {
#pragma GCC unroll 7
        for (int x = 0; x < kSide; ++x, advance(tap, rows.channels))
          taps_[(member * kSide + y) * kSide + x] = load(tap);
      }
    }
  }

  /// Makes the outputs `first`, `first + dilation` and so on.
  RL_VECTOR_INLINE void slide(const DepthwiseRows& rows, int64_t channel, int64_t first) {
    const VectorFinish finish(rows.finish, channel);
    const int64_t step = rows.dilation * rows.channels;
    const int64_t line = rows.width * rows.channels;
    const int64_t end = rows.out_width * rows.channels;
    // Sum 0 is the next to be finished.
    Vec sums[kRows][kOpen];
#pragma GCC unroll 14
    for (int i = 0; i < kRows * kOpen; ++i) sums[i / kOpen][i % kOpen] = splat(0);
    int64_t in = (rows.left + first * kStride) * rows.channels;
    for (int64_t out = first * rows.channels - (kOpen - 1) * step; out < end; out += step) {
#pragma GCC unroll 2
      for (int phase = 0; phase < kStride; ++phase, in += step) {
        if (!is_inside(in, line)) continue;
        for (int32_t member = 0; member < (kGrouped ? group_ : 1); ++member)
          add_column(in, phase, member, sums);
      }
#pragma GCC unroll 2
      for (int r = 0; r < kRows; ++r) {
        if (out >= 0)
          store(finish(sums[r][0], r * rows.residual_step + out + channel),
                rows.out[r] + out + channel);
#pragma GCC unroll 7
        for (int i = 0; i < kOpen; ++i) sums[r][i] = i + 1 < kOpen ? sums[r][i + 1] : splat(0);
      }
    }
  }

 private:
  static constexpr int kLines = kSide + (kRows - 1) * kStride;
  /// The outputs of a row whose windows hold one column.
  static constexpr int kOpen = (kSide + kStride - 1) / kStride;

  RL_VECTOR_INLINE void add_column(int64_t offset, int phase, int32_t member,
                                   Vec (&sums)[kRows][kOpen]) const {
    const Vec* taps = taps_ + member * kSide * kSide;
    // More than a few would be held in registers only to be spilled.
    if constexpr (kSide > 3 || kPanelVectors < 4) advance(taps, 0);
    Vec values[kLines];
#pragma GCC unroll 7
    for (int y = 0; y < kSide; ++y) {
#pragma GCC unroll 9
      for (int i = y == 0 ? 0 : y + kLines - kSide; i <= y + kLines - kSide; ++i) {
        const Vec pixel = load(lines_[i] + (offset & offset_masks_[i]));
        values[i] = in_register(kGrouped ? spread_in_groups(pixel, group_, member) : pixel);
      }
#pragma GCC unroll 7
      for (int i = 0; i < kOpen; ++i) {
        const int x = (kOpen - 1 - i) * kStride + phase;
        if (x >= kSide) continue;
        const Vec tap = kRows > 1 ? in_register(taps[y * kSide + x]) : taps[y * kSide + x];
#pragma GCC unroll 2
        for (int r = 0; r < kRows; ++r)
          sums[r][i] = mul_add(values[y + r * kStride], tap, sums[r][i]);
      }
    }
  }

  int32_t group_;
  const float* lines_[kLines];
  /// A line in the padding is one vector of zeros, read at no offset.
  int64_t offset_masks_[kLines];
  Vec taps_[kSide * kSide * (kGrouped ? kLanes / 2 : 1)];
};

template <int kSide, int kStride, int kRows, bool kGrouped>
[[gnu::noinline]] void slide_windows(const DepthwiseRows& given) {
  const DepthwiseRows rows = given;
  for_each_vector(
      rows.channels, [&](int64_t channel) __attribute__((always_inline)) {
        SlidingWindow<kSide, kStride, kRows, kGrouped> window(rows, channel);
        for (int64_t first = 0; first < std::min(rows.dilation, rows.out_width); ++first)
          window.slide(rows, channel, first);
      });
}

template <int kSide, int kStride, bool kGrouped = false>
void square_rows(const DepthwiseRows& rows) {
  constexpr bool kHoldsTwo = kPanelVectors == 4 || kSide <= 5;
  if (rows.out[1] != nullptr && kHoldsTwo)
    return slide_windows<kSide, kStride, (kHoldsTwo ? 2 : 1), kGrouped>(rows);
  slide_windows<kSide, kStride, 1, kGrouped>(rows);
  if (rows.out[1] == nullptr) return;
  DepthwiseRows second = rows;
  second.lines += kStride;
  second.out[0] = rows.out[1];
  second.finish = rows.finish.from(0, rows.residual_step);
  slide_windows<kSide, kStride, 1, kGrouped>(second);
}

inline DepthwiseLoop square_depthwise(int64_t side, int64_t stride, int64_t group) {
  if (group > 1) {
    if (side != 3 || stride > 2) return nullptr;
    return stride == 1 ? square_rows<3, 1, true> : square_rows<3, 2, true>;
  }
  if (side == 3 && stride <= 2) return stride == 1 ? square_rows<3, 1> : square_rows<3, 2>;
  if (side == 5 && stride <= 2) return stride == 1 ? square_rows<5, 1> : square_rows<5, 2>;
  return side == 7 && stride == 1 ? square_rows<7, 1> : nullptr;
}
