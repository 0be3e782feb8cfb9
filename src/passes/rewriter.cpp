#include "passes/rewriter.h"

#include "values/compare.h"

namespace rl::passes {

bool Rewriter::run(Rule rule) {
  rule_ = &rule;
  rewrite(graph_.body());
  return changed_;
}

void Rewriter::rewrite(ir::Block& block) {
  const std::vector<ir::Node*> nodes = std::exchange(block.nodes, {});
  std::vector<ir::Node*>* const outer = std::exchange(output_, &block.nodes);
  for (ir::Node* node : nodes) emit(node);
  update(block.results);
  output_ = outer;
}

void Rewriter::emit(ir::Node* node) {
  update(node->inputs);
  if ((*rule_)(*node)) {
    changed_ = true;
  } else {
    keep(node);
  }
}

void Rewriter::keep(ir::Node* node) {
  for (ir::Block* block : node->blocks) rewrite(*block);
  output_->push_back(node);
}

ir::Var* Rewriter::call(std::string_view full_name, Span<ir::Var*> inputs, const ir::Node& origin) {
  const ops::Operator& op = ops::find_operator(full_name);
  ir::Node* node =
      graph_.create(ir::Kind::kOperator, inputs, {op.schema.results[0].type}, origin.location);
  node->op = &op;
  node->inlined_at = origin.inlined_at;
  emit(node);
  return resolve(node->output());
}

void Rewriter::splice(ir::Block& block, Span<ir::Var*> outputs) {
  for (ir::Node* node : block.nodes) emit(node);
  for (size_t i = 0; i < outputs.size(); ++i) replace(outputs[i], block.results[i]);
}

bool Rewriter::replace(const ir::Var* var, ir::Var* other) {
  if (replacements_.size() <= var->id) replacements_.resize(graph_.var_count());
  replacements_[var->id] = resolve(other);
  return true;
}

bool Rewriter::replace_with_constant(const ir::Var* var, Value value) {
  // The value's own type may say more than the declared one: a Tensor for an Optional[Tensor].
  const bool is_vague = var->type->is(TypeKind::kUnion) || var->type->is(TypeKind::kAny);
  TypePtr type = is_vague ? type_of(value) : var->type;
  if (!type->is_subtype_of(*var->type)) type = var->type;
  ir::Node* node = graph_.create_constant(std::move(value), std::move(type));
  keep(node);
  return replace(var, node->output());
}

ir::Var* Rewriter::resolve(ir::Var* var) const {
  const bool is_replaced = var->id < replacements_.size() && replacements_[var->id] != nullptr;
  return is_replaced ? replacements_[var->id] : var;
}

void Rewriter::update(ir::Vars& uses) {
  for (ir::Var*& use : uses) {
    ir::Var* const current = resolve(use);
    changed_ |= current != use;
    use = current;
  }
}

}  // namespace rl::passes
