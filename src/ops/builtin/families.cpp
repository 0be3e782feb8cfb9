#include "ops/registry.h"

namespace rl::ops {

void declare_builtins(Registry&) {}

}  // namespace rl::ops
