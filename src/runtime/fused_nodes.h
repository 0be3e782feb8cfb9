#pragma once

#include "ir/fusion.h"
#include "ops/operator.h"

namespace rl::runtime {

/// The kernel of a kFused node. Returns false, with nothing changed that a program can see, to have
/// the nodes that it stands for run instead.
bool try_fusion(const ir::Fusion& fusion, const ops::Call& call);

}  // namespace rl::runtime
