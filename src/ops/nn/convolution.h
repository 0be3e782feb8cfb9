#pragma once

#include "ops/boxing.h"

namespace rl::ops::nn {

/// `aten::convolution`: a batched input with one to three spatial dimensions.
Tensor convolution(const Tensor& input, const Tensor& weight, const OptionalTensor& bias,
                   Ints stride, Ints padding, Ints dilation, bool transposed, Ints output_padding,
                   int64_t groups);

/// Whether PyTorch lays out the result of a convolution of these tensors channels-last.
bool convolves_channels_last(const Tensor& input, const Tensor& weight);

}  // namespace rl::ops::nn
