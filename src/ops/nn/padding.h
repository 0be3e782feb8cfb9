#pragma once

#include "ops/boxing.h"

namespace rl::ops::nn {

/// `amounts` come in pairs, before and after, from the last dimension backwards. A negative amount
/// crops.
Tensor constant_pad(const Tensor& input, Ints amounts, const Scalar& value);

}  // namespace rl::ops::nn
