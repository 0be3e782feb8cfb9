#include <algorithm>
#include <unordered_set>

#include "passes/fuser.h"
#include "passes/layout_kernel.h"
#include "passes/passes.h"

// A sum has the strides of its first term. So a transformer whose embedding was transposed keeps
// that layout along all of its residual sums, though they lead only to layer norms.
namespace rl::passes {
namespace {

class Straightener {
 public:
  explicit Straightener(ir::Graph& graph) : fuser_(graph) {}

  /// Backwards, so that the users of a value come before it.
  void visit(const ir::Block& block) {
    for (size_t i = block.nodes.size(); i-- > 0;) {
      const ir::Node& node = *block.nodes[i];
      if (!node.is(ir::Kind::kFused)) {
        for (const ir::Block* inner : node.blocks) visit(*inner);
      }
      LayoutKernel* kernel = layout_kernel_of(&node);
      if (kernel == nullptr) continue;
      const Span<ir::Node*> users = fuser_.users(node.output());
      if (std::ranges::all_of(users, [&](const ir::Node* user) { return hides_strides(user); })) {
        kernel->hide_result_strides();
        hidden_.insert(&node);
      }
    }
  }

 private:
  bool hides_strides(const ir::Node* user) const {
    if (user == nullptr || !user->is(ir::Kind::kOperator)) return hidden_.contains(user);
    return user->calls("aten::layer_norm") || user->op->has(ops::kReadsShapeOnly);
  }

  const Fuser fuser_;
  std::unordered_set<const ir::Node*> hidden_;
};

}  // namespace

void straighten_layouts(ir::Graph& graph) { Straightener(graph).visit(graph.body()); }

}  // namespace rl::passes
