#pragma once

#include "prims/draws.h"

// Samplers that draw until a candidate is accepted. Each takes the draws that PyTorch's takes on
// the CPU, and keeps what it works out from its parameters while those stay the same.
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

/// Products of uniform numbers for small rates, and Hörmann's PTRS (1993) for the others.
class PoissonSampler {
 public:
  double operator()(prims::Draws& draws, double rate);

 private:
  double rate_ = -1;
  double chance_of_none_ = 0;
};

/// Waiting times where few successes are expected, and Hörmann's BTRS (1993) otherwise. `T` is the
/// type that PyTorch rounds its parameters' products to.
template <typename T>
double sample_binomial(prims::Draws& draws, T trials, T chance);

}  // namespace rl::ops::sampling
