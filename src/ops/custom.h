#pragma once

#include "ops/operator.h"

namespace rl::ops {

/// Adds an operator at run time. It must live as long as the process. Throws if its name and
/// overload are taken.
void add_operator(const Operator& op);

}  // namespace rl::ops
