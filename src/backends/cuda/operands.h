#pragma once

#include "prims/expression/expression.h"
#include "tensor/tensor.h"

// Ways to bring a tensor into the form that a kernel takes. They go round `dispatch`, so that no
// observer or tape sees a backend's own steps.
namespace rl::cuda {

/// Uninitialized. Contiguous, unless strides are given.
Tensor scratch(Device device, DType dtype, Ints sizes);
Tensor scratch(Device device, DType dtype, Ints sizes, Ints strides);
/// Another view of the memory that begins `skipped` elements after the first of `tensor`.
Tensor alias(const Tensor& tensor, Ints sizes, Ints strides, int64_t skipped = 0);
/// The integer or complex dtype of the same size, for kernels that only move elements.
DType carrier_of(DType dtype);

/// With all but the last `kept` dimensions as one, through a copy if no single stride spans them.
Tensor with_one_leading_dim(const Tensor& tensor, size_t kept);

/// `inputs` are on the result's GPU, or are single numbers on the CPU.
void evaluate_on_gpu(const prims::Expression& expression, Operands inputs, const Tensor& result);
void copy_on_gpu(const Tensor& result, const Tensor& source);

// Each returns `tensor` itself if it is undefined, or is already as asked.
Tensor with_strides(const Tensor& tensor, Ints strides);
Tensor row_major(const Tensor& tensor);
/// For the CPU tensors that may mix with a GPU's.
Tensor on_gpu(const Tensor& tensor, Device device);

}  // namespace rl::cuda
