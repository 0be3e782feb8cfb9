#include "prims/operation.h"

#include <algorithm>

namespace rl::prims {

op::Addressing::Addressing(Span<Selector> selectors, NegativeIndices negatives)
    : rank(static_cast<uint8_t>(selectors.size())), negatives(negatives), axes() {
  for (size_t dim = 0; dim < selectors.size(); ++dim) {
    const Selector& selector = selectors[dim];
    axes[dim] = selector.index.defined() ? kByIndex : static_cast<int8_t>(selector.axis);
  }
}

SmallVector<Selector, 6> op::Addressing::selectors(Operands inputs) const {
  SmallVector<Selector, 6> all;
  for (size_t dim = 0, next = 1; dim < rank; ++dim) {
    all.push_back(axes[dim] == kByIndex ? Selector::by(inputs[next++])
                                        : Selector::along(axes[dim]));
  }
  return all;
}

std::string_view name_of(const Operation& operation) {
  static constexpr std::string_view kNames[] = {
      "view",       "loop",       "iota",   "concatenate", "device_put", "random_bits",
      "reduce",     "arg_reduce", "scan",   "argsort",     "gather",     "scatter",
      "nonzero",    "matmul",     "linear", "convolution", "pool",       "softmax",
      "layer_norm", "attention",  "lstm",   "quantize",    "dequantize", "int8 layer"};
  static_assert(std::size(kNames) == std::variant_size_v<Operation>);
  return kNames[operation.index()];
}

bool may_fail(const Operation& operation) {
  const auto* map = std::get_if<op::Map>(&operation);
  if (map == nullptr) {
    return std::holds_alternative<op::Gather>(operation) ||
           std::holds_alternative<op::Scatter>(operation);
  }
  return std::any_of(map->formula.begin(), map->formula.end(), [&](const Expression::Node& node) {
    if ((node.op != ScalarOp::kDiv && node.op != ScalarOp::kRem) || !is_integer(node.dtype))
      return false;
    const Expression::Node& divisor = map->formula[node.operands[1]];
    return divisor.op != ScalarOp::kConstant || !divisor.value().to_bool();
  });
}

void move_arrays(Operation& operation, Region& region) {
  std::visit(
      Visitor{[&](op::Map& map) { map.formula = region.copy(map.formula); },
              [&](op::Linear& layer) { layer.activation = region.copy(layer.activation); },
              [&](op::Convolution& layer) { layer.activation = region.copy(layer.activation); },
              [&](op::Lstm& lstm) { lstm.batch_sizes = region.copy(lstm.batch_sizes); },
              [](auto&) {}},
      operation);
}

}  // namespace rl::prims
