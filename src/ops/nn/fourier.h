#pragma once

#include "tensor/tensor.h"

namespace rl::ops::nn {

/// The discrete Fourier transform, times `scale`, of rows of floats or complex numbers. It is
/// computed on the host, in float64, in O(n log n) for any n > 0. The result is contiguous.
Tensor fourier_transform(const Tensor& rows, bool inverse, double scale);

}  // namespace rl::ops::nn
