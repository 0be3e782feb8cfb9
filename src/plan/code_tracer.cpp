#include "plan/code_tracer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rl::plan {
namespace {

/// Of the steps between codes and their use.
constexpr int kLongestTrace = 4;

Tensor value_for_each_code(DType dtype) {
  return {Storage::on_host(256 * item_size(dtype)), dtype, {256}, {1}, 0};
}

}  // namespace

Tensor evaluate_for_each_code(const Step& step, Span<Tensor> inputs) {
  SmallVector<Operand, 4> operands;
  for (const Tensor& input : inputs) operands.push_back(input);
  Tensor result = value_for_each_code(step.result().dtype);
  step.backend->run(step.operation, operands, {&result, 1});
  return result;
}

std::optional<float> constant_beside(prims::Formula formula, const prims::Expression::Node& node,
                                     prims::ScalarOp wanted) {
  if (node.op != wanted || node.dtype != DType::kFloat32 ||
      formula[node.operands[1]].op != prims::ScalarOp::kConstant)
    return std::nullopt;
  return static_cast<float>(formula[node.operands[1]].value().to_double());
}

CodeTracer::CodeTracer(Graph& graph)
    : uses(find_uses(graph)),
      graph_(graph),
      writes_exposed_(
          std::any_of(graph.buffers.begin(), graph.buffers.end(),
                      [](const Buffer& each) { return each.is_exposed && each.is_written; })) {}

bool CodeTracer::stays(const View& view, const Step& reader) const {
  const Span<BufferUse> writes = uses[view.buffer].writes;
  return (writes.empty() || &graph_.steps[writes.back().position] < &reader) &&
         !(writes_exposed_ && graph_.buffers[view.buffer].is_exposed);
}

bool CodeTracer::is_only_write(const View& result) const {
  return graph_.buffers[result.buffer].is_own() && uses[result.buffer].writes.size() == 1;
}

Step* CodeTracer::producer_of(const View& view, const Step& reader) const {
  if (!is_only_write(view) || !stays(view, reader)) return nullptr;
  Step& producer = graph_.steps[uses[view.buffer].writes[0].position];
  const bool gives_all = producer.results().size() == 1 && !producer.may_fail &&
                         covers(producer.result(), graph_.buffers[view.buffer].bytes);
  return gives_all ? &producer : nullptr;
}

template <typename Found>
std::optional<Found> CodeTracer::as_seen_by(const View& input, const Step& producer,
                                            std::optional<Found> found) const {
  if (!found) return std::nullopt;
  const std::optional<View> codes = translate(input, producer.result(), found->codes, graph_.notes);
  if (!codes) return std::nullopt;
  found->codes = *codes;
  return found;
}

std::optional<Tabulated> CodeTracer::tabulate_input(const View& input, const Step& reader,
                                                    int depth) const {
  if (input.dtype != DType::kUInt8) {
    const Step* const producer = producer_of(input, reader);
    if (producer == nullptr) return std::nullopt;
    return as_seen_by(input, *producer, tabulate_result(*producer, depth + 1));
  }
  if (!stays(input, reader)) return std::nullopt;
  Tensor codes = value_for_each_code(DType::kUInt8);
  std::iota(codes.data<uint8_t>(), codes.data<uint8_t>() + 256, 0);
  return Tabulated{input, std::move(codes)};
}

std::optional<Tabulated> CodeTracer::tabulate_result(const Step& step, int depth) const {
  if ((step.as<op::Map>() == nullptr && step.as<op::Dequantize>() == nullptr) || step.may_fail ||
      step.input_count == 0 || step.input_count > 2 || depth > kLongestTrace ||
      !graph_.buffers[step.result().buffer].device.is_cpu())
    return std::nullopt;
  SmallVector<Tensor, 2> inputs;
  View codes;
  for (const View& input : step.inputs()) {
    const std::optional<Tabulated> found = tabulate_input(input, step, depth);
    if (!found || (codes.defined() && !is_same(codes, found->codes))) return std::nullopt;
    codes = found->codes;
    inputs.push_back(found->values);
  }
  return Tabulated{codes, evaluate_for_each_code(step, inputs)};
}

std::optional<Decoded> CodeTracer::decode_input(const View& input, const Step& reader,
                                                int depth) const {
  const Step* const producer = producer_of(input, reader);
  if (producer == nullptr || depth > kLongestTrace) return std::nullopt;
  return as_seen_by(input, *producer, decode_result(*producer, depth + 1));
}

std::optional<Decoded> CodeTracer::decode_result(const Step& step, int depth) const {
  if (const auto* map = step.as<op::Map>()) return decode_node(step, map->formula.back(), depth);
  const auto* dequantize = step.as<op::Dequantize>();
  if (dequantize == nullptr || !stays(step.views[0], step) ||
      !is_moderate(dequantize->affine.scale))
    return std::nullopt;
  return Decoded{step.views[0], dequantize->affine};
}

std::optional<Decoded> CodeTracer::decode_node(const Step& loop,
                                               const prims::Expression::Node& node,
                                               int depth) const {
  using prims::ScalarOp;
  if (node.dtype != DType::kFloat32) return std::nullopt;
  if (node.op == ScalarOp::kInput) return decode_input(loop.views[node.operands[0]], loop, depth);
  const prims::Formula formula = loop.as<op::Map>()->formula;
  if (node.op == ScalarOp::kConvert) {
    const prims::Expression::Node& code = formula[node.operands[0]];
    if (code.op != ScalarOp::kInput || code.dtype != DType::kUInt8 ||
        !stays(loop.views[code.operands[0]], loop))
      return std::nullopt;
    return Decoded{loop.views[code.operands[0]], {1, 0}};
  }
  const float zero_point = constant_beside(formula, node, ScalarOp::kSub).value_or(-1);
  if (zero_point < 0 || zero_point > UINT8_MAX || zero_point != std::floor(zero_point) ||
      depth > kLongestTrace)
    return std::nullopt;
  const std::optional<Decoded> codes = decode_node(loop, formula[node.operands[0]], depth + 1);
  if (!codes || codes->affine.scale != 1 || codes->affine.zero_point != 0) return std::nullopt;
  return Decoded{codes->codes, {1, static_cast<int32_t>(zero_point)}};
}

}  // namespace rl::plan
