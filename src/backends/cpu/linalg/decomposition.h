#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

const Kernel& prepare(const op::Decompose& decompose, Operands inputs, Span<Tensor> results,
                      Region& region);

}  // namespace rl::cpu
