#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

constexpr bool pools(DType dtype) { return dtype == DType::kFloat32; }

const Kernel& prepare(const op::Pool& pool, Operands inputs, const Tensor& result, Region& region);

}  // namespace rl::cpu
