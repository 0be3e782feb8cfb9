#pragma once

#include "ops/boxing.h"
#include "prims/mixing.h"

// The gradients of resizing and pooling, where the kernels of `prims::mixing` do the forward work.
namespace rl::ops::nn {

/// Gives each input of a mix the gradients of the outputs that read it, times the same weights. A
/// mean counts as a sum. The result has the input's `sizes`, and is dense.
Tensor spread_back(const Tensor& gradient, const prims::mixing::Axes& axes, Ints sizes,
                   bool channels_last);

/// Adds each gradient at its place among the last `rank` dimensions of zeros like those above.
Tensor spread_to_places(const Tensor& gradient, const Tensor& places, int64_t rank, Ints sizes,
                        bool channels_last);

}  // namespace rl::ops::nn
