#include "ir/callees.h"

#include <unordered_set>

#include "base/large_stack.h"

namespace rl::ir {

void for_each_reachable_node(const Function& function, FunctionRef<void(const Node&)> visit) {
  std::unordered_set<const Function*> seen{&function};
  run_on_large_stack([&] {
    for (std::vector<const Function*> pending{&function}; !pending.empty();) {
      const Function* next = pending.back();
      pending.pop_back();
      for_each_node(next->graph.body(), [&](const Node& node) {
        visit(node);
        if (node.function != nullptr && seen.insert(node.function).second) {
          pending.push_back(node.function);
        }
      });
    }
  });
}

}  // namespace rl::ir
