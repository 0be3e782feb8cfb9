#pragma once

#include <cstdint>

#include "backends/cpu/products/product_loops.h"
#include "base/small_vector.h"

// The inner loops, built once for each instruction set. Blocking, packing and threads are
// the callers' work. Sizes and strides count floats.
namespace rl::cpu {

/// A channels-last image.
struct Image {
  float* pixel(int64_t y, int64_t x) const { return data + (y * width + x) * channels; }

  float* data;
  int64_t height;
  int64_t width;
  int64_t channels;
};

/// One output row of a convolution that keeps its channels apart, or in small groups. It needs at
/// least `lanes` of them.
struct DepthwiseRow {
  Image input;
  /// The channels in a group. If more than one, groups fill vectors and vectors fill a pixel.
  int64_t group = 1;
  /// [kernel height, group, kernel width, channels]
  const float* weights;
  int64_t kernel_height;
  int64_t kernel_width;
  /// The input position of the first output's first tap, which may lie in the padding.
  int64_t top;
  int64_t left;
  int64_t stride;
  int64_t dilation_y;
  int64_t dilation_x;
  float* out;
  int64_t out_width;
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

/// The scores of some keys, a row for each, with a query in each lane. All rows are `width` wide.
struct ScoreBlock {
  float* scores;
  int64_t keys;
  int64_t width;
  /// As in `attention_weights`. It lies as the scores do.
  const float* mask;
  bool mask_replaces;
  float scale;
  /// Lane i sees only the rows up to i plus this.
  int64_t diagonal;
  /// Of this block and all others.
  int64_t all_keys;
  /// For each lane, over the blocks so far: the greatest score, and the sum of the weights.
  float* largest;
  float* total;
  /// The weighted values of the earlier blocks, a row for each of their elements.
  float* sums;
  int64_t sum_rows;
  /// Not null for the last block. It gets one over the total, or `of_nothing` if that is zero, and
  /// the earlier sums are multiplied by it.
  float* factors;
  float of_nothing;
};

/// Each is in the header of its name, and is compiled apart.
struct Int8Loops;
struct MapLoops;
struct ReductionLoops;
struct OrderingLoops;
struct MixingLoops;
struct PlainProductLoops;
struct FourierLoops;
struct DecompositionLoops;

struct Kernels {
  int64_t lanes;
  int64_t panel_width;

  Multiplier floats;
  /// Sets the bits of the places where one of up to kMarkedRows rows is not zero, and counts them.
  int64_t (*mark_nonzeros)(Span<const float*> rows, Ints segments, int64_t length, uint64_t* marks);
  void (*depthwise)(const DepthwiseRow& row);
  WinogradKernels winograd2;
  WinogradKernels winograd4;
  /// Null where there are too few registers.
  void (*multiply_by_taps)(const TapProduct& product);
  /// Leaves softmax(scale * scores + mask) in place, but for a factor, which it returns. Where
  /// everything is masked it leaves zeros, and returns zero.
  float (*attention_weights)(float* scores, const float* mask, bool mask_replaces, float scale,
                             int64_t count);
  /// Turns a block of scores into weights, and brings what came before to the same scale.
  void (*weigh_scores)(const ScoreBlock& block);
  /// From the four gates' sums, each `width` long, updates `cell` and writes `hidden`.
  void (*lstm_cell)(const float* gates, float* cell, float* hidden, int64_t width);

  const ProductLoops* products;
  const Int8Loops* int8;
  const MapLoops* maps;
  const ReductionLoops* reductions;
  const OrderingLoops* ordering;
  const MixingLoops* mixing;
  const PlainProductLoops* plain_products;
  const FourierLoops* fourier;
  const DecompositionLoops* decompositions;
};

/// Those that this machine can run, from the baseline up.
SmallVector<const Kernels*, 3> supported_kernels();

const Kernels& kernels();
/// Weights packed for one table mean nothing to another.
void use_kernels(const Kernels& table);

}  // namespace rl::cpu
