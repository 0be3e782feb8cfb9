#include "backends/cpu/activations.h"

#include <array>
#include <cstring>

#include "backends/cpu/map_loops.h"
#include "prims/autograd/partials.h"
#include "prims/expression/activations.h"

namespace rl::cpu {
namespace {

using Nodes = Span<prims::Expression::Node>;

struct ActivationPattern {
  prims::Expression expression;
  MapKernel ActivationKernels::*kernel;
};

prims::Expression expression_of(prims::Term (*formula)(prims::Term),
                                DType dtype = DType::kFloat32) {
  prims::Expression expression;
  expression.finish(formula(expression.input(0, dtype)));
  return expression;
}

const auto& activation_patterns() {
  const auto gradient_of = [](auto formula, DType dtype = DType::kFloat32) {
    return *prims::partial_of(expression_of(formula, dtype), 0, 1);
  };
  const auto softplus = [](prims::Term x) { return prims::softplus_of(x); };
  const auto elu = [](prims::Term x) { return prims::elu_of(x); };
  static const ActivationPattern patterns[] = {
      {expression_of(prims::silu_of), &ActivationKernels::silu},
      {gradient_of(prims::silu_of), &ActivationKernels::silu_gradient},
      {expression_of(softplus), &ActivationKernels::softplus},
      {gradient_of(softplus), &ActivationKernels::softplus_gradient},
      {expression_of(softplus, DType::kFloat64), &ActivationKernels::double_softplus},
      {gradient_of(softplus, DType::kFloat64), &ActivationKernels::double_softplus_gradient},
      {expression_of(prims::gelu_of), &ActivationKernels::gelu},
      {expression_of(prims::tanh_gelu_of), &ActivationKernels::tanh_gelu},
      {expression_of(prims::hardswish_of), &ActivationKernels::hardswish},
      {expression_of(elu), &ActivationKernels::elu}};
  return patterns;
}

using Bound = std::array<std::optional<uint16_t>, 2>;

/// Binds each input of the pattern where it first meets it.
bool matches_pattern(Nodes pattern, size_t part, Nodes nodes, uint16_t index, Bound& bound) {
  const prims::Expression::Node& wanted = pattern[part];
  const prims::Expression::Node& node = nodes[index];
  if (wanted.op == prims::ScalarOp::kInput) {
    std::optional<uint16_t>& argument = bound[wanted.operands[0] == 0 ? 0 : 1];
    return (argument = argument.value_or(index)) == index;
  }
  if (node.op != wanted.op || node.dtype != wanted.dtype) return false;
  if (node.op == prims::ScalarOp::kConstant) {
    return std::memcmp(node.constant, wanted.constant, item_size(node.dtype)) == 0;
  }
  for (int i = 0; i < operand_count(node.op); ++i) {
    if (!matches_pattern(pattern, wanted.operands[i], nodes, node.operands[i], bound)) return false;
  }
  return true;
}

}  // namespace

std::optional<KnownActivation> find_activation(Nodes nodes, size_t root) {
  for (const auto& [expression, kernel] : activation_patterns()) {
    const Nodes pattern = expression.nodes();
    Bound bound;
    if (pattern.back().op == nodes[root].op &&
        matches_pattern(pattern, pattern.size() - 1, nodes, root, bound)) {
      return KnownActivation{kernels().maps->activations.*kernel,
                             {*bound[0], bound[1].value_or(*bound[0])}};
    }
  }
  return std::nullopt;
}

}  // namespace rl::cpu
