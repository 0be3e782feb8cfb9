#pragma once

#include "ops/boxing.h"
#include "prims/taps.h"

// The composed form of resizing.
namespace rl::ops::nn {

/// Changes the length of one dimension by the axis's rule, which is a Resampling. Interpolated
/// float16 and bfloat16 come back as float32.
Tensor resample(const Tensor& input, int64_t dim, const prims::MixedAxis& axis);

}  // namespace rl::ops::nn
