#pragma once

#include "ops/boxing.h"
#include "prims/mixing.h"

// The gradients of resizing and of average pooling, by the kernels of `prims::mixing`.
namespace rl::ops::nn {

/// Gives each input of a mix the gradients of the outputs that read it, times the same weights. A
/// mean counts as a sum. The result has the input's `sizes`, and is dense.
Tensor spread_back(const Tensor& gradient, const prims::mixing::Axes& axes, Ints sizes,
                   bool channels_last);

}  // namespace rl::ops::nn
