#pragma once

#include "prims/expression/expression.h"
#include "tensor/tensor.h"

// Evaluating a complex expression as real ones, over views of its operands' parts.
namespace rl::prims {

/// Whether it has a complex step that backends lack, or that a gradient could be asked through.
bool needs_splitting(const Expression& expression, Operands inputs);
/// `evaluate_into`, with one pass for each part of the destination.
void evaluate_split(const Tensor& destination, const Expression& expression, Operands inputs);

}  // namespace rl::prims
