#pragma once

#include "base/function_ref.h"
#include "ir/graph.h"

namespace rl::ir {

/// Visits the nodes of `function` and of every function that it can call, each once.
void for_each_reachable_node(const Function& function, FunctionRef<void(const Node&)> visit);

}  // namespace rl::ir
