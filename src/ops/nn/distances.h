#pragma once

#include "tensor/tensor.h"

namespace rl::ops::nn {

/// The `order`-norm of `a - b + epsilon` along the last dimension.
Tensor pairwise_distance(const Tensor& a, const Tensor& b, double order, double epsilon,
                         bool keepdim);

}  // namespace rl::ops::nn
