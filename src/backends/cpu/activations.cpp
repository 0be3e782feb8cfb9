#include "backends/cpu/activations.h"

#include <array>
#include <cstring>

#include "prims/activations.h"
#include "prims/derivatives/partials.h"

namespace rl::cpu {
namespace {

using Nodes = Span<prims::Expression::Node>;

/// In the order of Kernels::activations.
const std::array<prims::Expression, kActivationCount>& activation_patterns() {
  static const auto patterns = [] {
    std::array<prims::Expression, kActivationCount> built;
    prims::Expression* next = built.data();
    for (const auto formula : {prims::silu_of, prims::softplus_of, prims::gelu_of,
                               prims::tanh_gelu_of, prims::hardswish_of, prims::elu_of}) {
      next->finish(formula(next->input(0, DType::kFloat32)));
      ++next;
    }
    for (size_t i = 0; next != built.end(); ++i) *next++ = *prims::partial_of(built[i], 0, 1);
    return built;
  }();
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
    return std::memcmp(node.constant, wanted.constant, sizeof(float)) == 0;
  }
  for (int i = 0; i < operand_count(node.op); ++i) {
    if (!matches_pattern(pattern, wanted.operands[i], nodes, node.operands[i], bound)) return false;
  }
  return true;
}

}  // namespace

std::optional<KnownActivation> find_activation(Nodes nodes, size_t root) {
  const auto& patterns = activation_patterns();
  for (size_t i = 0; i < kActivationCount; ++i) {
    const Nodes pattern = patterns[i].nodes();
    Bound bound;
    if (pattern.back().op == nodes[root].op &&
        matches_pattern(pattern, pattern.size() - 1, nodes, root, bound)) {
      return KnownActivation{kernels().activations[i], {*bound[0], bound[1].value_or(*bound[0])}};
    }
  }
  return std::nullopt;
}

}  // namespace rl::cpu
