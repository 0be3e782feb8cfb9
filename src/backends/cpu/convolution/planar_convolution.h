#pragma once

#include "backends/cpu/convolution/convolution.h"

// Convolution in float32 with a pixel in each lane, over planes that each hold one channel.
namespace rl::cpu {

/// So few outputs would leave half the lanes of a product idle, or more.
inline bool fills_more_lanes_by_pixels(int64_t outputs, int64_t width) {
  return 2 * outputs <= kernels().lanes && width >= kernels().lanes;
}

bool suits_planes(const Convolution& convolution, DType dtype);
const Kernel& prepare_planar(const Convolution& convolution, prims::Formula activation,
                             Operands inputs, const Tensor& result, Region& region);

}  // namespace rl::cpu
