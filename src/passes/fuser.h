#pragma once

#include <unordered_map>

#include "base/function_ref.h"
#include "ir/alias_analysis.h"
#include "ir/fusion.h"

namespace rl::passes {

/// What the fusion passes share: who uses each value, which nodes may move, and the surgery that
/// turns some nodes of a block into one kFused node at the place of the last.
class Fuser {
 public:
  explicit Fuser(ir::Graph& graph);

  const ir::AliasAnalysis& aliases() const { return aliases_; }

  /// Offers each operator call that is not yet fused, in order.
  void for_each_call(FunctionRef<void(ir::Node&)> visit);

  /// With null for each use as the result of a block. Uses inside a kFused node count as its own.
  Span<ir::Node*> users(const ir::Var* var) const { return users_[var->id]; }
  /// Whether `node` is an operator call in the same block as `other`, and not yet fused.
  bool is_available(const ir::Node* node, const ir::Node& other) const;
  size_t position(const ir::Node& node) const { return places_.at(&node).index; }
  /// Whether two nodes are in one block, with no barrier between them.
  bool in_one_stage(const ir::Node& a, const ir::Node& b) const;
  /// Whether `user` alone sees the tensor, which was made for it.
  bool is_new_tensor(const ir::Var* var, const ir::Node& user) const;
  /// Whether a call is elementwise and gives a new tensor. Writing in place to a new tensor that
  /// nothing else uses comes to the same.
  bool is_pure_pointwise(const ir::Node& node) const;
  /// Whether `member` can run just before `last` instead, past the nodes that are not `members`.
  bool can_sink(const ir::Node& member, const ir::Node& last, Span<ir::Node*> members) const;

  /// `members` are in order, and only the last one's result is used by other nodes.
  void fuse(Span<ir::Node*> members, Span<ir::Var*> inputs, ir::Fusion fusion);

 private:
  struct Place {
    ir::Block* block;
    size_t index;
    /// How many barriers come before it in the block.
    size_t stage;
    bool is_fused = false;
  };

  /// Returns whether the block holds a barrier.
  bool index(ir::Block& block);

  ir::Graph& graph_;
  ir::AliasAnalysis aliases_;
  std::vector<SmallVector<ir::Node*, 2>> users_;
  std::unordered_map<const ir::Node*, Place> places_;
  std::vector<ir::Block*> blocks_;
};

/// "conv2d, batch_norm"
std::string operator_list(Span<ir::Node*> calls);

}  // namespace rl::passes
