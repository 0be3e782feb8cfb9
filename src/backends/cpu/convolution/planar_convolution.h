#pragma once

#include "backends/cpu/convolution/convolution.h"

// Convolution in float32 with a pixel in each lane, over planes that each hold one channel.
namespace rl::cpu {

/// So few outputs would leave half the lanes of a product idle.
inline bool are_few_outputs(int64_t count) { return 2 * count <= kernels().lanes; }

bool suits_planes(const Convolution& convolution, DType dtype);
const Kernel& prepare_planar(const Convolution& convolution, prims::Formula activation,
                             Operands inputs, const Tensor& result, Region& region);

}  // namespace rl::cpu
