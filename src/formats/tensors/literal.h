#pragma once

#include <string_view>

#include "values/value.h"

namespace rl::formats {

/// The value of a Python literal: None, a bool, a number (`inf` and `nan` too), a string, or a
/// list, tuple or dict of these. Throws if `text` is anything else.
Value parse_literal(std::string_view text);

}  // namespace rl::formats
