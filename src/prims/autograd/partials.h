#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "prims/autograd/tape.h"
#include "prims/expression/expression.h"

// The gradients of an expression's inputs, as expressions of those inputs, then its result, then
// the gradient of that. Nothing stands for zero.
namespace rl::prims {

struct Partials {
  /// That of the next input.
  void add(std::optional<Expression> partial, size_t input_count);

  std::vector<std::optional<Expression>> expressions;
  /// Which of the inputs, and then the result, they need. It ends with the last that they do.
  SmallVector<bool, 8> reads;
};

std::optional<Expression> partial_of(const Expression& expression, size_t input,
                                     size_t input_count);
/// With no `result`, the first of `inputs` is overwritten, and the partials do not count it.
Derivative derivative_from(std::shared_ptr<const Partials> partials, Operands inputs,
                           const Tensor& result);

}  // namespace rl::prims
