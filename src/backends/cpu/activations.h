#pragma once

#include <optional>

#include "backends/cpu/kernels.h"

namespace rl::cpu {

struct KnownActivation {
  MapKernel kernel;
  /// The node that it is a function of.
  uint16_t argument;
};

/// If node `root` is one of prims/activations.h in float32: one loop that gives the same bits.
std::optional<KnownActivation> find_activation(Span<prims::Expression::Node> nodes, size_t root);

}  // namespace rl::cpu
