#include "backends/cpu/elementwise/activations.h"

#include <array>
#include <cstring>

#include "backends/cpu/elementwise/map_loops.h"
#include "prims/autograd/partials.h"
#include "prims/expression/activations.h"
#include "prims/expression/complex_terms.h"

namespace rl::cpu {
namespace {

using Nodes = Span<prims::Expression::Node>;

struct ActivationPattern {
  prims::Expression expression;
  MapKernel ActivationKernels::*kernel;
};

template <typename Formula>
prims::Expression expression_of(const Formula& formula, DType dtype) {
  prims::Expression expression;
  const prims::Term x = expression.input(0, dtype);
  if constexpr (std::is_invocable_v<Formula, prims::Term>) {
    expression.finish(formula(x));
  } else {
    expression.finish(formula(x, expression.input(1, dtype)));
  }
  return expression;
}

auto patterns_for(DType dtype) {
  using Own = ActivationKernels;
  const auto of = [dtype](const auto& formula) { return expression_of(formula, dtype); };
  const auto gradient_of = [&](const auto& formula) {
    return *prims::partial_of(of(formula), 0, 1);
  };
  const auto softplus = [](prims::Term x) { return prims::softplus_of(x); };
  const auto elu = [](prims::Term x) { return prims::elu_of(x); };
  const auto leak = [](prims::Term x, prims::Term slope) { return select(x > 0, x, x * slope); };
  return std::to_array<ActivationPattern>(
      {{of(prims::silu_of), &Own::silu},
       {gradient_of(prims::silu_of), &Own::silu_gradient},
       {of(softplus), &Own::softplus},
       {gradient_of(softplus), &Own::softplus_gradient},
       {of(prims::gelu_of), &Own::gelu},
       {of(prims::tanh_gelu_of), &Own::tanh_gelu},
       {of(prims::hardsigmoid_of), &Own::hardsigmoid},
       {of(prims::hardswish_of), &Own::hardswish},
       {of(elu), &Own::elu},
       {of(leak), &Own::leaky_relu},
       {of(prims::log_sigmoid_of), &Own::log_sigmoid},
       {of(prims::mish_of), &Own::mish},
       {of(prims::hypotenuse), &Own::hypotenuse},
       {of([](prims::Term x) { return apply(prims::ScalarOp::kPow, 2, x); }), &Own::power_of_two}});
}

template <DType kType>
Span<ActivationPattern> activation_patterns() {
  static const auto patterns = patterns_for(kType);
  return {patterns.data(), patterns.size()};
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
  const bool is_double = nodes[root].dtype == DType::kFloat64;
  if (!is_double && nodes[root].dtype != DType::kFloat32) return std::nullopt;
  const MapLoops& loops = *kernels().maps;
  for (const auto& [expression, kernel] : is_double ? activation_patterns<DType::kFloat64>()
                                                    : activation_patterns<DType::kFloat32>()) {
    const Nodes pattern = expression.nodes();
    Bound bound;
    if (pattern.back().op == nodes[root].op &&
        matches_pattern(pattern, pattern.size() - 1, nodes, root, bound)) {
      return KnownActivation{(is_double ? loops.double_activations : loops.activations).*kernel,
                             {*bound[0], bound[1].value_or(*bound[0])}};
    }
  }
  return std::nullopt;
}

}  // namespace rl::cpu
