#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

const Kernel& prepare(const op::Pool& pool, Operands inputs, const Tensor& result, Region& region);
const Kernel& prepare(const op::Mix& mix, Operands inputs, const Tensor& result, Region& region);
const Kernel& prepare(const op::CodeMeans& means, Operands inputs, const Tensor& result,
                      Region& region);

/// For uint8 images, which only a plan pools.
bool suits_code_maxima(const prims::fused::Window& window, const Tensor& input,
                       const Tensor& result);
const Kernel& prepare_code_maxima(const prims::fused::Window& window, const Tensor& input,
                                  const Tensor& result, Region& region);

const Kernel& prepare_mix(const prims::mixing::Axes& axes, Operands inputs, const Tensor& result,
                          Region& region);
const Kernel& prepare_mix(const prims::mixing::Grid& grid, Operands inputs, const Tensor& result,
                          Region& region);
const Kernel& prepare_mix(const prims::mixing::Bags& bags, Operands inputs, const Tensor& result,
                          Region& region);
const Kernel& prepare_mix(const prims::mixing::Overlaps& overlaps, Operands inputs,
                          const Tensor& result, Region& region);

}  // namespace rl::cpu
