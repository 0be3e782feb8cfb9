#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

constexpr bool normalizes(DType dtype) { return dtype == DType::kFloat32; }

const Kernel& prepare(const op::Softmax& softmax, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::LayerNorm& norm, Operands inputs, const Tensor& result,
                      Region& region);

}  // namespace rl::cpu
