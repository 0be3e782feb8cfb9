#pragma once

#include "tensor/tensor.h"

namespace rl::ops::nn {

/// The discrete Fourier transform, times `scale`, of complex rows laid out as `[..., n, 2]` floats.
/// It is computed on the host, in float64, in O(n log n) for any n > 0.
Tensor fourier_transform(const Tensor& rows, bool inverse, double scale);

}  // namespace rl::ops::nn
