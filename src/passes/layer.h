#pragma once

#include <optional>

#include "ir/fusion.h"
#include "ir/graph.h"
#include "passes/assumptions.h"

namespace rl::passes {

using ir::Layer;

/// The layer that a call computes, if its weights are frozen and a fused kernel takes them.
std::optional<Layer> read_layer(const ir::Node& call, const Assumptions& assumptions);

/// Sets the scale and shifts the bias so that the layer gives what the norm would make of it.
/// False, with nothing changed, unless the norm uses frozen statistics that suit the layer.
bool fold_batch_norm(const ir::Node& norm, const Assumptions& assumptions, Layer& layer);

}  // namespace rl::passes
