#include "backends/cpu/activations.h"

#include <array>
#include <cstring>

#include "prims/activations.h"

namespace rl::cpu {
namespace {

using Nodes = Span<prims::Expression::Node>;

/// In the order of Kernels::activations.
const std::array<prims::Expression, kActivationCount>& activation_patterns() {
  static const auto patterns = [] {
    std::array<prims::Expression, kActivationCount> built;
    prims::Expression* next = built.data();
    for (const auto formula :
         {prims::silu_of, prims::gelu_of, prims::tanh_gelu_of, prims::hardswish_of}) {
      next->finish(formula(next->input(0, DType::kFloat32)));
      ++next;
    }
    return built;
  }();
  return patterns;
}

/// Binds the pattern's input to `argument` where it first meets it.
bool matches_pattern(Nodes pattern, size_t part, Nodes nodes, uint16_t index,
                     std::optional<uint16_t>& argument) {
  const prims::Expression::Node& wanted = pattern[part];
  const prims::Expression::Node& node = nodes[index];
  if (wanted.op == prims::ScalarOp::kInput) return (argument = argument.value_or(index)) == index;
  if (node.op != wanted.op || node.dtype != wanted.dtype) return false;
  if (node.op == prims::ScalarOp::kConstant) {
    return std::memcmp(node.constant, wanted.constant, sizeof(float)) == 0;
  }
  for (int i = 0; i < operand_count(node.op); ++i) {
    if (!matches_pattern(pattern, wanted.operands[i], nodes, node.operands[i], argument))
      return false;
  }
  return true;
}

}  // namespace

std::optional<KnownActivation> find_activation(Nodes nodes, size_t root) {
  if (nodes[root].op != prims::ScalarOp::kMul) return std::nullopt;
  for (size_t i = 0; i < kActivationCount; ++i) {
    const Nodes pattern = activation_patterns()[i].nodes();
    std::optional<uint16_t> argument;
    if (matches_pattern(pattern, pattern.size() - 1, nodes, root, argument)) {
      return KnownActivation{kernels().activations[i], *argument};
    }
  }
  return std::nullopt;
}

}  // namespace rl::cpu
