#include "ops/special/families.h"

namespace rl::ops {

void declare_special(Registry& registry) {
  special::declare_formulas(registry);
  special::declare_polynomials(registry);
  special::declare_transcendentals(registry);
}

}  // namespace rl::ops
