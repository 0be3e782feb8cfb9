#pragma once

#include "backends/cpu/fourier/fourier_tiles.h"

// Fourier transforms of one dense row, for lines that are too few to fill the lanes, or so long
// that a tile of them would not stay in cache.
namespace rl::cpu {

/// In the cycles of `cost_of_tiles`. Infinite if the row is too short.
double cost_of_row(int64_t points, int64_t lanes);

template <typename T>
class ComplexRowFourier;

template <typename T>
class RowFourier {
 public:
  RowFourier(const FourierLine& line, Region& region);

  /// The two lie apart.
  void run(const T* from, T* to) const;

 private:
  void from_reals(const T* from, T* to) const;
  void to_reals(const T* from, T* to) const;

  FourierLine line_;
  Fold<T> fold_;
  const ComplexRowFourier<T>* within_;
};

}  // namespace rl::cpu
