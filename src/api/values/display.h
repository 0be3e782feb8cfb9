#pragma once

#include <string>

#include "values/value.h"

namespace rl::api {

enum class Elements : bool { kHidden, kShown };

/// A result for a person to read. A container with a tensor in it has a line for each item.
std::string display(const Value& value, Elements elements);

}  // namespace rl::api
