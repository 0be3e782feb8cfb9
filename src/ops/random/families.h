#pragma once

#include "ops/registry.h"

namespace rl::ops::sampling {

void declare_random(Registry& registry);
void declare_samplers(Registry& registry);

}  // namespace rl::ops::sampling
