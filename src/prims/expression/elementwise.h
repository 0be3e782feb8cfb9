#pragma once

#include <utility>

#include "prims/expression/expression.h"
#include "prims/primitive.h"

namespace rl::prims {

/// Evaluates an expression over broadcast inputs.
class Elementwise final : public Primitive {
 public:
  /// With `into_first`, the first input is the destination and the expression reads the others.
  Elementwise(const Expression& expression, bool into_first)
      : expression_(expression), into_first_(into_first) {}

  const Expression& expression() const { return expression_; }

  std::string_view name() const override { return "elementwise"; }
  Derivative derivative(Operands inputs, const Tensor& result) const override;
  bool writes_first_input() const override { return into_first_; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override;
  void run(Backend& backend, Operands inputs, const Tensor* results) const override;

 private:
  const Expression& expression_;
  bool into_first_;
};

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
