#pragma once

#include "values/value.h"

namespace rl {

/// A value as Python writes it, on one line. A tensor shows its dtype and shape, not its elements,
/// and a long or deep container ends in "...".
std::string repr(const Value& value);

/// A Python string literal.
std::string quoted(std::string_view text);

}  // namespace rl
