#include <algorithm>

#include "passes/passes.h"
#include "values/rebuilder.h"

namespace rl::passes {
namespace {

using ir::Kind;
using ir::Node;

/// A value that would be a constant if some knobs were.
struct Dependent {
  SmallVector<const Node*, 2> knobs;
  /// The elements of the largest constant tensor that went into it.
  int64_t weight = 0;
};

int64_t largest_tensor_in(const Value& constant) {
  int64_t largest = 0;
  for_each_within(constant, Objects::kSkipped, [&](const Value& each) {
    if (each.is_tensor()) largest = std::max(largest, each.as_tensor().numel());
  });
  return largest;
}

bool hides_writes(const Node& branch) {
  bool found = false;
  for (const ir::Block* block : branch.blocks) {
    ir::for_each_node(*block, [&](const Node& node) {
      found |= node.is(Kind::kCall) || node.is(Kind::kFork) || node.is(Kind::kCallMethod);
    });
  }
  return found;
}

bool is_tensor(const ir::Var* var) { return var->type->is(TypeKind::kTensor); }

/// `is_closed` if every input is constant or dependent.
bool gains_from_constants(const Node& node, const Dependent& inputs, bool is_closed) {
  // A plan folds less than this itself.
  constexpr int64_t kFewElements = 512;
  if (node.is(Kind::kIf)) return hides_writes(node);
  if (!node.is(Kind::kOperator) ||
      std::none_of(node.outputs.begin(), node.outputs.end(), is_tensor) ||
      node.op->schema.results[0].aliasing.sets != 0) {
    return false;
  }
  if (!is_closed) {
    return inputs.weight > 0 && !node.op->has(ops::kPointwise) &&
           std::any_of(node.inputs.begin(), node.inputs.end(), [](const ir::Var* input) {
             return is_tensor(input) && ir::constant_of(input) != nullptr;
           });
  }
  const bool makes_table =
      node.op->schema.find_argument("pin_memory") &&
      std::any_of(inputs.knobs.begin(), inputs.knobs.end(),
                  [](const Node* knob) { return knob->output()->type->is(TypeKind::kInt); });
  return inputs.weight > kFewElements || makes_table;
}

}  // namespace

std::vector<const Node*> knobs_worth_freezing(const ir::Graph& graph, Span<const Node*> knobs) {
  std::unordered_map<const ir::Var*, Dependent> dependents;
  for (const Node* knob : knobs) dependents[knob->output()].knobs.push_back(knob);
  std::vector<const Node*> chosen;
  ir::for_each_node(graph.body(), [&](const Node& node) {
    const auto is_dependent = [&](const ir::Var* input) { return dependents.contains(input); };
    if (std::none_of(node.inputs.begin(), node.inputs.end(), is_dependent)) return;
    Dependent all;
    bool is_closed = node.blocks.empty() && !ir::has_effects(node);
    for (const ir::Var* input : node.inputs) {
      if (const Value* constant = ir::constant_of(input)) {
        all.weight = std::max(all.weight, largest_tensor_in(*constant));
      } else if (is_dependent(input)) {
        const Dependent& each = dependents.at(input);
        all.weight = std::max(all.weight, each.weight);
        for (const Node* knob : each.knobs) {
          if (std::count(all.knobs.begin(), all.knobs.end(), knob) == 0) all.knobs.push_back(knob);
        }
      } else {
        is_closed = false;
      }
    }
    // Past so many, a value is not a setting, and the search would not stay linear.
    constexpr size_t kMostKnobs = 32;
    if (gains_from_constants(node, all, is_closed)) {
      chosen.insert(chosen.end(), all.knobs.begin(), all.knobs.end());
    } else if (is_closed && all.knobs.size() <= kMostKnobs) {
      for (const ir::Var* output : node.outputs) dependents[output] = all;
    }
  });
  return chosen;
}

}  // namespace rl::passes
