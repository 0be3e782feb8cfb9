#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

const Kernel& prepare(const op::Pool& pool, Operands inputs, const Tensor& result, Region& region);
const Kernel& prepare(const op::Mix& mix, Operands inputs, const Tensor& result, Region& region);

const Kernel& prepare_mix(const prims::mixing::Axes& axes, Operands inputs, const Tensor& result,
                          Region& region);
const Kernel& prepare_mix(const prims::mixing::Grid& grid, Operands inputs, const Tensor& result,
                          Region& region);
const Kernel& prepare_mix(const prims::mixing::Bags& bags, Operands inputs, const Tensor& result,
                          Region& region);
const Kernel& prepare_mix(const prims::mixing::Overlaps& overlaps, Operands inputs,
                          const Tensor& result, Region& region);

}  // namespace rl::cpu
