#pragma once

#include "tensor/tensor.h"

namespace rl::ops::fourier {

/// The discrete Fourier transform, times `scale`, of rows of n > 0 floats or complex numbers: the
/// first `count` of its n frequencies. It is computed on the host in float64, and is contiguous.
Tensor fourier_transform(const Tensor& rows, int64_t count, bool inverse, double scale);

}  // namespace rl::ops::fourier
