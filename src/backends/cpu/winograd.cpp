#include "backends/cpu/winograd.h"

#include <algorithm>
#include <atomic>

#include "backends/cpu/copy.h"
#include "backends/cpu/evaluator.h"
#include "backends/cpu/packed_weights.h"
#include "base/checked.h"
#include "base/thread_pool.h"

// A 3 x 3 convolution with fewer multiplications: tiles of the input and the weights are both taken
// to a few points, multiplied there by one matrix product for each point, and brought back.
namespace rl::cpu {
namespace {

constexpr int kMostSide = 6;
/// The transformed tiles in use should stay in L2, as far as that leaves enough rows for a product.
constexpr int64_t kTileBlockFloats = 96 << 10;
constexpr int64_t kLeastBlockTiles = 4 * kTileRows;
/// Keeps the points of one tile from falling into the same cache sets.
constexpr int64_t kPointSkew = 16;

using TransformRow = std::array<float, 3>;

/// For each point p, the powers of p over the product of its distances to the other finite points.
std::array<TransformRow, kMostSide> weight_transform(int tile) {
  const double near = tile == 2 ? 1 : kWinogradNear;
  const double points[] = {0, near, -near, kWinogradFar, -kWinogradFar};
  std::array<TransformRow, kMostSide> rows{};
  for (int i = 0; i <= tile; ++i) {
    double scale = 1;
    for (int j = 0; j <= tile; ++j) scale /= i == j ? 1 : points[i] - points[j];
    for (float& entry : rows[i]) {
      entry = static_cast<float>(scale);
      scale *= points[i];
    }
  }
  rows[tile + 1] = {0, 0, 1};
  return rows;
}

/// One packed [channels, out_channels] matrix for each point. The transform is linear, so it is
/// applied to the nine packed matrices of the taps.
void pack_points(const Convolution& c, int tile, float* to) {
  const int side = tile + 2;
  const int64_t size = packed_size(c.channels, c.out_channels);
  const std::array<TransformRow, kMostSide> transform = weight_transform(tile);
  const auto mix = [](const TransformRow& g, const float* from, int64_t stride, float* out,
                      int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      out[i] = g[0] * from[i] + g[1] * from[i + stride] + g[2] * from[i + 2 * stride];
    }
  };
  const auto pack_block = [&](int64_t first, int64_t columns) {
    const Tensor filters = c.filters(first, columns);
    const int64_t floats = packed_size(c.channels, columns);
    const Scratch<float> taps(9 * floats);
    for (int tap = 0; tap < 9; ++tap) {
      pack_panels(filters.data<float>() + tap * c.channels, 1, 9 * c.channels, c.channels, columns,
                  taps.data() + tap * floats);
    }
    constexpr int64_t kRun = 512;
    float line[3 * kRun];
    for (int64_t start = 0; start < floats; start += kRun) {
      const int64_t count = std::min(kRun, floats - start);
      for (int i = 0; i < side; ++i) {
        for (int x = 0; x < 3; ++x) {
          mix(transform[i], taps.data() + x * floats + start, 3 * floats, line + x * kRun, count);
        }
        for (int j = 0; j < side; ++j) {
          mix(transform[j], line, kRun, to + (i * side + j) * size + first * c.channels + start,
              count);
        }
      }
    }
  };
  parallel_for(
      ceil_div(c.out_channels, kFilterBlock),
      kFilterBlock * c.channels * side * side * kElementWork, [&](int64_t begin, int64_t end) {
        for (int64_t first = begin * kFilterBlock; begin < end; ++begin, first += kFilterBlock) {
          pack_block(first, std::min(kFilterBlock, c.out_channels - first));
        }
      });
}

int64_t tiles_of_image(const Convolution& c, int tile) {
  const TileGrid grid(c, tile);
  return grid.across * grid.down;
}

/// Some consecutive tiles on their way through the three steps.
class TileBlock {
 public:
  TileBlock(const Convolution& c, int tile, const float* weights, int64_t capacity,
            TileDoubts* doubts)
      : c_(c),
        grid_(c, tile),
        points_((tile + 2) * (tile + 2)),
        weights_(weights),
        doubts_(doubts),
        input_stride_(capacity * c.channels + kPointSkew),
        sum_stride_(capacity * c.out_channels + kPointSkew),
        inputs_(points_ * input_stride_),
        sums_(points_ * sum_stride_) {}

  /// With `shared`, each step is spread over the threads.
  bool run(int64_t first, int64_t count, bool shared) const {
    const WinogradKernels& transforms = grid_.side == 2 ? kernels().winograd2 : kernels().winograd4;
    const int64_t transform_work = shared ? points_ * kElementWork : 0;
    parallel_for(count, transform_work * c_.channels, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const TileGrid::Corner at = grid_.corner(first + i);
        doubts_[first + i].pixels = transforms.transform_input(
            c_.input_image(at.image), at.y - c_.window.padding[0], at.x - c_.window.padding[1],
            inputs_.data() + i * c_.channels, input_stride_);
      }
    });
    const int64_t size = packed_size(c_.channels, c_.out_channels);
    parallel_for(points_, shared ? count * size : 0, [&](int64_t begin, int64_t end) {
      for (int64_t point = begin; point < end; ++point) {
        multiply_alone({.left = Rows::matrix(inputs_.data() + point * input_stride_, count,
                                             c_.channels, c_.channels),
                        .right = {weights_ + point * size, c_.channels, c_.out_channels},
                        .out = sums_.data() + point * sum_stride_,
                        .out_stride = c_.out_channels,
                        .upcoming = weights_ + (point + 1) % points_ * size});
      }
    });
    std::atomic<bool> finite = true;
    parallel_for(count, transform_work * c_.out_channels, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const TileGrid::Corner at = grid_.corner(first + i);
        const Image image = c_.output_image(at.image);
        TileDoubts doubts = transforms.transform_output(
            sums_.data() + i * c_.out_channels, sum_stride_,
            c_.ending.finish.from(0, image.data - c_.out), image, at.y, at.x);
        if (doubts.is_void) finite = false;
        doubts.pixels |= doubts_[first + i].pixels;
        doubts_[first + i] = doubts;
      }
    });
    return finite;
  }

 private:
  const Convolution& c_;
  TileGrid grid_;
  int64_t points_;
  const float* weights_;
  /// For every tile of the convolution.
  TileDoubts* doubts_;
  int64_t input_stride_;
  int64_t sum_stride_;
  Scratch<float> inputs_;
  Scratch<float> sums_;
};

}  // namespace

int winograd_tile(const Convolution& c) {
  using Pair = prims::fused::Window::Pair;
  const int64_t lanes = kernels().lanes;
  if (c.window.size != Pair{3, 3} || c.window.stride != Pair{1, 1} ||
      c.window.dilation != Pair{1, 1} || c.groups != 1 || c.channels < lanes ||
      c.out_channels < lanes || !c.weight.storage().is_constant()) {
    return 0;
  }
  // Costs are in multiply-adds: of holding and reading a weight, and of transforming a value.
  constexpr double kWeightWork = 16;
  constexpr double kTransformWork = 24;
  const auto weights = static_cast<double>(c.channels * c.out_channels);
  const auto product_cost = [&](int64_t rows) {
    return (static_cast<double>(rows) + kWeightWork) * weights;
  };
  // Each choice has its own packed weights. A few images choose as one does, since packing again
  // would take longer than their whole call.
  constexpr int64_t kLargeBatch = 8;
  const int64_t images = c.batch < kLargeBatch ? 1 : c.batch;
  double least = 9 * product_cost(images * c.out_height * c.out_width);
  int best = 0;
  for (const int tile : {2, 4}) {
    const int64_t tiles = images * tiles_of_image(c, tile);
    const double transforms =
        kTransformWork * static_cast<double>(tiles * (c.channels + c.out_channels));
    const double cost = (tile + 2) * (tile + 2) * (product_cost(tiles) + transforms);
    if (cost < least) {
      least = cost;
      best = tile;
    }
  }
  return best != 0 && has_exact_filter(c.weight) ? 0 : best;
}

bool convolve_winograd(const Convolution& c, int tile) {
  const int64_t points = (tile + 2) * (tile + 2);
  const int64_t weight_count = points * packed_size(c.channels, c.out_channels);
  const PackedWeights weights(c.weight, tile == 2 ? Packing::kWinograd2 : Packing::kWinograd4, 0,
                              weight_count, [&](float* to) { pack_points(c, tile, to); });

  // Each block reads all the weights, so blocks are no smaller than those.
  const int64_t tiles = c.batch * tiles_of_image(c, tile);
  const int64_t tile_floats = points * (c.channels + c.out_channels);
  const int64_t most =
      std::max(kLeastBlockTiles, std::max(kTileBlockFloats, weight_count / 2) / tile_floats);
  const int64_t block =
      std::min(tiles, round_up(ceil_div(tiles, std::max<int64_t>(1, tiles / most)), kTileRows));
  const int64_t blocks = ceil_div(tiles, block);
  const bool across_blocks = blocks >= 3 * thread_count();
  const Scratch<TileDoubts> doubts(tiles);
  std::atomic<bool> finite = true;
  parallel_for(blocks, across_blocks ? block * weight_count : 0, [&](int64_t begin, int64_t end) {
    const TileBlock work(c, tile, weights.data(), block, doubts.data());
    for (int64_t first = begin * block; first < std::min(tiles, end * block) && finite;
         first += block) {
      if (!work.run(first, std::min(block, tiles - first), !across_blocks)) finite = false;
    }
  });
  if (!finite) return false;
  settle_doubts(c, TileGrid(c, tile), {doubts.data(), static_cast<size_t>(tiles)});
  if (c.ending.rest != nullptr) {
    const int64_t line = c.out_width * c.out_channels;
    parallel_for(c.batch * c.out_height, line * kElementWork, [&](int64_t begin, int64_t end) {
      Evaluator(*c.ending.rest, (end - begin) * line)
          .apply_in_place(c.out + begin * line, (end - begin) * line);
    });
  }
  return true;
}

}  // namespace rl::cpu
