#pragma once

#include "ops/boxing.h"

namespace rl::ops {

/// With `torch.matmul`'s rules for vectors and for broadcasting.
Tensor matmul(const Tensor& self, const Tensor& other);
Tensor linear(const Tensor& input, const Tensor& weight, const OptionalTensor& bias = {});
/// `linear` without the backend's fused kernel.
Tensor composed_linear(const Tensor& input, const Tensor& weight, const OptionalTensor& bias = {});

}  // namespace rl::ops
