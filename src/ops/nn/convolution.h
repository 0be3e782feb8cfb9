#pragma once

#include "ops/boxing.h"

namespace rl::ops::nn {

/// `aten::convolution`: a batched input with one to three spatial dimensions.
Tensor convolution(const Tensor& input, const Tensor& weight, const OptionalTensor& bias,
                   Ints stride, Ints padding, Ints dilation, bool transposed, Ints output_padding,
                   int64_t groups);

/// PyTorch lays out the result of a convolution channels-last if either operand asks for it.
bool input_asks_channels_last(const Tensor& input);
bool weight_asks_channels_last(const Tensor& weight);

}  // namespace rl::ops::nn
