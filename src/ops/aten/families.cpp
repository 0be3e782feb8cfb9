#include "ops/registry.h"

namespace rl::ops {

void declare_aten(Registry&) {}

}  // namespace rl::ops
