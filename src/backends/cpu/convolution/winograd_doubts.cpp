#include <algorithm>
#include <cmath>
#include <cstring>

#include "backends/cpu/convolution/winograd.h"
#include "backends/cpu/copy.h"
#include "base/thread_pool.h"

// Winograd's rounding error is relative to a whole tile, so it would turn an exact zero into noise
// and make equal windows differ. This file has the direct sums for wherever that could be seen.
namespace rl::cpu {
namespace {

/// A pixel with more gaps than this is quicker to compute whole.
constexpr int64_t kMostLoneGaps = 2;

/// A position in the output.
using Pixel = TileGrid::Corner;

int64_t taps_of(const Convolution& c) { return c.window.size[0] * c.window.size[1]; }

int64_t offset_of(const Convolution& c, const Pixel& at) {
  return c.output_image(at.image).pixel(at.y, at.x) - c.out;
}

/// Calls `visit(place, values, count)` for runs that make up a window. Those in the padding are
/// null.
template <typename Visit>
void for_each_run(const Convolution& c, const Pixel& at, const Visit& visit) {
  const prims::fused::Window& window = c.window;
  const int64_t left = at.x * window.stride[1] - window.padding[1];
  const bool is_joined = window.dilation[1] == 1 && left >= 0 && left + window.size[1] <= c.width;
  const int64_t taps = is_joined ? window.size[1] : 1;
  for (int64_t i = 0; i < window.size[0]; ++i) {
    const int64_t y = at.y * window.stride[0] + i * window.dilation[0] - window.padding[0];
    for (int64_t j = 0; j < window.size[1]; j += taps) {
      const int64_t x = left + j * window.dilation[1];
      const bool is_inside = y >= 0 && y < c.height && x >= 0 && x < c.width;
      visit((i * window.size[1] + j) * c.channels,
            is_inside ? c.input_image(at.image).pixel(y, x) : nullptr, taps * c.channels);
    }
  }
}

/// The weights of one output channel, among packed ones: by tap, and then by input channel.
struct PackedFilter {
  PackedFilter(const Convolution& c, const float* weights, int64_t channel) {
    const int64_t column = channel - channel % kernels().panel_width;
    first = weights + column * taps_of(c) * c.channels + channel - column;
    step = panel_width_at(column, c.out_channels);
  }

  float operator[](int64_t k) const { return first[k * step]; }

  const float* first;
  int64_t step;
};

float lone_sum(const Convolution& c, const Pixel& at, int64_t channel) {
  const PackedFilter filter(c, c.weights, channel);
  double sum = 0;
  for_each_run(c, at, [&](int64_t place, const float* values, int64_t count) {
    for (int64_t i = 0; values != nullptr && i < count; ++i)
      sum += double{values[i]} * filter[place + i];
  });
  return static_cast<float>(sum);
}

/// False, with nothing done, if the pixel has too many.
bool fill_gaps(const Convolution& c, const Pixel& at) {
  const int64_t offset = offset_of(c, at);
  float* const out = c.out + offset;
  int gaps = 0;
  for (int64_t i = 0; i < c.out_channels; ++i) gaps += static_cast<int>(std::isnan(out[i]));
  if (gaps > kMostLoneGaps) return false;
  for (int64_t i = 0; gaps > 0; ++i) {
    if (!std::isnan(out[i])) continue;
    out[i] = c.ending.finish(lone_sum(c, at, i), i, offset + i);
    --gaps;
  }
  return true;
}

/// Computes whole pixels, as a product whose rows are their windows. A window that repeats a recent
/// one, as those of a blank region do, shares its row.
class DirectPixels {
 public:
  explicit DirectPixels(const Convolution& c)
      : c_(c),
        depth_(taps_of(c) * c.channels),
        windows_(kMostRows * depth_),
        sums_(kMostRows * c.out_channels) {}

  void add(const Pixel& at) {
    float* const window = windows_.data() + rows_ * depth_;
    for_each_run(c_, at, [&](int64_t place, const float* values, int64_t count) {
      values != nullptr ? std::copy_n(values, count, window + place)
                        : std::fill_n(window + place, count, 0.F);
    });
    const int64_t row = row_like(window);
    waiting_.push_back({offset_of(c_, at), row});
    if (row == rows_ && ++rows_ == kMostRows) flush();
  }

  void flush() {
    if (rows_ == 0) return;
    const int64_t columns = c_.out_channels;
    multiply_alone({.left = Rows::matrix(windows_.data(), rows_, depth_, depth_),
                    .right = {c_.weights, depth_, columns},
                    .out = sums_.data(),
                    .out_stride = columns});
    const Finish finish = c_.ending.finish;
    for (const auto& [offset, row] : waiting_) {
      const float* const sums = sums_.data() + row * columns;
      float* const out = c_.out + offset;
      for (int64_t i = 0; i < columns; ++i) out[i] = finish(sums[i], i, offset + i);
    }
    waiting_.clear();
    rows_ = 0;
  }

 private:
  static constexpr int64_t kMostRows = 8 * kTileRows;

  struct Waiting {
    int64_t offset;
    int64_t row;
  };

  /// An earlier row with the same bits, or else the new one.
  int64_t row_like(const float* window) {
    const auto is_same = [&](int64_t row) {
      return std::memcmp(windows_.data() + row * depth_, window, depth_ * sizeof(float)) == 0;
    };
    if (!waiting_.empty() && is_same(waiting_.back().row)) return waiting_.back().row;
    int64_t row = 0;
    while (row < rows_ && !is_same(row)) ++row;
    return row;
  }

  const Convolution& c_;
  int64_t depth_;
  Scratch<float> windows_;
  Scratch<float> sums_;
  int64_t rows_ = 0;
  SmallVector<Waiting, 64> waiting_;
};

/// Calls `visit(pixel, bit)` for each output of a tile.
template <typename Visit>
void for_each_pixel(const Convolution& c, const TileGrid& grid, int64_t tile, const Visit& visit) {
  const Pixel corner = grid.corner(tile);
  for (int i = 0; i < grid.rows && corner.y + i < c.out_height; ++i) {
    for (int j = 0; j < grid.columns && corner.x + j * grid.spacing < c.out_width; ++j) {
      visit(Pixel{corner.image, corner.y + i, corner.x + j * grid.spacing},
            1U << (i * grid.columns + j));
    }
  }
}

bool is_exact_filter(const PackedFilter& filter, int64_t taps) {
  constexpr double kMostMultiple = 1 << 16;
  double unit = 0;
  double largest = 0;
  for (int64_t i = 0; i < taps; ++i) {
    double tap = std::abs(filter[i]);
    if (!std::isfinite(tap)) return false;
    largest = std::max(largest, tap);
    // Euclid's algorithm, whose remainders are exact.
    while (tap != 0) unit = std::exchange(tap, std::fmod(unit, tap));
    if (largest > kMostMultiple * unit) return false;
  }
  return largest > 0;
}

void compute_doubtful(const Convolution& c, const TileGrid& grid, std::span<TileDoubts> doubts) {
  int64_t whole_pixels = 0;
  for (size_t tile = 0; tile < doubts.size(); ++tile) {
    TileDoubts& doubt = doubts[tile];
    if (!doubt.has_gaps && doubt.pixels == 0) continue;
    for_each_pixel(c, grid, tile, [&](const Pixel& at, unsigned bit) {
      if ((doubt.pixels & bit) == 0 && doubt.has_gaps && !fill_gaps(c, at)) doubt.pixels |= bit;
      whole_pixels += static_cast<int>((doubt.pixels & bit) != 0);
    });
  }
  if (whole_pixels == 0) return;
  const auto tiles = static_cast<int64_t>(doubts.size());
  const int64_t work = checked_mul(whole_pixels, taps_of(c) * c.channels * c.out_channels) / tiles;
  parallel_for(tiles, work, [&](int64_t begin, int64_t end) {
    DirectPixels direct(c);
    for (int64_t tile = begin; tile < end; ++tile) {
      if (doubts[tile].pixels == 0) continue;
      for_each_pixel(c, grid, tile, [&](const Pixel& at, unsigned bit) {
        if ((doubts[tile].pixels & bit) != 0) direct.add(at);
      });
    }
    direct.flush();
  });
}

}  // namespace

bool has_exact_filter(const Convolution& c, const KeptWeights& filters) {
  return filters.answer(KeptWeights::Question::kHasExactFilter, [&] {
    for (int64_t channel = 0; channel < c.out_channels; ++channel) {
      if (is_exact_filter({c, filters.data(), channel}, taps_of(c) * c.channels)) return true;
    }
    return false;
  });
}

void settle_doubts(const Convolution& c, const TileGrid& grid, std::span<TileDoubts> doubts) {
  compute_doubtful(c, grid, doubts);
  activate_images(c);
}

void activate_images(const Convolution& c) {
  if (c.ending.rest == nullptr) return;
  parallel_for(c.batch * c.out_height * c.out_width, c.out_channels * kElementWork,
               [&](int64_t begin, int64_t end) {
                 const int64_t together = c.out_gap == 0 ? end - begin : 1;
                 for (; begin < end; begin += together)
                   c.ending.activate(c.out + begin * (c.out_channels + c.out_gap),
                                     together * c.out_channels);
               });
}

}  // namespace rl::cpu
