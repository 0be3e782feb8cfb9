#include "backends/cpu/convolution/winograd.h"

#include <algorithm>
#include <atomic>

#include "backends/cpu/copy.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/products/packed_weights.h"
#include "base/checked.h"
#include "base/deadline.h"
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

/// Output channels that are finished together, a whole number of panels but for the last. Doubts
/// are judged in each, so that it does not matter which threads take which.
struct FilterGroups {
  static constexpr int64_t kWidth = 64;

  /// A rest of less than a vector goes with the last.
  explicit FilterGroups(const Convolution& c)
      : columns(c.out_channels), count((columns - kernels().lanes) / kWidth + 1) {}

  int64_t start(int64_t group) const { return group < count ? group * kWidth : columns; }
  int64_t widest() const { return std::max(start(1), columns - start(count - 1)); }

  int64_t columns;
  int64_t count;
};

/// How the filters meet the tiles. It depends only on the shape, as each adds in another order.
enum class Meeting : uint8_t { kWhole, kByRuns, kInRegisters };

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

/// Takes blocks of tiles through the three steps, for some groups of filters. It shares no memory
/// with other threads, as the transformed values are too many to pass between cores.
class TileWorker {
 public:
  TileWorker(const Convolution& c, int tile, Meeting meeting, int64_t capacity, int64_t first_group,
             int64_t end_group)
      : c_(c),
        grid_(c, tile, tile),
        groups_(c),
        first_group_(first_group),
        end_group_(end_group),
        points_((tile + 2) * (tile + 2)),
        meeting_(meeting),
        input_stride_(capacity * c.channels + kPointSkew),
        sum_stride_(round_up(capacity, TapProduct::kTiles) * groups_.widest() + kPointSkew),
        whole_step_(packed_size(c.channels, groups_.start(end_group) - groups_.start(first_group)) +
                    kPointSkew),
        inputs_(points_ * input_stride_),
        sums_(points_ * sum_stride_),
        flat_(capacity),
        spare_(meeting == Meeting::kWhole ? points_ * whole_step_
               : meeting == Meeting::kByRuns
                   ? (tile + 2) * (kChannelRun * kernels().panel_width + kPointSkew)
                   : ceil_div(c.channels, kChannelRun) * 6 *
                         ceil_div(capacity, TapProduct::kTiles) * kRowFloats) {
    if (meeting == Meeting::kWhole) transform_all_filters();
  }

  /// `doubts` are those of its first tile and on. False if the result is void.
  bool run(int64_t first, int64_t count, TileDoubts* doubts) const {
    const WinogradKernels& transforms = transforms_for(grid_.rows);
    for (int64_t i = 0; i < count; ++i) {
      const TileGrid::Corner at = grid_.corner(first + i);
      flat_[i] = transforms.transform_input(c_.input_image(at.image), at.y - c_.window.padding[0],
                                            at.x - c_.window.padding[1],
                                            inputs_.data() + i * c_.channels, input_stride_);
      doubts[i] = {.pixels = UINT16_MAX};
    }
    if (meeting_ == Meeting::kInRegisters) arrange_inputs(count);
    for (int64_t group = first_group_; group < end_group_; ++group) {
      Deadline::check();
      const Columns columns{groups_.start(group), groups_.start(group + 1) - groups_.start(group)};
      meeting_ == Meeting::kWhole ? multiply_by_points(count, columns)
                                  : multiply_by_runs(count, columns);
      for (int64_t i = 0; i < count; ++i) {
        const TileGrid::Corner at = grid_.corner(first + i);
        Image image = c_.output_image(at.image);
        image.data += columns.first;
        image.channels = columns.count;
        TileDoubts found = transforms.transform_output(
            sums_.data() + i * columns.count, sum_stride_,
            c_.ending.finish.from(columns.first, image.data - c_.out), image, at.y, at.x);
        if (found.is_void) return false;
        found.pixels |= flat_[i];
        join(doubts[i], found);
      }
    }
    return true;
  }

  /// For other filters of the same tile. A pixel is faint only if it is so for all.
  static void join(TileDoubts& doubts, const TileDoubts& more) {
    doubts.pixels &= more.pixels;
    doubts.has_gaps |= more.has_gaps;
  }

 private:
  static constexpr int64_t kRowFloats = 6 * TapProduct::kTiles * kChannelRun;

  struct Columns {
    int64_t first;
    int64_t count;
  };

  /// A packed matrix for each point. The transform is linear, so it is applied to the packed taps.
  void transform_all_filters() const {
    const int side = grid_.rows + 2;
    const int64_t first = groups_.start(first_group_);
    for (int64_t column = first; column < groups_.start(end_group_);
         column += kernels().panel_width) {
      const int64_t floats = c_.channels * panel_width_at(column, c_.out_channels);
      for (int row = 0; row < side; ++row) {
        transforms_for(grid_.rows)
            .transform_filters(
                c_.weights + 9 * c_.channels * column, floats, row, floats,
                spare_.data() + row * side * whole_step_ + c_.channels * (column - first),
                whole_step_);
      }
    }
  }

  void multiply_by_points(int64_t count, Columns columns) const {
    const float* const weights =
        spare_.data() + c_.channels * (columns.first - groups_.start(first_group_));
    for (int64_t point = 0; point < points_; ++point) {
      multiply_alone({.left = Rows::matrix(inputs_.data() + point * input_stride_, count,
                                           c_.channels, c_.channels),
                      .right = {weights + point * whole_step_, c_.channels, columns.count},
                      .out = sums_.data() + point * sum_stride_,
                      .out_stride = columns.count,
                      .upcoming = first_panel(weights + (point + 1) % points_ * whole_step_,
                                              c_.channels, columns.count)});
    }
  }

  void multiply_by_runs(int64_t count, Columns columns) const {
    for (int64_t column = 0; column < columns.count; column += kernels().panel_width) {
      for (int64_t channel = 0; channel < c_.channels; channel += kChannelRun) {
        const FilterRun run(c_, columns.first + column, channel);
        for (int row = 0; row < grid_.rows + 2; ++row) {
          meeting_ == Meeting::kByRuns
              ? multiply_row(count, run, row, sums_.data() + column, columns.count)
              : multiply_row_in_registers(count, run, row, sums_.data() + column, columns.count);
        }
      }
    }
  }

  void multiply_row_in_registers(int64_t count, const FilterRun& run, int row, float* sums,
                                 int64_t tile_stride) const {
    const int64_t groups = ceil_div(count, TapProduct::kTiles);
    const float* inputs =
        spare_.data() + (run.channel / kChannelRun * 6 + row) * groups * kRowFloats;
    int64_t pass = row * groups * run.width / kernels().lanes;
    sums += 6 * row * sum_stride_;
    for (int64_t group = 0; group < groups;
         ++group, inputs += kRowFloats, sums += TapProduct::kTiles * tile_stride) {
      for (int64_t lane = 0; lane < run.width; lane += kernels().lanes, ++pass) {
        // Each of the first passes fetches half a tap of the next run.
        const float* const upcoming =
            pass < 18 && run.next != nullptr
                ? run.next + pass / 2 * run.tap_stride + pass % 2 * run.depth * run.width / 2
                : inputs;
        kernels().convolutions->multiply_by_taps(
            {inputs, run.taps + lane, run.tap_stride, run.width, run.depth, row, sums + lane,
             sum_stride_, tile_stride, run.channel > 0, upcoming});
      }
    }
  }

  void arrange_inputs(int64_t count) const {
    float* to = spare_.data();
    for (int64_t channel = 0; channel < c_.channels; channel += kChannelRun) {
      for (int row = 0; row < 6; ++row) {
        for (int64_t first = 0; first < count; first += TapProduct::kTiles, to += kRowFloats)
          arrange_row(row, first, count, channel, to);
      }
    }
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

  void multiply_row(int64_t count, const FilterRun& run, int row, float* first_sums,
                    int64_t tile_stride) const {
    float* const weights = spare_.data();
    const auto [column, channel, width, depth, tap_stride, taps, next] = run;
    const int side = grid_.rows + 2;
    const int64_t step = depth * width + kPointSkew;
    transforms_for(grid_.rows)
        .transform_filters(taps, tap_stride, row, depth * width, weights, step);
    for (int point = row * side; point < (row + 1) * side; ++point) {
      float* const sums = first_sums + point * sum_stride_;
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
                      .out_stride = tile_stride,
                      .ending = {{.residual = channel > 0 ? sums : nullptr}},
                      .upcoming = upcoming});
    }
  }

  const Convolution& c_;
  TileGrid grid_;
  FilterGroups groups_;
  int64_t first_group_;
  int64_t end_group_;
  int64_t points_;
  Meeting meeting_;
  int64_t input_stride_;
  int64_t sum_stride_;
  int64_t whole_step_;
  Scratch<float> inputs_;
  Scratch<float> sums_;
  /// For each tile, the pixels whose windows repeat.
  Scratch<uint16_t> flat_;
  /// The transformed weights, all or of one row of a run, or else the arranged inputs.
  Scratch<float> spare_;
};

/// Costs are in multiply-adds: of transforming a value, and a weight.
constexpr double kTransformWork = 14;
double weight_work(int tile) { return tile == 2 ? 9 : 6; }

/// For each point.
double cost_of(const Convolution& c, int tile, int64_t tiles, int64_t columns) {
  return (double(tiles) + weight_work(tile)) * double(packed_size(c.channels, columns)) +
         kTransformWork * double(tiles) * double(c.channels + columns);
}

/// Threads that share tiles each transform them, and so do those that share filters.
struct Sharing {
  Sharing(const Convolution& c, int tile, int64_t tiles, int64_t grain, int threads) {
    // Several parts of so many tiles even out the threads' speeds, for little more work.
    constexpr int64_t kTilesInLargePart = 192;
    constexpr double kLeastGain = 1.1;
    const FilterGroups groups(c);
    double least = cost_of(c, tile, tiles, groups.columns) / kLeastGain;
    for (int64_t across = 1; across <= std::min<int64_t>(threads, groups.count); ++across) {
      const int64_t down = std::min(threads / across, ceil_div(tiles, grain));
      const double cost = cost_of(c, tile, round_up(ceil_div(tiles, down), grain),
                                  groups.start(ceil_div(groups.count, across)));
      if (cost >= least) continue;
      least = cost;
      tile_parts = down * std::max<int64_t>(tiles / down / kTilesInLargePart, 1);
      filter_parts = across;
    }
  }

  int64_t tile_parts = 1;
  int64_t filter_parts = 1;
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
  const auto weights = static_cast<double>(packed_size(c.channels, c.out_channels));
  const double direct = 9 * weights * static_cast<double>(c.batch * c.out_height * c.out_width);
  WinogradChoice best;
  for (const int tile : {2, 4}) {
    const double share = (tile + 2) * (tile + 2) *
                         cost_of(c, tile, c.batch * tiles_of_image(c, tile), c.out_channels) /
                         direct;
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
  const FilterGroups groups(c);
  const int64_t most =
      std::max(kLeastBlockTiles,
               std::max(kTileBlockFloats, weight_count > kMostWholeFloats ? weight_count / 2 : 0) /
                   (points * (c.channels + groups.widest())));
  const bool are_few = tiles <= kFewTiles && tile == 4 && c.out_channels % kernels().lanes == 0 &&
                       kernels().convolutions->multiply_by_taps != nullptr;
  const Meeting meeting = tiles >= 2 * most && weight_count <= kMostWholeFloats ? Meeting::kWhole
                          : are_few ? Meeting::kInRegisters
                                    : Meeting::kByRuns;
  const int64_t grain = are_few ? TapProduct::kTiles : 1;
  const int threads = threads_for(checked_mul(tiles, weight_count));
  const Sharing sharing(c, tile, tiles, grain, threads);
  const int64_t part = round_up(ceil_div(tiles, sharing.tile_parts), grain);
  const int64_t block =
      std::min(part, round_up(ceil_div(part, std::max<int64_t>(1, part / most)), kTileRows));
  const Scratch<TileDoubts> doubts(sharing.filter_parts * tiles);
  std::atomic<bool> finite = true;
  const auto work = [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t filters = task % sharing.filter_parts;
      const TileWorker worker(c, tile, meeting, block,
                              groups.count * filters / sharing.filter_parts,
                              groups.count * (filters + 1) / sharing.filter_parts);
      const int64_t start = task / sharing.filter_parts * part;
      const int64_t stop = std::min(tiles, start + part);
      for (int64_t first = start; first < stop && finite; first += block) {
        if (!worker.run(first, std::min(block, stop - first), &doubts[filters * tiles + first]))
          finite = false;
      }
    }
  };
  const int64_t tasks = ceil_div(tiles, part) * sharing.filter_parts;
  tasks == 1 ? work(0, 1) : run_in_parallel(tasks, threads, work);
  if (!finite) return false;
  for (int64_t i = tiles; i < sharing.filter_parts * tiles; ++i)
    TileWorker::join(doubts[i % tiles], doubts[i]);
  settle_doubts(c, TileGrid(c, tile, tile), {doubts.data(), static_cast<size_t>(tiles)});
  return true;
}

}  // namespace rl::cpu
