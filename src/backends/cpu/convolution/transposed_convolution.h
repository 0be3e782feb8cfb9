#pragma once

#include "backends/cpu/convolution/convolution.h"

namespace rl::cpu {

/// `geometry` has the operation's own window.
const Kernel& prepare_transposed(const Convolution& geometry, prims::Formula activation,
                                 Operands inputs, const Tensor& result, Region& region);

}  // namespace rl::cpu
