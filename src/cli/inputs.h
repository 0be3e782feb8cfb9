#pragma once

#include <vector>

#include "cli/invocation.h"

namespace rushlight::cli {

using Inputs = Arguments;

/// The arguments that --args and the INPUT words stand for.
Inputs read_inputs(const Invocation& invocation);
/// The same, or if there are none, the example that an exported program was saved with.
Inputs inputs_or_samples(const Invocation& invocation, const Model& model);

/// What the steps of --then make of a result.
Value after_steps(const Value& result, const Invocation& invocation);

}  // namespace rushlight::cli
