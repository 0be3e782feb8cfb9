#include "backends/cpu/convolution/winograd.h"

#include <algorithm>
#include <atomic>

#include "backends/cpu/copy.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/products/packed_weights.h"
#include "base/checked.h"
#include "base/thread_pool.h"

// A 3 x 3 convolution with fewer multiplications: tiles of the input and the weights are both taken
// to a few points, multiplied there by one matrix product for each point, and brought back.
// The weights are transformed in each run, so that they are held once.
namespace rl::cpu {
namespace {

/// The transformed tiles in use should stay in L2, as far as that leaves enough rows for a product.
constexpr int64_t kTileBlockFloats = 96 << 10;
constexpr int64_t kLeastBlockTiles = 4 * kTileRows;

/// Transformed weights of at most this many floats stay in L2 while several blocks of tiles pass.
constexpr int64_t kMostWholeFloats = 256 << 10;
/// Larger ones are made and used for a panel and this many channels at a time.
constexpr int64_t kChannelRun = TapProduct::kMostDepth;
/// For no more tiles, the weights are transformed again for each few.
constexpr int64_t kFewTiles = 2 * TapProduct::kTiles;

const WinogradKernels& transforms_for(int tile) {
  return tile == 2 ? kernels().convolutions->winograd2 : kernels().convolutions->winograd4;
}

int64_t whole_step(const Convolution& c) {
  return packed_size(c.channels, c.out_channels) + kPointSkew;
}

/// One packed [channels, out_channels] matrix for each point, a whole step apart. The transform is
/// linear, so it is applied to the packed taps.
void transform_all_filters(const Convolution& c, int tile, float* to) {
  const int64_t step = whole_step(c);
  const int64_t width = kernels().panel_width;
  const int side = tile + 2;
  parallel_for(side, side * c.channels * c.out_channels * kElementWork,
               [&](int64_t begin, int64_t end) {
                 for (int64_t column = 0; column < c.out_channels; column += width) {
                   const int64_t floats = c.channels * panel_width_at(column, c.out_channels);
                   for (int64_t row = begin; row < end; ++row) {
                     transforms_for(tile).transform_filters(
                         c.weights + 9 * c.channels * column, floats, static_cast<int>(row), floats,
                         to + row * side * step + c.channels * column, step);
                   }
                 }
               });
}

int64_t tiles_of_image(const Convolution& c, int tile) {
  const TileGrid grid(c, tile, tile);
  return grid.across * grid.down;
}

/// The packed taps of one panel of filters, for some channels.
struct FilterRun {
  FilterRun(const Convolution& c, int64_t column, int64_t channel)
      : column(column),
        channel(channel),
        width(panel_width_at(column, c.out_channels)),
        depth(std::min(kChannelRun, c.channels - channel)),
        tap_stride(c.channels * width),
        taps(c.weights + 9 * c.channels * column + channel * width),
        next(channel + depth < c.channels      ? taps + depth * width
             : column + width < c.out_channels ? taps + depth * width + 8 * tap_stride
                                               : nullptr) {}

  int64_t column;
  int64_t channel;
  int64_t width;
  int64_t depth;
  int64_t tap_stride;
  const float* taps;
  /// Those of the run that follows, if there is one.
  const float* next;
};

/// Some consecutive tiles on their way through the three steps.
class TileBlock {
 public:
  /// `weights` are the transformed ones, or null if there are too many.
  TileBlock(const Convolution& c, int tile, const float* weights, int64_t capacity,
            TileDoubts* doubts)
      : c_(c),
        grid_(c, tile, tile),
        points_((tile + 2) * (tile + 2)),
        weights_(weights),
        doubts_(doubts),
        input_stride_(capacity * c.channels + kPointSkew),
        sum_stride_(round_up(capacity, TapProduct::kTiles) * c.out_channels + kPointSkew),
        inputs_(points_ * input_stride_),
        sums_(points_ * sum_stride_) {}

  /// With `shared`, each step is spread over the threads.
  bool run(int64_t first, int64_t count, bool shared) const {
    const WinogradKernels& transforms = transforms_for(grid_.rows);
    const int64_t transform_work = shared ? points_ * kElementWork : 0;
    parallel_for(count, transform_work * c_.channels, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const TileGrid::Corner at = grid_.corner(first + i);
        doubts_[first + i].pixels = transforms.transform_input(
            c_.input_image(at.image), at.y - c_.window.padding[0], at.x - c_.window.padding[1],
            inputs_.data() + i * c_.channels, input_stride_);
      }
    });
    if (weights_ != nullptr) {
      multiply_by_points(count, shared);
    } else if (count <= kFewTiles && grid_.rows == 4 &&
               kernels().convolutions->multiply_by_taps != nullptr &&
               c_.out_channels % kernels().lanes == 0) {
      multiply_few(count, shared);
    } else {
      multiply_by_panels(count, shared);
    }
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
  void multiply_by_points(int64_t count, bool shared) const {
    const int64_t step = whole_step(c_);
    parallel_for(points_, shared ? count * step : 0, [&](int64_t begin, int64_t end) {
      for (int64_t point = begin; point < end; ++point) {
        multiply_alone({.left = Rows::matrix(inputs_.data() + point * input_stride_, count,
                                             c_.channels, c_.channels),
                        .right = {weights_ + point * step, c_.channels, c_.out_channels},
                        .out = sums_.data() + point * sum_stride_,
                        .out_stride = c_.out_channels,
                        .upcoming = first_panel(weights_ + (point + 1) % points_ * step,
                                                c_.channels, c_.out_channels)});
      }
    });
  }

  /// Calls `multiply(run, row, scratch)` for each row of points. A thread's scratch has so many
  /// floats.
  template <typename Multiply>
  void for_each_run(int64_t count, bool shared, int64_t floats, const Multiply& multiply) const {
    const int64_t width = kernels().panel_width;
    const int64_t panels = ceil_div(c_.out_channels, width);
    const int side = grid_.rows + 2;
    const int64_t work = shared ? points_ * count * c_.channels * width : 0;
    // Threads that share a panel each read all its taps, so they do only if the panels are too few.
    const int threads = threads_for(work * panels);
    const int parts = panels % threads == 0 || panels >= 4 * threads ? 1
                      : 2 * panels % threads == 0                    ? 2
                                                                     : side;
    parallel_for(panels * parts, work / parts, [&](int64_t begin, int64_t end) {
      const Scratch<float> scratch(floats);
      for (int64_t task = begin; task < end; ++task) {
        const int first = static_cast<int>(task % parts) * side / parts;
        for (int64_t channel = 0; channel < c_.channels; channel += kChannelRun) {
          const FilterRun run(c_, task / parts * width, channel);
          for (int row = first; row < first + side / parts; ++row)
            multiply(run, row, scratch.data());
        }
      }
    });
  }

  void multiply_by_panels(int64_t count, bool shared) const {
    for_each_run(count, shared,
                 (grid_.rows + 2) * (kChannelRun * kernels().panel_width + kPointSkew),
                 [&](const FilterRun& run, int row, float* weights) {
                   multiply_row(count, run, row, weights);
                 });
  }

  void multiply_few(int64_t count, bool shared) const {
    constexpr int64_t kTiles = TapProduct::kTiles;
    constexpr int64_t kRowFloats = 6 * kTiles * kChannelRun;
    const int64_t groups = ceil_div(count, kTiles);
    const Scratch<float> arranged(ceil_div(c_.channels, kChannelRun) * 6 * groups * kRowFloats);
    parallel_for(ceil_div(c_.channels, kChannelRun) * 6 * groups,
                 shared ? kRowFloats * kElementWork : 0, [&](int64_t begin, int64_t end) {
                   for (int64_t i = begin; i < end; ++i) {
                     arrange_row(static_cast<int>(i / groups % 6), i % groups * kTiles, count,
                                 i / groups / 6 * kChannelRun, arranged.data() + i * kRowFloats);
                   }
                 });
    for_each_run(count, shared, 0, [&](const FilterRun& run, int row, float*) {
      const float* inputs =
          arranged.data() + (run.channel / kChannelRun * 6 + row) * groups * kRowFloats;
      int64_t pass = row * groups * run.width / kernels().lanes;
      for (int64_t group = 0; group < groups; ++group, inputs += kRowFloats) {
        float* const sums =
            sums_.data() + 6 * row * sum_stride_ + group * kTiles * c_.out_channels + run.column;
        for (int64_t lane = 0; lane < run.width; lane += kernels().lanes, ++pass) {
          // Each of the first passes fetches half a tap of the next run.
          const float* const upcoming =
              pass < 18 && run.next != nullptr
                  ? run.next + pass / 2 * run.tap_stride + pass % 2 * run.depth * run.width / 2
                  : inputs;
          kernels().convolutions->multiply_by_taps(
              {inputs, run.taps + lane, run.tap_stride, run.width, run.depth, row, sums + lane,
               sum_stride_, c_.out_channels, run.channel > 0, upcoming});
        }
      }
    });
  }

  /// The inputs of a TapProduct. Tiles from `count` on are zero.
  void arrange_row(int row, int64_t first, int64_t count, int64_t channel, float* to) const {
    const MapKernel times = kernels().maps->float_map(prims::ScalarOp::kMul, NumberAt::kSecond);
    for (int point = 0; point < 6; ++point) {
      const auto scale = static_cast<float>(winograd_scale(4, row) * winograd_scale(4, point));
      const float* const from = inputs_.data() + (6 * row + point) * input_stride_ + channel;
      for (int64_t tile = first; tile < first + TapProduct::kTiles; ++tile, to += kChannelRun) {
        if (tile < count) {
          times(to, from + tile * c_.channels, &scale, nullptr,
                std::min(kChannelRun, c_.channels - channel));
        } else {
          std::fill_n(to, kChannelRun, 0.F);
        }
      }
    }
  }

  /// `weights` has room for those of one row of points.
  void multiply_row(int64_t count, const FilterRun& run, int row, float* weights) const {
    const auto [column, channel, width, depth, tap_stride, taps, next] = run;
    const int side = grid_.rows + 2;
    const int64_t step = depth * width + kPointSkew;
    transforms_for(grid_.rows)
        .transform_filters(taps, tap_stride, row, depth * width, weights, step);
    for (int point = row * side; point < (row + 1) * side; ++point) {
      float* const sums = sums_.data() + point * sum_stride_ + column;
      // Each product fetches a part of one tap of the next run.
      const int64_t parts = points_ / 9;
      const int64_t part = depth * width / parts;
      const Span<float> upcoming =
          next != nullptr && point < 9 * parts
              ? Span<float>(next + point / parts * tap_stride + point % parts * part, part)
              : Span<float>();
      multiply_alone({.left = Rows::matrix(inputs_.data() + point * input_stride_ + channel, count,
                                           c_.channels, depth),
                      .right = {weights + point % side * step, depth,
                                std::min(width, c_.out_channels - column)},
                      .out = sums,
                      .out_stride = c_.out_channels,
                      .ending = {{.residual = channel > 0 ? sums : nullptr}},
                      .upcoming = upcoming});
    }
  }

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

WinogradChoice cheapest_winograd(const Convolution& c) {
  using Pair = prims::fused::Window::Pair;
  const int64_t lanes = kernels().lanes;
  if (c.window.size != Pair{3, 3} || c.window.stride != Pair{1, 1} ||
      c.window.dilation != Pair{1, 1} || c.groups != 1 || c.channels < lanes ||
      c.out_channels < lanes) {
    return {};
  }
  // Costs are in multiply-adds: of transforming a value, and a weight.
  constexpr double kTransformWork = 14;
  const auto weights = static_cast<double>(packed_size(c.channels, c.out_channels));
  const double direct = 9 * weights * static_cast<double>(c.batch * c.out_height * c.out_width);
  WinogradChoice best;
  for (const auto& [tile, weight_work] : {std::pair(2, 9.0), std::pair(4, 6.0)}) {
    const auto tiles = static_cast<double>(c.batch * tiles_of_image(c, tile));
    const double transforms =
        kTransformWork * tiles * static_cast<double>(c.channels + c.out_channels);
    const double share =
        (tile + 2) * (tile + 2) * ((tiles + weight_work) * weights + transforms) / direct;
    if (share < best.share) best = {tile, share};
  }
  return best;
}

WinogradChoice choose_winograd(const Convolution& c, const KeptWeights* filters) {
  const WinogradChoice best = filters != nullptr ? cheapest_winograd(c) : WinogradChoice();
  return best.size != 0 && has_exact_filter(c, *filters) ? WinogradChoice() : best;
}

bool convolve_winograd(const Convolution& c, int tile) {
  const int64_t points = (tile + 2) * (tile + 2);
  const int64_t weight_count = points * packed_size(c.channels, c.out_channels);
  // Each block reads all the weights, so blocks are no smaller than those.
  const int64_t tiles = c.batch * tiles_of_image(c, tile);
  const int64_t tile_floats = points * (c.channels + c.out_channels);
  const int64_t most =
      std::max(kLeastBlockTiles,
               std::max(kTileBlockFloats, weight_count > kMostWholeFloats ? weight_count / 2 : 0) /
                   tile_floats);
  const int64_t block =
      std::min(tiles, round_up(ceil_div(tiles, std::max<int64_t>(1, tiles / most)), kTileRows));
  const int64_t blocks = ceil_div(tiles, block);
  const Scratch<float> whole(blocks > 1 && weight_count <= kMostWholeFloats ? points * whole_step(c)
                                                                            : 0);
  if (whole.data() != nullptr) transform_all_filters(c, tile, whole.data());
  const bool across_blocks = blocks >= 3 * thread_count();
  const Scratch<TileDoubts> doubts(tiles);
  std::atomic<bool> finite = true;
  parallel_for(blocks, across_blocks ? block * weight_count : 0, [&](int64_t begin, int64_t end) {
    const TileBlock work(c, tile, whole.data(), block, doubts.data());
    for (int64_t first = begin * block; first < std::min(tiles, end * block) && finite;
         first += block) {
      if (!work.run(first, std::min(block, tiles - first), !across_blocks)) finite = false;
    }
  });
  if (!finite) return false;
  settle_doubts(c, TileGrid(c, tile, tile), {doubts.data(), static_cast<size_t>(tiles)});
  return true;
}

}  // namespace rl::cpu
