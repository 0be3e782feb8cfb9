#pragma once

#include <string>
#include <string_view>

#include "base/span.h"

namespace rl {

/// "[2, 3]"
std::string to_string(Ints values);

/// A float as Python's repr writes it: "1.0", "1e-05", "inf".
std::string float_repr(double value);

/// "1 argument", "2 arguments"
std::string counted(size_t count, std::string_view noun);

/// The candidate that `name` is most likely a misspelling of, or "" if none is close.
std::string_view closest_name(std::string_view name, Span<std::string_view> candidates);

}  // namespace rl
