#pragma once

#include "prims/draws.h"

// Samplers that draw until a candidate is accepted. Each takes the draws that PyTorch's takes on
// the CPU. A class keeps what it works out from a parameter while that stays the same.
namespace rl::ops::sampling {

/// Marsaglia and Tsang's method (2000).
class GammaSampler {
 public:
  double operator()(prims::Draws& draws, double shape);

 private:
  double shape_ = -1;
  double centre_ = 0;
  double spread_ = 0;
};

/// Products of uniform numbers for small rates, and Hörmann's PTRS (1993) for the others. The last
/// argument is exp(-rate).
double sample_poisson(prims::Draws& draws, double rate, double chance_of_none);

/// Waiting times where few successes are expected, and Hörmann's BTRS (1993) otherwise. `T` is the
/// type that PyTorch rounds its parameters' products to.
template <typename T>
class BinomialSampler {
 public:
  double operator()(prims::Draws& draws, T trials, T chance);

 private:
  double by_waiting(prims::Draws& draws, T trials, T chance);

  T chance_ = 0;
  double mean_wait_ = 0;
};

}  // namespace rl::ops::sampling
