#pragma once

#include <optional>

#include "prims/expression/expression.h"

namespace rl::prims {

/// The gradient of one input of an expression, as an expression of the inputs, then the result,
/// then the gradient of that. Nothing stands for zero.
std::optional<Expression> partial_of(const Expression& expression, size_t input,
                                     size_t input_count);

}  // namespace rl::prims
