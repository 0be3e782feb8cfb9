#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {

const Kernel& prepare(const op::Softmax& softmax, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::LayerNorm& norm, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Moments& moments, Operands inputs, Span<Tensor> results,
                      Region& region);
const Kernel& prepare(const op::Distances& distances, Operands inputs, const Tensor& result,
                      Region& region);

}  // namespace rl::cpu
