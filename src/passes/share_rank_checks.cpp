#include <set>

#include "passes/passes.h"

namespace rl::passes {
namespace {

using ir::Kind;
using ir::Node;
using ir::Var;

class RankSharer {
 public:
  explicit RankSharer(ir::Graph& graph) : sources_(graph.var_count()) {}

  void visit(ir::Block& block) {
    std::vector<Test> passed_here;
    for (Node* node : block.nodes) {
      for (ir::Block* inner : node->blocks) visit(*inner);
      if (node->calls("aten::dim")) {
        node->inputs[0] = source_of(node->inputs[0]);
      } else if (keeps_rank(*node)) {
        sources_[node->output()->id] = source_of(node->inputs[0]);
      } else if (const std::optional<Test> test = checked_by(*node)) {
        if (passed_.insert(*test).second) {
          passed_here.push_back(*test);
        } else {
          node->blocks[0]->nodes.clear();
        }
      }
    }
    for (const Test& test : passed_here) passed_.erase(test);
  }

 private:
  /// A tensor, and the rank that it must have.
  using Test = std::pair<const Var*, int64_t>;

  static bool keeps_rank(const Node& node) {
    return node.is(Kind::kOperator) && node.op->has(ops::kKeepsRank) &&
           node.inputs[0]->type->is(TypeKind::kTensor);
  }

  /// Matches `if x.dim() != n: raise`.
  static std::optional<Test> checked_by(const Node& node) {
    if (!node.is(Kind::kIf) || !node.outputs.empty() || node.blocks[0]->nodes.empty() ||
        !node.blocks[0]->nodes.back()->is(Kind::kRaise)) {
      return std::nullopt;
    }
    const Node* differs = node.inputs[0]->producer;
    if (differs == nullptr || !differs->calls("aten::ne")) return std::nullopt;
    const Node* rank = differs->inputs[0]->producer;
    const Value* wanted = ir::constant_of(differs->inputs[1]);
    if (rank == nullptr || !rank->calls("aten::dim") || wanted == nullptr ||
        !wanted->is(Value::Tag::kInt)) {
      return std::nullopt;
    }
    return Test{rank->inputs[0], wanted->as_int()};
  }

  Var* source_of(Var* var) const { return sources_[var->id] != nullptr ? sources_[var->id] : var; }

  std::vector<Var*> sources_;
  std::set<Test> passed_;
};

}  // namespace

void share_rank_checks(ir::Graph& graph) { RankSharer(graph).visit(graph.body()); }

}  // namespace rl::passes
