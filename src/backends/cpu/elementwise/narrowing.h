#pragma once

#include "prims/expression/expression.h"

namespace rl::cpu {

/// The dtype in which a formula's integers can be computed. It is int64, unless they are all of one
/// narrower dtype, and nothing reads the bits that wrapping to it would drop.
DType integer_type_for(prims::Formula formula);

}  // namespace rl::cpu
