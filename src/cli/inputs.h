#pragma once

#include <vector>

#include "cli/invocation.h"

namespace rushlight::cli {

struct Inputs {
  std::vector<Value> arguments;
  std::vector<Keyword> keywords;
};

/// "f32" or "float32".
std::optional<DType> dtype_named(std::string_view name);

/// The arguments that --args and the INPUT words stand for.
Inputs read_inputs(const Invocation& invocation);

}  // namespace rushlight::cli
