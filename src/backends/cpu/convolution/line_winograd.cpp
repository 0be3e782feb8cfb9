#include "backends/cpu/convolution/line_winograd.h"

#include <algorithm>
#include <atomic>

#include "backends/cpu/copy.h"
#include "base/deadline.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

/// The sizes that follow from the taps in a group.
struct LineTiling {
  LineTiling(const Convolution& c, int taps)
      : taps(taps),
        grid(c, 1, kLinePoints + 1 - taps, c.window.dilation[1]),
        tiles(c.batch * grid.down * grid.across),
        groups(ceil_div(c.window.size[1], c.window.stride[1] * taps)),
        run(c.window.stride[1] * c.channels),
        runs(c.window.size[0] * groups),
        depth(runs * run),
        weight_stride(packed_size(depth, c.out_channels) + kPointSkew) {}

  int taps;
  TileGrid grid;
  int64_t tiles;
  int64_t groups;
  /// The pixels of one stride count as one, with so many channels.
  int64_t run;
  int64_t runs;
  int64_t depth;
  /// From one point's transformed weights to the next's.
  int64_t weight_stride;
};

void transform_line_filters(const Convolution& c, const LineTiling& tiling, float* points) {
  const int64_t stride = c.window.stride[1];
  const int64_t row_taps = c.window.size[1];
  const int64_t panel = kernels().panel_width;
  const int64_t parts = tiling.runs * stride;
  parallel_for(
      ceil_div(c.out_channels, panel) * parts, kLinePoints * c.channels * panel * kElementWork / 4,
      [&](int64_t begin, int64_t end) {
        for (int64_t task = begin; task < end; ++task) {
          const int64_t column = task / parts * panel;
          const int64_t part = task % parts;
          const int64_t run = part / stride;
          const int64_t floats = c.channels * panel_width_at(column, c.out_channels);
          const float* const row = c.weights + column * c.window.size[0] * row_taps * c.channels +
                                   run / tiling.groups * row_taps * floats;
          SmallVector<const float*, kMostLineTaps> taps;
          for (int i = 0; i < tiling.taps; ++i) {
            const int64_t tap = (run % tiling.groups * tiling.taps + i) * stride + part % stride;
            taps.push_back(tap < row_taps ? row + tap * floats : nullptr);
          }
          kernels().convolutions->line_winograd.transform_filters(
              taps, floats, points + column * tiling.depth + part * floats, tiling.weight_stride);
        }
      });
}

/// Some consecutive tiles on their way through the three steps.
class LineBlock {
 public:
  LineBlock(const Convolution& c, const LineTiling& tiling, const float* weights, int64_t capacity)
      : c_(c),
        tiling_(tiling),
        loops_(kernels().convolutions->line_winograd),
        weights_(weights),
        step_(tiling.grid.spacing * tiling.run),
        input_stride_(round_up(capacity * tiling.depth, kPointSkew) + kPointSkew),
        sum_stride_(round_up(capacity * c.out_channels, kPointSkew) + kPointSkew),
        inputs_(kLinePoints * input_stride_),
        sums_(kLinePoints * sum_stride_),
        edge_(kLinePoints * tiling.run),
        corners_(capacity),
        starts_(tiling.runs) {}

  /// False if the result is void.
  bool run(int64_t first, int64_t count, TileDoubts* doubts) const {
    for (int64_t i = 0; i < count; ++i) {
      corners_[i] = tiling_.grid.corner(first + i);
      transform_input(corners_[i], inputs_.data() + i * tiling_.depth);
    }
    for (int64_t point = 0; point < kLinePoints; ++point) {
      const auto weights_at = [&](int64_t i) {
        return weights_ + i % kLinePoints * tiling_.weight_stride;
      };
      multiply_alone(
          {.left = Rows::matrix(inputs_.data() + point * input_stride_, count, tiling_.depth,
                                tiling_.depth),
           .right = {weights_at(point), tiling_.depth, c_.out_channels},
           .out = sums_.data() + point * sum_stride_,
           .out_stride = c_.out_channels,
           .upcoming = first_panel(weights_at(point + 1), tiling_.depth, c_.out_channels)});
    }
    for (int64_t i = 0; i < count; ++i) {
      const TileGrid::Corner& at = corners_[i];
      const TileGrid& grid = tiling_.grid;
      const int64_t pixels = at.x + (grid.columns - 1) * grid.spacing < c_.out_width
                                 ? grid.columns
                                 : ceil_div(c_.out_width - at.x, grid.spacing);
      float* const out = c_.output_image(at.image).pixel(at.y, at.x);
      TileDoubts& doubt = doubts[first + i];
      doubt =
          loops_.transform_output(sums_.data() + i * c_.out_channels, sum_stride_,
                                  c_.ending.finish.from(0, out - c_.out), grid.columns, pixels, out,
                                  grid.spacing * (c_.out_channels + c_.out_gap), c_.out_channels);
      if (doubt.is_void) return false;
      doubt.pixels |= repeating_windows(at, pixels);
    }
    return true;
  }

 private:
  void transform_input(const TileGrid::Corner& at, float* points) const {
    const prims::fused::Window& window = c_.window;
    const int64_t line = c_.width * c_.channels;
    const int64_t left = (at.x * window.stride[1] - window.padding[1]) * c_.channels;
    const float* const image = c_.input_image(at.image).data;
    // Runs that lie inside the image wait, to be transformed together.
    size_t waiting = 0;
    const auto flush = [&] {
      loops_.transform_input({starts_.data(), waiting}, step_, tiling_.run, points, input_stride_);
      points += std::exchange(waiting, 0) * tiling_.run;
    };
    for (int64_t row = 0; row < window.size[0]; ++row) {
      const int64_t y = at.y * window.stride[0] + row * window.dilation[0] - window.padding[0];
      const bool is_inside = y >= 0 && y < c_.height;
      for (int64_t group = 0; group < tiling_.groups; ++group) {
        const int64_t start = left + group * tiling_.taps * step_;
        if (is_inside && start >= 0 && start + (kLinePoints - 1) * step_ + tiling_.run <= line) {
          starts_[waiting++] = image + y * line + start;
          continue;
        }
        flush();
        std::fill_n(edge_.data(), kLinePoints * tiling_.run, 0.F);
        for (int64_t i = 0, from = start; is_inside && i < kLinePoints; ++i, from += step_) {
          const int64_t begin = std::max<int64_t>(from, 0);
          const int64_t end = std::min(from + tiling_.run, line);
          if (begin < end)
            std::copy_n(image + y * line + begin, end - begin,
                        &edge_[i * tiling_.run + begin - from]);
        }
        loops_.transform_input({edge_.data()}, tiling_.run, tiling_.run, points, input_stride_);
        points += tiling_.run;
      }
    }
    flush();
  }

  /// The pixels whose window may equal a neighbour's, and must then give equal sums. A part of its
  /// middle row stands for each, and near an edge the nearest that is inside.
  uint32_t repeating_windows(const TileGrid::Corner& at, int64_t pixels) const {
    const prims::fused::Window& window = c_.window;
    const int64_t line = c_.width * c_.channels;
    const int64_t taps = tiling_.grid.spacing == 1 ? window.size[1] : 1;
    const int64_t length = taps * c_.channels;
    const int64_t first = (at.x * window.stride[1] - window.padding[1] +
                           (window.size[1] - taps) / 2 * tiling_.grid.spacing) *
                          c_.channels;
    const int64_t middle =
        at.y * window.stride[0] - window.padding[0] + window.size[0] / 2 * window.dilation[0];
    const float* const image = c_.input_image(at.image).data;
    const auto repeats = [&](int64_t y, int64_t start, int64_t down, int64_t across) {
      const int64_t last = line - length - across;
      if (last < 0 || down >= c_.height) return 0U;
      const float* const row = image + std::clamp<int64_t>(y, 0, c_.height - 1 - down) * line;
      const int64_t shift = down * line + across;
      if (start >= 0 && start + (pixels - 1) * step_ <= last)
        return loops_.find_repeats(row + start, step_, pixels, length, shift);
      uint32_t found = 0;
      for (int64_t i = 0; i < pixels; ++i)
        found |= loops_.find_repeats(row + std::clamp<int64_t>(start + i * step_, 0, last), 0, 1,
                                     length, shift)
                 << i;
      return found;
    };
    const int64_t down = window.stride[0];
    return repeats(middle, first, 0, tiling_.run) |
           repeats(middle, first - tiling_.run, 0, tiling_.run) | repeats(middle, first, down, 0) |
           repeats(middle - down, first, down, 0);
  }

  const Convolution& c_;
  const LineTiling& tiling_;
  const LineWinogradKernels& loops_;
  const float* weights_;
  /// From one input of a tile to the next.
  int64_t step_;
  int64_t input_stride_;
  int64_t sum_stride_;
  Scratch<float> inputs_;
  Scratch<float> sums_;
  /// The inputs of a tile that reaches the padding.
  Scratch<float> edge_;
  Scratch<TileGrid::Corner> corners_;
  Scratch<const float*> starts_;
};

/// Transformed weights of more floats than this do not stay in L2.
constexpr int64_t kNearLineWeights = 160 << 10;

/// In multiply-adds.
double line_cost(const Convolution& c, const LineTiling& tiling) {
  constexpr double kInputWork = 8;
  constexpr double kOutputWork = 12;
  constexpr double kSetUpWork = 8000;
  const auto weights = static_cast<double>(packed_size(tiling.depth, c.out_channels));
  const double weight_work = kLinePoints * weights <= kNearLineWeights ? 5 : 16;
  const double tile_work = (c.height > 1 ? 80 : 30) * double(kernels().lanes);
  const double transforms =
      kInputWork * double(tiling.runs * round_up(tiling.run, kernels().lanes)) +
      kOutputWork * double(c.out_channels) + tile_work;
  return kLinePoints *
         (double(tiling.tiles) * (weights + transforms) + weight_work * weights + kSetUpWork);
}

}  // namespace

WinogradChoice choose_line_winograd(const Convolution& c, const KeptWeights* filters) {
  constexpr int64_t kMostWeights = 2 << 20;
  const prims::fused::Window& window = c.window;
  const int64_t weights = packed_size(window.size[0] * window.size[1] * c.channels, c.out_channels);
  if (filters == nullptr || c.groups != 1 || c.out_channels < kernels().lanes ||
      weights > kMostWeights ||
      std::min(window.stride[1], window.size[1]) * c.channels < kernels().lanes ||
      window.size[1] <= window.stride[1] || window.dilation[1] >= c.out_width ||
      (window.stride[1] > 1 && window.dilation[1] > 1) ||
      window.stride[0] > c.height + 2 * window.padding[0]) {
    return {};
  }
  // A smaller gain could be lost to the doubts.
  constexpr double kMostShare = 0.88;
  const double direct = double(weights) * double(c.batch * c.out_height * c.out_width);
  WinogradChoice best;
  for (int taps = 2; taps <= kMostLineTaps; ++taps) {
    const double share = line_cost(c, LineTiling(c, taps)) / direct;
    if (share < std::min(best.share, kMostShare)) best = {taps, share};
  }
  return best.size != 0 && has_exact_filter(c, *filters) ? WinogradChoice() : best;
}

bool convolve_line_winograd(const Convolution& c, int taps) {
  const LineTiling tiling(c, taps);
  const int64_t weight_count = kLinePoints * tiling.weight_stride;
  const int threads = threads_for(checked_mul(tiling.tiles, weight_count));
  // A thread makes near weights in less time than they take to come from another core.
  const bool are_near = weight_count <= kNearLineWeights;
  const Scratch<float> shared(are_near ? 0 : weight_count);
  if (!are_near) transform_line_filters(c, tiling, shared.data());
  // A block stays in L1 if it can, and has enough rows to hide the wait for far weights.
  constexpr int64_t kBlockFloats = 8 << 10;
  const int64_t most = std::max(kBlockFloats / (kLinePoints * (tiling.depth + c.out_channels)),
                                (are_near ? 4 : 8) * kTileRows);
  constexpr int64_t kTilesInLargePart = 256;
  const int64_t parts =
      threads == 1 ? 1 : threads * std::max<int64_t>(tiling.tiles / threads / kTilesInLargePart, 1);
  const int64_t part = std::max(ceil_div(tiling.tiles, parts), kTileRows);
  const int64_t block = round_up(ceil_div(part, ceil_div(part, most)), kTileRows);
  const Scratch<TileDoubts> doubts(tiling.tiles);
  std::atomic<bool> finite = true;
  run_in_parallel(ceil_div(tiling.tiles, part), threads, [&](int64_t begin, int64_t end) {
    const Scratch<float> own(are_near ? weight_count : 0);
    if (are_near) transform_line_filters(c, tiling, own.data());
    const LineBlock work(c, tiling, (are_near ? own : shared).data(), block);
    const int64_t stop = std::min(tiling.tiles, end * part);
    for (int64_t first = begin * part; first < stop && finite; first += block) {
      Deadline::check();
      if (!work.run(first, std::min(block, stop - first), doubts.data())) finite = false;
    }
  });
  if (finite) settle_doubts(c, tiling.grid, {doubts.data(), static_cast<size_t>(tiling.tiles)});
  return finite;
}

}  // namespace rl::cpu
