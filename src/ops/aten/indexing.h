#pragma once

#include "ops/boxing.h"

namespace rl::ops {

/// `self[indices]`, where an undefined index stands for `:`.
Tensor index(const Tensor& self, Span<OptionalTensor> indices);
/// `self[indices] = values`, or `+=` with `accumulate`. Returns `self`.
Tensor index_put_(const Tensor& self, Span<OptionalTensor> indices, const Tensor& values,
                  bool accumulate = false);
Tensor index_select(const Tensor& self, int64_t dim, const Tensor& index);
Tensor gather(const Tensor& self, int64_t dim, const Tensor& index);
/// The coordinates of the elements that are not zero: one vector for each dimension.
Tensors nonzero_coordinates(const Tensor& self);
/// These two write `self` and return it.
Tensor scatter_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source);
Tensor index_add_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
                  const Scalar& alpha = 1);

}  // namespace rl::ops
