#pragma once

#include <string>

#include "frontend/syntax/tree.h"
#include "tensor/scalar.h"

namespace rl::frontend {

/// The value of a kNumber. The sign is part of it, as the least int has no positive twin.
Scalar number_value(const Expr& literal, bool negated);

/// Appends what stands between a string's quotes, with its line ends made "\n" and, unless it is
/// raw, its escapes decoded. In saved code `\ooo` and `\xhh` are bytes; in Python, characters.
void decode_string(Location content, bool is_raw, bool escapes_are_bytes, std::string& text);

}  // namespace rl::frontend
