#include <set>

#include "passes/passes.h"

namespace rl::passes {
namespace {

using ir::Kind;
using ir::Node;
using ir::Var;

bool keeps_rank(const Node& node) {
  return node.is(Kind::kOperator) && node.op->has(ops::kKeepsRank) &&
         node.inputs[0]->type->is(TypeKind::kTensor);
}

class RankSharer {
 public:
  explicit RankSharer(const ir::Graph& graph)
      : sources_(graph.var_count()), ranks_(graph.var_count()) {}

  void visit(ir::Block& block) {
    // What is learnt in a block holds only to its end.
    std::vector<const Var*> measured_here;
    std::vector<Test> passed_here;
    for (Node* node : block.nodes) {
      for (Var*& input : node->inputs) input = rank_or_itself(input);
      for (ir::Block* inner : node->blocks) visit(*inner);
      if (node->calls("aten::dim")) {
        Var* tensor = node->inputs[0] = source_of(node->inputs[0]);
        if (ranks_[tensor->id] != nullptr) {
          sources_[node->output()->id] = ranks_[tensor->id];
        } else {
          ranks_[tensor->id] = node->output();
          measured_here.push_back(tensor);
        }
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
    for (Var*& result : block.results) result = rank_or_itself(result);
    for (const Var* tensor : measured_here) ranks_[tensor->id] = nullptr;
    for (const Test& test : passed_here) passed_.erase(test);
  }

 private:
  /// An int, and the value that it must have.
  using Test = std::pair<const Var*, int64_t>;

  /// Matches `if rank != n: raise`.
  static std::optional<Test> checked_by(const Node& node) {
    if (!node.is(Kind::kIf) || !node.outputs.empty() || node.blocks[0]->nodes.empty() ||
        !node.blocks[0]->nodes.back()->is(Kind::kRaise)) {
      return std::nullopt;
    }
    const Node* differs = node.inputs[0]->producer;
    if (differs == nullptr || !differs->calls("aten::ne") ||
        !differs->inputs[0]->type->is(TypeKind::kInt)) {
      return std::nullopt;
    }
    const Value* wanted = ir::constant_of(differs->inputs[1]);
    if (wanted == nullptr || !wanted->is(Value::Tag::kInt)) return std::nullopt;
    return Test{differs->inputs[0], wanted->as_int()};
  }

  Var* source_of(Var* var) const { return sources_[var->id] != nullptr ? sources_[var->id] : var; }
  Var* rank_or_itself(Var* var) const {
    return var->type->is(TypeKind::kInt) ? source_of(var) : var;
  }

  /// For a tensor, the earliest one with its rank. For a rank, the earliest equal one.
  std::vector<Var*> sources_;
  std::vector<Var*> ranks_;
  std::set<Test> passed_;
};

}  // namespace

void share_rank_checks(ir::Graph& graph) { RankSharer(graph).visit(graph.body()); }

}  // namespace rl::passes
