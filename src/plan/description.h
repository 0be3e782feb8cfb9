#pragma once

#include "plan/plan.h"

namespace rl::plan {

/// `work` is the step with tensors that stand for its views.
Description describe(const Step& step, const prims::Work& work, const Graph& graph,
                     const Placement& placement);

}  // namespace rl::plan
