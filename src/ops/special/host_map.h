#pragma once

#include "ops/aten/pointwise.h"

// Scalar functions that no expression can compute, applied on the host in float64. Operands
// broadcast and promote as those of `atan2` do. The result has no history.
namespace rl::ops::special {

void check_real(const Tensor& tensor);

Tensor host_map(double (*function)(double), const Tensor& x);
Tensor host_map(FunctionRef<double(double, double)> function, const TensorOrNumber& x,
                const TensorOrNumber& y);

}  // namespace rl::ops::special
