#pragma once

#include "prims/fourier.h"

namespace rl::ops::fourier {

using prims::Spectrum;
using Transform = prims::op::Fourier;

/// `prims::fourier` on any device, with a gradient, and of any numbers, which are cut to length.
/// The result's dimensions lie in memory in `order`, the outermost first.
Tensor fourier_transform(const Tensor& input, const Transform& transform, Ints order);

/// 0, 1, ..., rank - 1.
Dims row_major_order(int64_t rank);

}  // namespace rl::ops::fourier
