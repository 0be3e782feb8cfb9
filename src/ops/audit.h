#pragma once

#include "ops/operator.h"

namespace rl::ops {

/// Runs a call, and throws if the operator did anything that its annotations and traits deny: wrote
/// an argument, returned an alias of one, or changed a rank. Debug builds run every call this way.
void call_and_audit(const Operator& op, const Call& call);

}  // namespace rl::ops
