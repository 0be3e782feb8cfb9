#pragma once

#include <vector>

#include "cli/invocation.h"

namespace rushlight::cli {

using Inputs = Arguments;

/// "f32" or "float32".
std::optional<DType> dtype_named(std::string_view name);

/// The arguments that --args and the INPUT words stand for.
Inputs read_inputs(const Invocation& invocation);
/// The same, or if there are none, the example that an exported program was saved with.
Inputs inputs_or_samples(const Invocation& invocation, const Model& model);

}  // namespace rushlight::cli
