#pragma once

#include "ir/graph.h"

namespace rl::frontend {

/// Whether it is the class of `torch.autocast`, or of one of its older spellings.
bool is_autocast(const Type& type);

/// Gives `with torch.autocast(...)` its meaning. In TorchScript that is no mode at run time:
/// certain operators inside the block, and in what it calls, get their tensors cast.
void apply_autocast(ir::Graph& graph);

}  // namespace rl::frontend
