#include <algorithm>
#include <unordered_set>

#include "passes/fuser.h"
#include "passes/layout_kernel.h"
#include "passes/passes.h"
#include "passes/pointwise_trace.h"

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
    }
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
