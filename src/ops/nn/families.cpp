#include "ops/registry.h"

namespace rl::ops {

void declare_nn(Registry&) {}

}  // namespace rl::ops
