#include "passes/purity.h"

#include <algorithm>

namespace rl::passes {
namespace {

bool is_object(const ir::Var* var) { return ir::is_mutable(*var->type); }

/// An unrolled loop has thousands, and each would take a register and a cache line of its own.
bool is_plain_constant(const ir::Node& node) {
  return node.is(ir::Kind::kConstant) &&
         (node.constant.is(Value::Tag::kInt) || node.constant.is(Value::Tag::kFloat) ||
          node.output()->type->equals(*int_list_type()));
}

bool observes_identity(const ir::Node& node) {
  // An unknown callee may do anything, such as change grad mode.
  if (node.is(ir::Kind::kCall) || node.is(ir::Kind::kCallMethod) || node.is(ir::Kind::kFork))
    return true;
  if (compares_identities(node)) return true;
  return node.is(ir::Kind::kOperator) &&
         (node.op->has(ops::kSideEffect) ||
          (node.op->has(ops::kReadsState) && std::ranges::any_of(node.inputs, is_object)));
}

}  // namespace

bool compares_identities(const ir::Node& node) {
  // A dict tells its keys apart.
  for (const ir::Var* output : node.outputs) {
    if (output->type->is(TypeKind::kDict) && ir::is_mutable(*output->type->parts()[0])) return true;
  }
  if (!node.is(ir::Kind::kOperator)) return false;
  if (node.calls("aten::__is__") || node.calls("aten::__isnot__")) {
    return std::ranges::all_of(node.inputs, is_object);
  }
  constexpr std::string_view kOthers[] = {"aten::is_set_to", "aten::hash", "prim::id",
                                          "aten::data_ptr"};
  return std::ranges::count(kOthers, node.op->schema.name) > 0 &&
         std::ranges::any_of(node.inputs, is_object);
}

Purity::Purity(const ir::Graph& graph) : aliases_(graph) {
  ir::for_each_node(graph.body(),
                    [&](const ir::Node& node) { tells_objects_apart_ |= observes_identity(node); });
}

bool Purity::is_repeatable(const ir::Node& node) const {
  const bool is_pure = node.is(ir::Kind::kOperator)
                           ? !node.op->has(ops::kReadsState) && !ir::has_effects(node)
                           : is_plain_constant(node) || node.is(ir::Kind::kList) ||
                                 node.is(ir::Kind::kTupleIndex) || node.is(ir::Kind::kUnpack);
  return is_pure && !node.outputs.empty() &&
         std::none_of(node.outputs.begin(), node.outputs.end(), [&](const ir::Var* output) {
           return is_object(output) &&
                  (tells_objects_apart_ || aliases_.is_written(output) || aliases_.escapes(output));
         });
}

bool Purity::reads_fixed_shapes(const ir::Node& node) const {
  return node.is(ir::Kind::kOperator) && node.op->has(ops::kReadsShapeOnly) &&
         aliases_.shapes_are_fixed() &&
         std::all_of(node.inputs.begin(), node.inputs.end(), [](const ir::Var* input) {
           return !is_object(input) || input->type->is(TypeKind::kTensor);
         });
}

bool Purity::has_steady_inputs(const ir::Node& node) const {
  return reads_fixed_shapes(node) ||
         std::none_of(node.inputs.begin(), node.inputs.end(), [&](const ir::Var* input) {
           const uint8_t kinds = ir::kinds_in(*input->type);
           // The analysis does not count the assignment of an attribute as a write.
           return (kinds & ir::kObjects) != 0 || aliases_.is_written(input) ||
                  (aliases_.is_outside(input) && (aliases_.outside_writes() & kinds) != 0);
         });
}

bool Purity::is_unaffected_by(const ir::Node& node, const ir::Node& other) const {
  return has_steady_inputs(node) ||
         std::none_of(node.inputs.begin(), node.inputs.end(), [&](const ir::Var* input) {
           return (ir::kinds_in(*input->type) & ir::kObjects) != 0 ||
                  aliases_.may_change(other, input);
         });
}

}  // namespace rl::passes
