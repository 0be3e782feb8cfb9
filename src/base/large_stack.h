#pragma once

#include "base/function_ref.h"

namespace rl {

/// Runs `work` on a stack that holds kMaxNesting levels of the compiler's recursion, whatever stack
/// the host called from. Exceptions pass through, and a nested use costs nothing.
void run_on_large_stack(FunctionRef<void()> work);

}  // namespace rl
