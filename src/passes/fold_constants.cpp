#include <algorithm>

#include "passes/passes.h"
#include "prims/pending_work.h"
#include "values/compare.h"
#include "values/containers.h"

namespace rl::passes {
namespace {

/// A larger result is computed when it is needed, and perhaps never.
constexpr size_t kLargestFold = size_t{16} << 20;
/// Results add up until the optimizer is done. Past this total, only small ones are folded.
constexpr size_t kFoldBudget = size_t{256} << 20;
constexpr size_t kSmallFold = size_t{4} << 10;

size_t largest_fold_after(size_t folded_bytes) {
  if (folded_bytes >= kFoldBudget) return kSmallFold;
  try {
    // Most of a memory limit is left to the run.
    check_memory(3 * folded_bytes);
    return kLargestFold;
  } catch (const LimitError&) {
    return kSmallFold;
  }
}

std::optional<Values> call_operator(const ir::Node& node, Span<Value> inputs, size_t most_bytes) {
  if (node.op->has(ops::kReadsState) || ir::has_effects(node) || node.outputs.empty())
    return std::nullopt;
  // An error of earlier work must not be taken for this operator's.
  prims::finish_pending_work();
  try {
    const BlockLimit budget(most_bytes);
    return prims::finished([&] { return node.op->call(inputs, node.output()->type.get()); });
  } catch (const std::exception&) {
    // The failure belongs to the run that reaches this node, if one does.
    return std::nullopt;
  }
}

std::optional<Values> evaluate(const ir::Node& node, Values inputs, size_t most_bytes) {
  switch (node.kind) {
    case ir::Kind::kOperator: return call_operator(node, inputs, most_bytes);
    case ir::Kind::kList: return Values{make_ref<List>(node.output()->type, std::move(inputs))};
    case ir::Kind::kTuple: {
      const TypePtr& type = node.output()->type;
      return Values{make_ref<Tuple>(std::move(inputs), type->name().empty() ? nullptr : type)};
    }
    case ir::Kind::kIsInstance: return Values{is_instance(inputs[0], *node.tested_type)};
    case ir::Kind::kCast: return inputs;
    case ir::Kind::kUnpack:
      if (inputs[0].is(Value::Tag::kList)) return inputs[0].as<List>().items;
      return inputs[0].is(Value::Tag::kTuple) ? std::optional(inputs[0].as<Tuple>().items)
                                              : std::nullopt;
    case ir::Kind::kTupleIndex: {
      if (!inputs[0].is(Value::Tag::kTuple)) return std::nullopt;
      const Values& items = inputs[0].as<Tuple>().items;
      const auto index = static_cast<uint64_t>(inputs[1].as_int());
      const uint64_t position = index < items.size() ? index : index + items.size();
      return position < items.size() ? std::optional(Values{items[position]}) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

bool fold_branch(Rewriter& rewriter, ir::Node& node) {
  const Value* condition = ir::constant_of(node.inputs[0]);
  if (condition == nullptr) return false;
  rewriter.splice(*node.blocks[condition->as_bool() ? 0 : 1], node.outputs);
  return true;
}

bool fold_loop(Rewriter& rewriter, ir::Node& node) {
  const Value* trips = ir::constant_of(node.inputs[0]);
  const Value* starts = ir::constant_of(node.inputs[1]);
  if ((trips == nullptr || trips->as_int() > 0) && (starts == nullptr || starts->as_bool()))
    return false;
  for (size_t i = 0; i < node.outputs.size(); ++i)
    rewriter.replace(node.outputs[i], node.inputs[i + 2]);
  return true;
}

}  // namespace

bool fold_constants(Rewriter& rewriter, ir::Node& node, const ir::AliasAnalysis& aliases,
                    Assumptions& assumptions) {
  if (node.is(ir::Kind::kIf)) return fold_branch(rewriter, node);
  if (node.is(ir::Kind::kLoop)) return fold_loop(rewriter, node);
  if (node.is(ir::Kind::kConstant)) return false;

  const auto is_constant = [](const ir::Var* input) { return ir::constant_of(input) != nullptr; };
  // One constant serves every run, so it must not be written, nor be handed to someone who could.
  const auto must_be_fresh = [&](const ir::Var* output) {
    return aliases.is_written(output) || aliases.escapes(output);
  };
  if (!std::all_of(node.inputs.begin(), node.inputs.end(), is_constant) ||
      std::any_of(node.outputs.begin(), node.outputs.end(), must_be_fresh)) {
    return false;
  }
  Values inputs;
  for (const ir::Var* input : node.inputs) {
    inputs.push_back(*ir::constant_of(input));
    if (!assumptions.is_frozen(inputs.back())) return false;
  }
  const size_t most_bytes = largest_fold_after(assumptions.adopted_bytes());
  const std::optional<Values> results = evaluate(node, std::move(inputs), most_bytes);
  if (!results || results->size() != node.outputs.size()) return false;
  for (size_t i = 0; i < results->size(); ++i) {
    const Value& result = (*results)[i];
    if (!is_instance(result, *node.outputs[i]->type)) return false;
    if (result.is_tensor() && result.as_tensor().requires_grad()) return false;
  }
  for (size_t i = 0; i < results->size(); ++i) {
    assumptions.adopt((*results)[i]);
    rewriter.replace_with_constant(node.outputs[i], (*results)[i]);
  }
  return true;
}

}  // namespace rl::passes
