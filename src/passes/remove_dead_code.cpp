#include <algorithm>

#include "passes/passes.h"

namespace rl::passes {
namespace {

class Sweeper {
 public:
  explicit Sweeper(const ir::Graph& graph) : is_used_(graph.var_count()) {}

  /// Backwards, so that every use of a value is seen before its definition.
  void sweep(ir::Block& block) {
    use(block.results);
    for (size_t i = block.nodes.size(); i-- > 0;) {
      if (is_needed(*block.nodes[i])) {
        use(block.nodes[i]->inputs);
      } else {
        // The graph keeps its nodes, but need not keep a large tensor for one.
        block.nodes[i]->constant = Value();
        block.nodes[i] = nullptr;
      }
    }
    std::erase(block.nodes, nullptr);
  }

 private:
  void use(Span<ir::Var*> vars) {
    for (const ir::Var* var : vars) is_used_[var->id] = true;
  }

  void drop_unused_outputs(ir::Node& branch) const {
    size_t kept = 0;
    for (size_t i = 0; i < branch.outputs.size(); ++i) {
      if (!is_used_[branch.outputs[i]->id]) continue;
      for (ir::Block* block : branch.blocks) block->results[kept] = block->results[i];
      branch.outputs[kept++] = branch.outputs[i];
    }
    for (ir::Block* block : branch.blocks) block->results.resize(kept);
    branch.outputs.resize(kept);
  }

  bool is_needed(ir::Node& node) {
    if (node.is(ir::Kind::kIf)) drop_unused_outputs(node);
    bool holds_nodes = false;
    for (ir::Block* block : node.blocks) {
      sweep(*block);
      holds_nodes |= !block->nodes.empty();
    }
    return holds_nodes || ir::has_effects(node) ||
           std::any_of(node.outputs.begin(), node.outputs.end(),
                       [&](const ir::Var* output) { return is_used_[output->id]; });
  }

  std::vector<bool> is_used_;
};

}  // namespace

void remove_dead_code(ir::Graph& graph) { Sweeper(graph).sweep(graph.body()); }

}  // namespace rl::passes
