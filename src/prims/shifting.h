#pragma once

#include "tensor/scalar.h"
#include "tensor/tensor.h"

// Steps along one dimension, for the primitives and derivatives that are composed of others.
namespace rl::prims {

/// A view of `length` elements from `start`.
Tensor part_along(const Tensor& tensor, int64_t dim, int64_t start, int64_t length);
/// A copy with each element `places` later, or earlier if that is negative, and `filler` in the
/// gap.
Tensor shifted_along(const Tensor& tensor, int64_t dim, int64_t places, const Scalar& filler);

}  // namespace rl::prims
