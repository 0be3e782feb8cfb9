#pragma once

#include "ir/graph.h"

namespace rl::ir {

/// Throws unless every value is defined once, before its uses and in a block that encloses them,
/// and every node has the operands, types and blocks that its kind calls for.
void verify(const Graph& graph);

}  // namespace rl::ir
