#pragma once

#include "tensor/tensor.h"

// Products of float32 rows with weights that are stored as codes. A backend has these kernels if it
// has those of prims/int8.h.
namespace rl::prims::coded {

/// `codes` are int8 [outputs, inputs], and `scales` float32 [outputs].
Tensor byte_product(const Tensor& rows, const Tensor& codes, const Tensor& scales);

/// A weight is (code - 8) * scale + middle, and `pairs` has those two for each group of inputs and
/// each output, in float32 or bfloat16. The outputs come in whole blocks of 32 or 64. For each
/// input, the bytes of a block have its first half of outputs in their low bits, and the rest
/// above.
Tensor nibble_product(const Tensor& rows, const Tensor& codes, const Tensor& pairs, int64_t block);

}  // namespace rl::prims::coded
