#pragma once

#include "tensor/pattern.h"

// Between a sparse tensor and its values. On the tape, its gradient is that of its values.
namespace rl::prims {

/// These two share the memory and carry the history on.
Tensor sparse_from(const Pattern& pattern, const Tensor& values);
Tensor values_of(const Tensor& sparse);

/// What the tape holds as the gradient of `tensor`, in that tensor's layout.
Tensor gradient_like(const Tensor& tensor, const Tensor& gradient);

}  // namespace rl::prims
