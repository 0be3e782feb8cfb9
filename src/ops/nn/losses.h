#pragma once

#include "tensor/tensor.h"

namespace rl::ops::nn {

/// The values of a loss's `reduction` argument.
enum LossReduction : uint8_t { kNoReduction, kMeanLoss, kSumLoss };

Tensor reduce_loss(const Tensor& losses, int64_t reduction);

}  // namespace rl::ops::nn
