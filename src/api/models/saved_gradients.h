#pragma once

#include "frontend/compilation_unit.h"
#include "values/containers.h"

namespace rl::api {

/// A tensor is often saved as requiring a gradient by accident: it is a parameter, or state from a
/// trial call. It would then put every call on the tape. So only an attribute that is no parameter,
/// and whose gradient some method asks for, goes on requiring one.
void drop_saved_gradient_flags(const Value& module, Span<Value> constants,
                               frontend::CompilationUnit& unit);

}  // namespace rl::api
