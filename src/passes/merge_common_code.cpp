#include <algorithm>
#include <unordered_set>

#include "passes/passes.h"
#include "passes/purity.h"
#include "values/compare.h"

namespace rl::passes {
namespace {

bool is_same_constant(const Value& a, const Value& b) {
  if (a.tag() != b.tag()) return false;
  if (a.is(Value::Tag::kFloat))
    return std::bit_cast<uint64_t>(a.as_float()) == std::bit_cast<uint64_t>(b.as_float());
  if (a.is(Value::Tag::kString)) return a.as_string() == b.as_string();
  if (!a.is(Value::Tag::kList)) return a.is_identical(b);
  // Only as an argument is a list of numbers as good as its equal.
  const Values& first = a.as<List>().items;
  const Values& second = b.as<List>().items;
  return std::equal(
      first.begin(), first.end(), second.begin(), second.end(),
      [](const Value& x, const Value& y) { return x.is(Value::Tag::kInt) && x.is_identical(y); });
}

size_t hash_of_constant(const Value& constant) {
  if (constant.is_tensor()) return std::hash<const void*>()(&constant.as_tensor().state());
  if (constant.is(Value::Tag::kList)) {
    size_t hash = 0;
    for (const Value& item : constant.as<List>().items) {
      if (!item.is(Value::Tag::kInt)) break;
      hash = 31 * hash + hash_of(item);
    }
    return hash;
  }
  const bool is_plain = constant.is(Value::Tag::kInt) || constant.is(Value::Tag::kFloat) ||
                        constant.is(Value::Tag::kString);
  return is_plain ? hash_of(constant) : 0;
}

struct SameComputation {
  size_t operator()(const ir::Node* node) const {
    size_t hash = std::hash<const void*>()(node->op) + hash_of_constant(node->constant);
    for (const ir::Var* input : node->inputs) {
      const Value* constant = ir::constant_of(input);
      hash = 31 * hash + (constant == nullptr ? input->id : hash_of_constant(*constant));
    }
    return hash;
  }

  bool operator()(const ir::Node* a, const ir::Node* b) const {
    const auto is_same_input = [](const ir::Var* x, const ir::Var* y) {
      return x == y || (ir::constant_of(x) != nullptr && ir::constant_of(y) != nullptr &&
                        is_same_constant(*ir::constant_of(x), *ir::constant_of(y)));
    };
    const auto has_same_type = [](const ir::Var* x, const ir::Var* y) {
      return x->type->is_subtype_of(*y->type) && y->type->is_subtype_of(*x->type);
    };
    return a->kind == b->kind && a->op == b->op && is_same_constant(a->constant, b->constant) &&
           std::ranges::equal(a->inputs, b->inputs, is_same_input) &&
           std::ranges::equal(a->outputs, b->outputs, has_same_type);
  }
};

class CommonCodeMerger {
 public:
  explicit CommonCodeMerger(const ir::Graph& graph) : purity_(graph), earlier_(graph.var_count()) {}

  void visit(ir::Block& block) {
    std::vector<const ir::Node*> done_here;
    for (ir::Node*& node : block.nodes) {
      update(node->inputs);
      for (ir::Block* inner : node->blocks) visit(*inner);
      if (!purity_.is_repeatable(*node) || !purity_.has_steady_inputs(*node)) continue;
      const auto [first, is_new] = done_.insert(node);
      if (is_new) {
        done_here.push_back(node);
        continue;
      }
      for (size_t i = 0; i < node->outputs.size(); ++i)
        earlier_[node->outputs[i]->id] = (*first)->outputs[i];
      node = nullptr;
    }
    std::erase(block.nodes, nullptr);
    update(block.results);
    for (const ir::Node* node : done_here) done_.erase(node);
  }

 private:
  void update(ir::Vars& uses) const {
    for (ir::Var*& use : uses) {
      if (earlier_[use->id] != nullptr) use = earlier_[use->id];
    }
  }

  const Purity purity_;
  std::vector<ir::Var*> earlier_;
  /// In this block and those around it.
  std::unordered_set<const ir::Node*, SameComputation, SameComputation> done_;
};

}  // namespace

void merge_common_code(ir::Graph& graph) { CommonCodeMerger(graph).visit(graph.body()); }

}  // namespace rl::passes
