#include <algorithm>
#include <unordered_set>

#include "passes/fuser.h"
#include "passes/layout_kernel.h"
#include "passes/passes.h"
#include "passes/pointwise_trace.h"
#include "prims/memory.h"

namespace rl::passes {
namespace {

using ir::Node;

/// Runs an operator whose result follows the format of its input on a relaid input as it lies.
class FollowingKernel final : public LayoutKernel {
 public:
  explicit FollowingKernel(Node& call) : LayoutKernel(operator_list({&call})), op_(*call.op) {}

 private:
  Tensor compute(const ops::Call& call) const override {
    if (!is_relaid(call.input(0).as_tensor())) return {};
    for (uint32_t i = 1; i < call.input_count; ++i) {
      if (call.input(i).is_tensor()) restore_layout(call.input(i).as_tensor());
    }
    op_(call);
    Tensor result = call.output(0).as_tensor();
    present_as_contiguous(result);
    return result;
  }

  const ops::Operator& op_;
};

/// Joins tensors channels-last if one of them is relaid. Its inputs are the items of the list.
class JoiningKernel final : public LayoutKernel {
 public:
  explicit JoiningKernel(int64_t dim) : LayoutKernel("cat"), dim_(dim) {}

 private:
  Tensor compute(const ops::Call& call) const override {
    SmallVector<Operand, 8> parts;
    for (uint32_t i = 0; i < call.input_count; ++i) parts.push_back(call.input(i).as_tensor());
    const auto suits = [&](Operand part) {
      return part->dim() == 4 && part->dtype() == parts[0]->dtype() &&
             part->device() == parts[0]->device();
    };
    // A relaid part is contiguous to the program, and one such part makes the result so.
    if (!std::ranges::any_of(parts, is_relaid) || !std::ranges::all_of(parts, suits) ||
        prims::needs_history(parts)) {
      return {};
    }
    Tensor result = prims::concatenate(
        parts, dim_, relays() ? MemoryFormat::kChannelsLast : MemoryFormat::kContiguous);
    present_as_contiguous(result);
    return result;
  }

  int64_t dim_;
};

/// The results that would lie channels-last if nothing stood in the way.
class Candidates {
 public:
  bool empty() const { return vars_.empty(); }
  bool contains(const ir::Var* var) const { return vars_.contains(var); }

  void consider(const Node& node) {
    const LayoutKernel* kernel = layout_kernel_of(&node);
    if (kernel != nullptr && (kernel->prefers_channels_last() ||
                              std::any_of(node.inputs.begin(), node.inputs.end(),
                                          [&](const ir::Var* input) { return contains(input); }))) {
      vars_.insert(node.output());
    } else if (follows_format(node) && contains(node.inputs[0])) {
      vars_.insert(node.output());
    } else if (joins_candidates(node)) {
      vars_.insert(node.output());
    }
  }

  bool joins_candidates(const Node& node) const {
    const Node* list =
        node.calls("aten::cat") && node.inputs.size() == 2 ? node.inputs[0]->producer : nullptr;
    return list != nullptr && list->is(ir::Kind::kList) &&
           ir::constant_of(node.inputs[1]) != nullptr &&
           std::ranges::any_of(list->inputs, [&](const ir::Var* part) { return contains(part); });
  }

  static bool follows_format(const Node& node) {
    return node.is(ir::Kind::kOperator) && node.op->has(ops::kFollowsFormat) &&
           !ir::has_effects(node);
  }

 private:
  std::unordered_set<const ir::Var*> vars_;
};

void for_each_unfused_node(const ir::Block& block, FunctionRef<void(Node&)> visit) {
  for (Node* node : block.nodes) {
    visit(*node);
    if (node->is(ir::Kind::kFused)) continue;
    for (const ir::Block* inner : node->blocks) for_each_unfused_node(*inner, visit);
  }
}

bool is_blind_to_layout(const Node* user) {
  return layout_kernel_of(user) != nullptr ||
         (user != nullptr && user->is(ir::Kind::kOperator) && user->op->has(ops::kReadsShapeOnly));
}

}  // namespace

void choose_layouts(ir::Graph& graph) {
  Candidates candidates;
  for_each_unfused_node(graph.body(), [&](const Node& node) { candidates.consider(node); });
  if (candidates.empty()) return;

  Fuser wrapper(graph);
  wrapper.for_each_call(false, [&](Node& call) {
    if (Candidates::follows_format(call) && candidates.contains(call.inputs[0])) {
      wrapper.fuse({&call}, ir::Vars(call.inputs), std::make_shared<FollowingKernel>(call));
    } else if (candidates.joins_candidates(call)) {
      Node* list = call.inputs[0]->producer;
      if (wrapper.users(list->output()).size() != 1 || !wrapper.in_one_stage(*list, call)) return;
      wrapper.fuse({list, &call}, list->inputs,
                   std::make_shared<JoiningKernel>(ir::constant_of(call.inputs[1])->as_int()));
    }
  });

  const Fuser fuser(graph);
  for_each_unfused_node(graph.body(), [&](const Node& node) {
    LayoutKernel* kernel = layout_kernel_of(&node);
    if (kernel == nullptr || !candidates.contains(node.output())) return;
    const Span<Node*> users = fuser.users(node.output());
    if (std::all_of(users.begin(), users.end(), is_blind_to_layout)) kernel->allow_relaid_result();
  });
}

}  // namespace rl::passes
