#include "prims/expression/elementwise.h"

#include <algorithm>

#include "base/text.h"
#include "prims/autograd/rules.h"
#include "prims/backend.h"
#include "prims/expression/complex_expression.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

void check_sources(const Tensor& destination, Operands sources) {
  for (const Operand source : sources) {
    RL_CHECK(is_broadcastable_to(source->sizes(), destination.sizes()),
             "cannot write to a tensor of shape {}: it must match the shape {} of an operand",
             to_string(destination.sizes()), to_string(source->sizes()));
    RL_CHECK(
        !overlap_partially(destination, source),
        "an operand and the tensor being written overlap in memory: clone() the operand first");
  }
}

/// The common case, whose result is laid out as the first input is.
bool all_match_first(Operands inputs) {
  const Tensor& first = inputs[0];
  if (!first.is_contiguous()) return false;
  const auto is_scalar = [](Operand input) { return input->dim() == 0; };
  const auto matches = [&](Operand t) { return t->is_contiguous() && t->sizes() == first.sizes(); };
  return std::all_of(inputs.begin() + 1, inputs.end(), matches) ||
         (first.dim() <= 1 && std::all_of(inputs.begin() + 1, inputs.end(), is_scalar));
}

/// Evaluates an expression over broadcast inputs.
class Elementwise final : public Primitive {
 public:
  /// With `into_first`, the first input is the destination and the expression reads the others.
  Elementwise(const Expression& expression, bool into_first)
      : expression_(expression), into_first_(into_first) {}

  Operation operation() const override { return op::Map{expression_.nodes()}; }
  Derivative derivative(Operands inputs, const Tensor& result) const override;
  bool writes_first_input() const override { return into_first_; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override;

 private:
  const Expression& expression_;
  bool into_first_;
};

}  // namespace

void Elementwise::infer(Operands inputs, const Placement& placement, Tensor* results) const {
  const DType dtype = expression_.result_dtype();
  if (into_first_) {
    RL_CHECK(dtype == results[0].dtype(), "cannot write {} values to a {} tensor", to_string(dtype),
             to_string(results[0].dtype()));
    check_sources(results[0], inputs.drop_front(1));
  } else if (all_match_first(inputs)) {
    results[0] = placement.allocate(inputs[0]->sizes(), dtype);
  } else {
    Dims sizes(inputs[0]->sizes());
    for (const Operand input : inputs.drop_front(1)) sizes = broadcast_sizes(sizes, input->sizes());
    results[0] = placement.allocate(sizes, elementwise_strides(sizes, inputs), dtype);
  }
}

Derivative Elementwise::derivative(Operands inputs, const Tensor& result) const {
  return expression_derivative(expression_, inputs, into_first_ ? Tensor() : result);
}

Tensor evaluate(const Expression& expression, Operands inputs) {
  const Elementwise primitive(expression, false);
  if (!needs_splitting(expression, inputs)) [[likely]] {
    return dispatch(primitive, inputs);
  }
  Tensor result;
  primitive.infer(inputs, Placement::of(inputs), &result);
  evaluate_split(result, expression, inputs);
  return result;
}

void evaluate_into(const Tensor& destination, const Expression& expression, Operands inputs) {
  if (needs_splitting(expression, inputs)) [[unlikely]] {
    check_sources(destination, inputs);
    return evaluate_split(destination, expression, inputs);
  }
  SmallVector<Operand, 8> operands{destination};
  operands.append(inputs);
  dispatch(Elementwise(expression, true), operands);
}

}  // namespace rl::prims
