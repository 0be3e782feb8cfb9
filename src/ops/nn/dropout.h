#pragma once

#include "ops/boxing.h"

namespace rl::ops::nn {

/// `input` itself unless something may be dropped.
Tensor dropout(const Tensor& input, double probability, bool train);

}  // namespace rl::ops::nn
