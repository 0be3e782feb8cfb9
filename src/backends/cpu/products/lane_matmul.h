#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

/// For float matrices whose batch, or whose left rows, lie along the lanes of a vector, as a plan
/// may arrange. It takes every result that is not contiguous. Null for other products.
const Kernel* prepare_lane_matmul(const Tensor& left, const Tensor& right, const Tensor& result,
                                  Region& region);

}  // namespace rl::cpu
