#pragma once

#include "ir/graph.h"

namespace rl::vm {

/// A function that is running, and the node that it is at. The node may be null.
struct StackEntry {
  const ir::Function* function;
  const ir::Node* node;
};

/// Adds to an error the call that failed, its source line, and the calls that led there, inlined
/// ones too. `stack` has the innermost first, and `inputs` are those of its node, or none if
/// they are gone.
void add_traceback(Error& error, Span<StackEntry> stack, Span<Value> inputs);

}  // namespace rl::vm
