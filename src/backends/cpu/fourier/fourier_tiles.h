#pragma once

#include "backends/cpu/fourier/fourier_tables.h"
#include "backends/cpu/kernels.h"

// Fourier transforms of many lines, with one in each lane.
namespace rl::cpu {

template <typename T>
const FourierLoopsOf<T>& fourier_loops() {
  if constexpr (std::is_same_v<T, float>) {
    return kernels().fourier->floats;
  } else {
    return kernels().fourier->doubles;
  }
}

template <typename T>
int64_t tile_lanes() {
  return kernels().lanes * 4 / int64_t{sizeof(T)};
}

/// The cycles that the tiles of so many complex lines take, roughly. Infinite if one is too large.
double cost_of_tiles(int64_t points, int64_t lines, int64_t lanes);

/// The length at which to convolve so many points with a chirp.
int64_t padded_for_chirp(int64_t points);

/// The lines of an input and of a result, innermost dimension first. The strides count T.
struct LineGrid {
  struct Dimension {
    int64_t size;
    int64_t strides[2];
  };

  int64_t count() const;
  /// The offsets of a line in both. Returns how many lie evenly spaced from it on.
  int64_t locate(int64_t line, int64_t (&offsets)[2]) const;

  Span<Dimension> dimensions;
  /// Between the numbers of a line.
  int64_t steps[2];
};

template <typename T>
class TiledFourier {
 public:
  TiledFourier(const FourierLine& line, const LineGrid& grid, Region& region);

  /// From now on, multiplies result k of line j by the root of unity of this order at j * k, or by
  /// its conjugate if the transform is an inverse.
  void twist_by(int64_t order, Region& region);

  void run(const T* from, T* to) const;

 private:
  /// Returns how many tiles from this one on differ only in where they begin.
  int64_t place_lines(int64_t first, TileLines<const T>& from, TileLines<T>& to) const;

  FourierLine line_;
  LineGrid grid_;
  int64_t lanes_;
  int64_t lines_;
  int64_t tiles_;
  int64_t tile_work_;
  TileTransform<T> transform_;
  /// The numbers of all tiles follow those of the first.
  Twist<T> twist_;
};

}  // namespace rl::cpu
