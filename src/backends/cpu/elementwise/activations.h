#pragma once

#include <array>
#include <optional>

#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/kernels.h"

namespace rl::cpu {

struct KnownActivation {
  MapKernel kernel;
  /// The nodes that it is a function of: the input, and a second or else the input again.
  std::array<uint16_t, 2> arguments;
};

/// If node `root` is one of prims/expression/activations.h, the gradient of one that force fields
/// use, a hypotenuse or a power of two: one loop for all of its steps.
std::optional<KnownActivation> find_activation(Span<prims::Expression::Node> nodes, size_t root);

}  // namespace rl::cpu
