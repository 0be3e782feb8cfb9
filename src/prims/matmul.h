#pragma once

#include "tensor/tensor.h"

namespace rl::prims {

/// [..., M, K] times [..., K, N], where the leading sizes and the dtypes are equal and any strides
/// will do. The result is contiguous. Sums are taken in the compute type.
Tensor matmul(const Tensor& left, const Tensor& right);

}  // namespace rl::prims
