#pragma once

#include <span>

#include "backends/cpu/convolution/convolution.h"
#include "base/checked.h"

namespace rl::cpu {

/// The outputs along a side of the Winograd tile that suits the convolution best: 2, 4, or 0 if it
/// is better computed directly. Only constant filters are known to suit it.
int winograd_tile(const Convolution& convolution, const KeptWeights* filters);
/// The same whatever the filters, against direct products that are `speed` times as fast.
int cheapest_winograd_tile(const Convolution& convolution, double speed);
/// False if a sum was huge or not finite. That harms the rest of its tile, so the result is void.
bool convolve_winograd(const Convolution& convolution, int tile);

/// The tiles that cover the output, numbered by image, row and column.
struct TileGrid {
  struct Corner {
    int64_t image;
    int64_t y;
    int64_t x;
  };

  TileGrid(const Convolution& c, int side)
      : side(side), across(ceil_div(c.out_width, side)), down(ceil_div(c.out_height, side)) {}

  Corner corner(int64_t index) const {
    return {index / across / down, index / across % down * side, index % across * side};
  }

  int side;
  int64_t across;
  int64_t down;
};

/// Whether the taps of some filter are all small multiples of one number, as those of counting,
/// copying and quantized filters are. Its direct sums are exact on masks and integers, and no
/// transform would leave them so.
bool has_exact_filter(const Convolution& convolution, const KeptWeights& filters);

/// Computes directly what the tiles left in doubt.
void settle_doubts(const Convolution& convolution, const TileGrid& grid,
                   std::span<TileDoubts> doubts);

}  // namespace rl::cpu
