#pragma once

#include "backends/cpu/products/product_loops.h"
#include "base/span.h"

// The inner loops of convolutions other than their products, built once for each instruction set.
namespace rl::cpu {

/// A channels-last image.
struct Image {
  float* pixel(int64_t y, int64_t x) const { return data + (y * width + x) * step; }

  float* data;
  int64_t height;
  int64_t width;
  int64_t channels;
  /// From one pixel to the next.
  int64_t step = channels;
};

/// One or two output rows of a convolution that keeps its channels apart, or in small groups. It
/// needs at least `lanes` of them.
struct DepthwiseRows {
  /// The input line under each row of taps, or null in the padding. A second output row's begin
  /// `stride` later in this list.
  const float* const* lines;
  int64_t width;
  int64_t channels;
  /// The channels in a group. If more than one, groups fill vectors.
  int64_t group = 1;
  /// [kernel height, group, kernel width, channels]
  const float* weights;
  int64_t kernel_height;
  int64_t kernel_width;
  /// The input position of the first output's first tap, which may lie in the padding.
  int64_t left;
  int64_t stride;
  int64_t dilation;
  /// The second is null for one row.
  float* out[2];
  int64_t out_width;
  Finish finish;
  /// From the first row's residual to the second's.
  int64_t residual_step;
};
using DepthwiseLoop = void (*)(const DepthwiseRows& rows);

/// A stretch of one row in each of a few output planes, at least `lanes` long.
struct PlanarRows {
  const float* input;
  /// Where each tap of each input plane lies, from an output's position.
  Ints taps;
  /// [outputs, taps]
  const float* weights;
  int64_t outputs;
  float* out;
  int64_t plane_stride;
  int64_t length;
  /// Its scale and bias are for each plane.
  Finish finish;
};

/// Where the rounding error of a Winograd tile, which spreads over all of it, could be seen.
struct TileDoubts {
  /// A bit for each output pixel, by rows, all of whose channels must be computed directly.
  uint16_t pixels = 0;
  /// Some sums were too near zero to have a sure sign, and were stored as NaN.
  bool has_gaps = false;
  /// A sum was NaN, or the tile reached kWinogradReach.
  bool is_void = false;
};

/// Winograd's F(m x m, 3 x 3) for one tile, whose corner is at (y, x) of `image`. The (m + 2)^2
/// transformed points lie `point_stride` apart. It needs at least `lanes` channels.
struct WinogradKernels {
  /// Row `row` of the points of `count` filters, a whole number of vectors, from their nine taps.
  void (*transform_filters)(const float* taps, int64_t tap_stride, int row, int64_t count,
                            float* points, int64_t point_stride);
  /// Returns the pixels whose window is centred where the image is flat. Such windows repeat, and
  /// must give equal sums.
  uint16_t (*transform_input)(const Image& image, int64_t y, int64_t x, float* points,
                              int64_t point_stride);
  /// Doubts the pixels that are faint beside the rest of the tile. The residual is laid out as
  /// `image` is.
  TileDoubts (*transform_output)(const float* points, int64_t point_stride, const Finish& finish,
                                 const Image& image, int64_t y, int64_t x);
};

/// F(4, 3) interpolates at 0, infinity and plus or minus these, which round less than 1 and 2 do.
inline constexpr float kWinogradNear = 0.625F;
inline constexpr float kWinogradFar = 1.5F;
/// A tile's weight is the sum of the magnitudes at its points, and its rounding error stays under
/// 2^-22 of that. A sum below this share of it could have the wrong sign.
inline constexpr float kWinogradNoise = 0x1p-19F;
/// A pixel whose channels are all below this share would be inaccurate once it is normalized.
inline constexpr float kWinogradFaint = 0x1p-9F;
/// The error of a heavier tile, as from a sentinel such as -1e9 that only some filters read, would
/// swamp neighbours whose windows do not hold it.
inline constexpr float kWinogradReach = 0x1p15F;

/// One row of F(4, 3)'s points, for a few tiles and one vector of filters. The filters are taken to
/// the points in registers, since so few tiles would not repay storing them.
struct TapProduct {
  static constexpr int64_t kTiles = 4;
  static constexpr int64_t kMostDepth = 128;

  /// [6 points, kTiles, kMostDepth], times each point's `winograd_scale` for its row and column.
  const float* inputs;
  /// The first of nine, in a panel that is `width` wide.
  const float* taps;
  int64_t tap_stride;
  int64_t width;
  int64_t depth;
  int row;
  float* sums;
  int64_t point_stride;
  int64_t tile_stride;
  bool accumulate;
  /// Half a panel's width is fetched from here on for each step in depth.
  const float* upcoming;
};

/// The finite points of F(tile, 3).
constexpr double winograd_point(int tile, int i) {
  const double size = i == 0 ? 0 : i > 2 ? kWinogradFar : tile == 2 ? 1 : kWinogradNear;
  return i % 2 == 1 ? size : -size;
}

/// One over the product of a point's distances to the other finite points.
constexpr double winograd_scale(int tile, int i) {
  double scale = 1;
  for (int j = 0; i <= tile && j <= tile; ++j)
    scale /= i == j ? 1 : winograd_point(tile, i) - winograd_point(tile, j);
  return scale;
}

/// Along a line, F(9 - taps, taps) interpolates at 0, infinity, and plus or minus 1, 1/2 and 2.
inline constexpr int kLinePoints = 8;
inline constexpr int kMostLineTaps = 5;
/// As for two dimensions, where a tile's weight is several times as large.
inline constexpr float kLineNoise = 0x1p-18F;
inline constexpr float kLineFaint = 0x1p-8F;

/// The points of a tile lie `point_stride` apart.
struct LineWinogradKernels {
  /// Of `count` filters, a whole number of vectors. A null tap is zero.
  void (*transform_filters)(Span<const float*> taps, int64_t count, float* points,
                            int64_t point_stride);
  /// From each start come kLinePoints runs of `length`, `step` apart. Their points are laid end to
  /// end, and up to a vector more is overwritten.
  void (*transform_input)(Span<const float*> starts, int64_t step, int64_t length, float* points,
                          int64_t point_stride);
  /// Writes the first `count` of a tile's `outputs`, `step` apart. The residual lies as `out` does.
  TileDoubts (*transform_output)(const float* points, int64_t point_stride, const Finish& finish,
                                 int64_t outputs, int64_t count, float* out, int64_t step,
                                 int64_t channels);
  /// A bit for each of `count` runs, `step` apart, that equals the run `shift` after it.
  uint32_t (*find_repeats)(const float* first, int64_t step, int64_t count, int64_t length,
                           int64_t shift);
};

struct ConvolutionLoops {
  /// For one row, under any window.
  DepthwiseLoop depthwise;
  /// For one row or two, under a square window with one stride. Null for most sizes.
  DepthwiseLoop (*square_depthwise)(int64_t side, int64_t stride, int64_t group);
  /// For one row. It reads no weights, and has no finish.
  DepthwiseLoop max_pool;
  void (*planar)(const PlanarRows& rows);
  WinogradKernels winograd2;
  WinogradKernels winograd4;
  /// Null where there are too few registers.
  void (*multiply_by_taps)(const TapProduct& product);
  LineWinogradKernels line_winograd;
};

}  // namespace rl::cpu
