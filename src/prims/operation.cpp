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

bool op::Map::may_fail() const {
  return std::any_of(formula.begin(), formula.end(), [&](const Expression::Node& node) {
    if ((node.op != ScalarOp::kDiv && node.op != ScalarOp::kRem) || !is_integer(node.dtype))
      return false;
    const Expression::Node& divisor = formula[node.operands[1]];
    return divisor.op != ScalarOp::kConstant || !divisor.value().to_bool();
  });
}

std::string_view name_of(const Operation& operation) {
  return std::visit([](const auto& each) { return each.kName; }, operation);
}

bool may_fail(const Operation& operation) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.may_fail(); }) return each.may_fail();
        return false;
      },
      operation);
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
