#pragma once

#include "base/function_ref.h"
#include "ir/graph.h"

namespace rl::passes {

/// Walks a graph in order and offers each node to a rule, with its inputs already replaced. The
/// rule may emit nodes, which go before it and are offered in their turn.
class Rewriter {
 public:
  /// Returns true to drop the node, whose outputs it must have replaced.
  using Rule = FunctionRef<bool(ir::Node&)>;

  explicit Rewriter(ir::Graph& graph) : graph_(graph) {}

  /// Whether anything changed.
  bool run(Rule rule);

  ir::Graph& graph() const { return graph_; }
  void emit(ir::Node* node);
  /// Puts a node in place without offering it, for a rule that needs to emit after it.
  void keep(ir::Node* node);
  /// Emits a call of an operator with one result, in the place of `origin` in the source.
  ir::Var* call(std::string_view full_name, Span<ir::Var*> inputs, const ir::Node& origin);
  /// Emits the nodes of a block, and replaces `outputs` by its results.
  void splice(ir::Block& block, Span<ir::Var*> outputs);
  /// Later uses of `var` get the other value. Both return true, for rules to return.
  bool replace(const ir::Var* var, ir::Var* other);
  bool replace_with_constant(const ir::Var* var, Value value);

  /// What stands for `var` now.
  ir::Var* resolve(ir::Var* var) const;

 private:
  void rewrite(ir::Block& block);
  void update(ir::Vars& uses);

  ir::Graph& graph_;
  const Rule* rule_ = nullptr;
  std::vector<ir::Node*>* output_ = nullptr;
  std::vector<ir::Var*> replacements_;
  bool changed_ = false;
};

}  // namespace rl::passes
