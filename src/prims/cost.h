#pragma once

#include "prims/backend.h"

namespace rl::prims {

/// What one run of a primitive asks of a machine.
struct Cost {
  /// Two for each multiply-add of a product, counted as if it were computed directly.
  double operations = 0;
  /// The least that it must read and write.
  double bytes = 0;
};

Cost cost_of(const Work& work);

}  // namespace rl::prims
