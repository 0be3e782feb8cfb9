#pragma once

#include "tensor/tensor.h"

// Primitives that combine the elements along dimensions.
namespace rl::prims {

/// Min and max give NaN if there is one. On bools they are `all` and `any`.
enum class Reduction : uint8_t { kSum, kProduct, kMin, kMax };

/// Reduces the dimensions whose bits are set in `dims` to size 1. The result is contiguous, and has
/// the compute_dtype of `input`. Min and max refuse to reduce nothing.
Tensor reduce(Reduction reduction, const Tensor& input, uint64_t dims);
/// The int64 position of the first min or max along `dim`, which stays with size 1.
Tensor arg_reduce(Reduction reduction, const Tensor& input, int64_t dim);
/// The running reduction along `dim`: contiguous, with the compute_dtype of `input`.
Tensor scan(Reduction reduction, const Tensor& input, int64_t dim);

}  // namespace rl::prims
