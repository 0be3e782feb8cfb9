#pragma once

#include "ops/registry.h"

// The operators of torchvision. The prelude has those that are compositions.
namespace rl::ops::vision {

void declare_boxes(Registry& registry);
void declare_regions(Registry& registry);

}  // namespace rl::ops::vision
