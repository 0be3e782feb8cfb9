#pragma once

#include <span>

#include "backends/cpu/convolution/convolution.h"
#include "base/checked.h"

namespace rl::cpu {

struct WinogradChoice {
  /// Zero if the convolution is better computed directly.
  int size = 0;
  /// An estimate of its time, beside that of the direct sums.
  double share = 1;
};

/// The size is the outputs along a side of a tile: 2 or 4.
WinogradChoice cheapest_winograd(const Convolution& convolution);
/// The same, if the filters suit it. Only constant ones are known to.
WinogradChoice choose_winograd(const Convolution& convolution, const KeptWeights* filters);
/// False if a sum was huge or not finite. That harms the rest of its tile, so the result is void.
bool convolve_winograd(const Convolution& convolution, int tile);

/// The tiles that cover the output, numbered by image, row and column.
struct TileGrid {
  struct Corner {
    int64_t image;
    int64_t y;
    int64_t x;
  };

  /// The columns of a tile lie `spacing` apart, with those of other tiles between them.
  TileGrid(const Convolution& c, int rows, int columns, int64_t spacing = 1)
      : rows(rows),
        columns(columns),
        spacing(spacing),
        across(c.out_width / (columns * spacing) * spacing +
               std::min(c.out_width % (columns * spacing), spacing)),
        down(ceil_div(c.out_height, rows)) {}

  Corner corner(int64_t index) const {
    const int64_t line = index / across;
    const int64_t x = index - line * across;
    const int64_t phase = spacing == 1 ? 0 : x % spacing;
    return {line / down, line % down * rows, (x - phase) * columns + phase};
  }

  int rows;
  int columns;
  int64_t spacing;
  int64_t across;
  int64_t down;
};

/// Keeps the points of one tile from falling into the same cache sets.
inline constexpr int64_t kPointSkew = 16;

/// Whether the taps of some filter are all small multiples of one number, as those of counting,
/// copying and quantized filters are. Its direct sums are exact on masks and integers, and no
/// transform would leave them so.
bool has_exact_filter(const Convolution& convolution, const KeptWeights& filters);

/// Computes directly what the tiles left in doubt, and then evaluates the rest of the ending.
void settle_doubts(const Convolution& convolution, const TileGrid& grid,
                   std::span<TileDoubts> doubts);
/// Only the second of those.
void activate_images(const Convolution& convolution);

}  // namespace rl::cpu
