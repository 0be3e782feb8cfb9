#pragma once

#include "tensor/tensor.h"

namespace rl::ops {

/// The contiguous positions of the `k` largest or smallest elements along `dim`, the best first.
Tensor top_positions(const Tensor& self, int64_t k, int64_t dim, bool largest);

}  // namespace rl::ops
