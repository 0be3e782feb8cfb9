#pragma once

#include "tensor/tensor.h"

// How a sample moves with its parameter while its quantile stays (Jankowiak and Obermeyer, 2018).
// These are approximations, with PyTorch's regions and fitted coefficients so as to agree with it.
namespace rl::ops::sampling {

Tensor gamma_slope(const Tensor& shape, const Tensor& sample);
/// Of a sample from Beta(alpha, total - alpha), and divided by one less the sample.
Tensor beta_slope(const Tensor& sample, const Tensor& alpha, const Tensor& total);

}  // namespace rl::ops::sampling
