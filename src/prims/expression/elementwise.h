#pragma once

#include <utility>

#include "prims/expression/expression.h"
#include "prims/primitive.h"

namespace rl::prims {

/// A new tensor with the broadcast sizes of `inputs` and PyTorch's strides.
Tensor evaluate(const Expression& expression, Operands inputs);
/// `inputs` must broadcast to the destination, whose dtype must be the expression's. One of them
/// may be the destination itself, but none may overlap it partly.
void evaluate_into(const Tensor& destination, const Expression& expression, Operands inputs);

namespace detail {
template <typename Formula, typename... Tensors, size_t... kPositions>
void build(Expression& expression, const Formula& formula, std::index_sequence<kPositions...>,
           const Tensors&... inputs) {
  const Term terms[] = {expression.input(kPositions, inputs.dtype())...};
  expression.finish(formula(terms[kPositions]...));
}
}  // namespace detail

/// `map([](Term a, Term b) { return (a * b).to(dtype); }, x, y)`. Nothing is promoted: the result
/// has the dtype of the formula's term.
template <typename Formula, std::same_as<Tensor>... Tensors>
Tensor map(const Formula& formula, const Tensors&... inputs) {
  Expression expression;
  detail::build(expression, formula, std::index_sequence_for<Tensors...>(), inputs...);
  return evaluate(expression, {inputs...});
}

}  // namespace rl::prims
