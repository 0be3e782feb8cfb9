#include "ops/native_classes.h"
#include "passes/passes.h"
#include "passes/purity.h"

namespace rl::passes {

Freezer::Freezer(const ir::Graph& graph, const Value& self, Assumptions& assumptions)
    : assumptions_(assumptions) {
  if (self.is(Value::Tag::kObject)) objects_.emplace(graph.body().parameters[0], 0);
}

std::optional<Assumptions::Owner> Freezer::owner_of(const ir::Var* var) const {
  const auto found = objects_.find(var);
  return found == objects_.end() ? std::nullopt : std::optional(found->second);
}

const Type* Freezer::class_of(const ir::Var* var) const {
  if (var->type->is(TypeKind::kClass)) return var->type.get();
  const std::optional<Assumptions::Owner> owner = owner_of(var);
  return owner ? &assumptions_.class_of(*owner) : nullptr;
}

void Freezer::prepare(const ir::Graph& graph, const ir::AliasAnalysis& aliases) {
  // Everything that is written must be known before anything is frozen, as the two may be one.
  assumptions_.begin_watching(aliases.outside_writes());
  freezes_mutable_values_ = true;
  compares_identities_ = false;
  ir::for_each_node(graph.body(), [&](const ir::Node& node) {
    compares_identities_ |= compares_identities(node);
    if (node.is(ir::Kind::kCall) || node.is(ir::Kind::kFork) || node.is(ir::Kind::kCallMethod)) {
      freezes_mutable_values_ = false;
    } else if (node.is(ir::Kind::kConstant)) {
      const bool is_loose =
          aliases.is_written(node.output()) && !assumptions_.is_frozen(node.constant);
      if (is_loose) assumptions_.watch_constant(node.constant);
    } else if (node.is(ir::Kind::kCast)) {
      if (const auto owner = owner_of(node.inputs[0])) objects_.emplace(node.output(), *owner);
    } else if (node.is(ir::Kind::kGetAttr)) {
      const std::optional<Assumptions::Owner> owner = owner_of(node.inputs[0]);
      const Type& type = *node.output()->type;
      if (owner && assumptions_.attribute(*owner, node.index).is(Value::Tag::kObject)) {
        if (aliases.is_assigned(*node.inputs[0]->type, node.index)) return;
        if (const auto object = assumptions_.follow(*owner, node.index))
          objects_.emplace(node.output(), *object);
      } else if (!type.is(TypeKind::kClass) && aliases.is_written(node.output())) {
        if (owner) assumptions_.watch(*owner, node.index);
        // An object from elsewhere could hold a weight. One made here holds what the graph shows.
        if (!owner && aliases.is_outside(node.inputs[0])) freezes_mutable_values_ = false;
      }
    }
  });
}

bool Freezer::is_knob(const ir::Node& read) const {
  const std::optional<Assumptions::Owner> owner =
      read.is(ir::Kind::kGetAttr) ? owner_of(read.inputs[0]) : std::nullopt;
  if (!owner || frozen_knobs_.contains({*owner, read.index})) return false;
  const Type& holder = assumptions_.class_of(*owner);
  if (holder.name().starts_with("__torch__.torch.")) return false;
  const Type& type = *read.output()->type;
  // Below the top, a flag says what a layer is made of.
  return type.is(TypeKind::kFloat) || type.is(TypeKind::kInt) ||
         (type.is(TypeKind::kBool) && *owner == 0 && holder.fields()[read.index] != "training");
}

bool Freezer::choose_knobs_to_freeze(const ir::Graph& graph) {
  std::vector<const ir::Node*> knobs;
  ir::for_each_node(graph.body(), [&](const ir::Node& node) {
    if (is_knob(node)) knobs.push_back(&node);
  });
  if (knobs.empty()) return false;
  const std::vector<const ir::Node*> chosen = knobs_worth_freezing(graph, knobs);
  for (const ir::Node* read : chosen)
    frozen_knobs_.emplace(objects_.at(read->inputs[0]), read->index);
  return !chosen.empty();
}

bool Freezer::freeze(Rewriter& rewriter, ir::Node& node, const ir::AliasAnalysis& aliases) {
  if (!node.is(ir::Kind::kConstant) && !node.is(ir::Kind::kGetAttr)) return false;
  const ir::Var* result = node.output();
  if (ir::is_mutable(*result->type) && (!freezes_mutable_values_ || aliases.is_written(result))) {
    return false;
  }
  if (node.is(ir::Kind::kConstant)) {
    if (!assumptions_.is_frozen(node.constant)) assumptions_.freeze_constant(node.constant);
    return false;
  }
  if (const Value* holder = ir::constant_of(node.inputs[0]);
      holder != nullptr && holder->is(Value::Tag::kObject) &&
      holder->as<Object>().type.get() == node.inputs[0]->type.get() &&
      ops::is_native(*node.inputs[0]->type)) {
    const Value& field = holder->as<Object>().slots[node.index];
    return assumptions_.freeze_constant(field) && rewriter.replace_with_constant(result, field);
  }
  const std::optional<Assumptions::Owner> owner = owner_of(node.inputs[0]);
  if (!owner || aliases.is_assigned(*node.inputs[0]->type, node.index)) return false;
  if (is_knob(node)) return false;
  const std::optional<Value> constant =
      assumptions_.freeze(*owner, node.index, !compares_identities_ && !aliases.escapes(result));
  return constant && rewriter.replace_with_constant(result, *constant);
}

}  // namespace rl::passes
