#include "backends/cpu/products/epilogue.h"

#include <optional>

#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

Staging term_staging(const Tensor& term, Ints strides, Region& region) {
  return term.defined() ? Staging::in(term, strides, compute_dtype(term.dtype()), region)
                        : Staging();
}

/// If the activation is min(max(x, lowest), highest) or either half, which is done in registers.
/// Rounding to a narrow type keeps the order of numbers, and so may come after it.
std::optional<Finish> as_clamp(prims::Formula activation, DType dtype) {
  using prims::ScalarOp;
  const prims::Expression::Node* node = &activation.back();
  if (node->op == ScalarOp::kConvert) node = &activation[node->operands[0]];
  Finish clamp;
  for (const auto& [op, bound] :
       {std::pair(ScalarOp::kMin, &clamp.highest), std::pair(ScalarOp::kMax, &clamp.lowest)}) {
    if (node->op != op || compute_dtype(node->dtype) != compute_dtype(dtype)) continue;
    const prims::Expression::Node& limit = activation[node->operands[1]];
    if (limit.op != ScalarOp::kConstant) continue;
    *bound = static_cast<float>(limit.value().to_double());
    if (*bound != limit.value().to_double()) return std::nullopt;
    node = &activation[node->operands[0]];
  }
  return node->op == ScalarOp::kInput && clamp.lowest <= clamp.highest ? std::optional(clamp)
                                                                       : std::nullopt;
}

}  // namespace

Epilogue::Epilogue(prims::Formula activation, Operands inputs, Ints strides, Region& region)
    : bias_(term_staging(inputs[op::kBias], {1}, region)),
      residual_(term_staging(inputs[op::kResidual], strides, region)) {
  const DType dtype = inputs[op::kWeight]->dtype();
  const DType sums = compute_dtype(dtype);
  ending_.is_double = sums == DType::kFloat64;
  if (activation.empty()) return;
  if (const std::optional<Finish> clamp = as_clamp(activation, dtype)) {
    ending_.finish = *clamp;
    return;
  }
  prims::Expression of_sums;
  if (sums != dtype) {
    of_sums.finish(of_sums.splice(activation, {of_sums.input(0, sums).to(dtype)}));
    // The result is rounded on its way out.
    const prims::Expression::Node& last = of_sums.nodes().back();
    const prims::Term result(of_sums, last.op == prims::ScalarOp::kConvert &&
                                              of_sums.nodes()[last.operands[0]].dtype == sums
                                          ? last.operands[0]
                                          : of_sums.nodes().size() - 1);
    of_sums.finish(result.to(sums));
    activation = of_sums.nodes();
  }
  const TileOperand dense{sums, TileOperand::kPacked, 0, 1};
  ending_.rest = &region.make<TileProgram>(activation, Span<TileOperand>{dense, dense},
                                           TileProgram::kTile, region);
}

Epilogue::Bound::Bound(const Epilogue& epilogue, Addresses operands)
    : bias(epilogue.bias_, operands[op::kBias]),
      residual(epilogue.residual_, operands[op::kResidual]),
      ending(epilogue.ending_) {
  ending.finish.scale = as<float>(operands[op::kScale]);
  ending.finish.bias = bias.data();
  ending.finish.residual = residual.data();
}

}  // namespace rl::cpu
