#pragma once

#include "cli/inputs.h"

namespace rushlight::cli {

/// A tuple of the call's result, and then the gradient of its summed first output for each argument
/// that `wanted` gives by name or by position. Just the result if it gives none.
Value call_with_gradients(const Model& model, const Method& method, Inputs inputs,
                          const std::vector<std::string>& wanted);

}  // namespace rushlight::cli
