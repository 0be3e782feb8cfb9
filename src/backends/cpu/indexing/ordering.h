#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

const Kernel& prepare(const op::Argsort& sort, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Search& search, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Suppress& suppress, Operands inputs, const Tensor& result,
                      Region& region);

void compute(const op::RandomBits& bits, Operands inputs, const Tensor& result);

}  // namespace rl::cpu
