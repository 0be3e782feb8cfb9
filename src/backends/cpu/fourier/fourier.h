#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

const Kernel& prepare(const op::Fourier& transform, Operands inputs, const Tensor& result,
                      Region& region);

}  // namespace rl::cpu
