#pragma once

#include "ops/operator.h"

// The in-place and `out=` forms of an operator, made from its functional one.
namespace rl::ops {

/// "aten::add_" for "aten::add", and "aten::__iand__" for "aten::__and__".
std::string in_place_name(std::string_view functional);
/// The reverse, or "" for a name that is not of that form.
std::string functional_name(std::string_view in_place);

Operator derive_in_place(const Operator& functional);
Operator derive_out(const Operator& functional);
/// The same operator, as `kSparesInputs` describes it.
Operator derive_sparing(const Operator& plain);

}  // namespace rl::ops
