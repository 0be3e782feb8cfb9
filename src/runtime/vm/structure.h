#pragma once

#include "ir/graph.h"

namespace rl::vm {

/// Runs a node that builds, reads or tests objects and containers, or that raises.
void run_structure_node(const ir::Node& node, const ops::Call& call);

}  // namespace rl::vm
