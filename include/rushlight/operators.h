#pragma once

#include <functional>

#include "rushlight/value.h"

namespace rushlight {

/// Runs an operator such as "aten::softmax", with its overloads and defaults as in script. Several
/// results come as a tuple. A name such as "aten::view.dtype" picks one overload.
RUSHLIGHT_API Value call_operator(std::string_view name, Span<Value> arguments,
                                  Span<Keyword> keywords = {});

/// Gets every argument of the schema, with defaults filled in, on the thread of the call that
/// reached it. Returns the result, a tuple of several, or None. What it throws fails that call.
using OperatorFunction = std::function<Value(Span<Value> arguments)>;

/// Adds an operator to the process, for the models that are loaded afterwards. `schema` is in
/// PyTorch's syntax: "audio::gain(Tensor x, float by=1.0) -> Tensor". It must mark each argument
/// that is written, as `Tensor(a!)`.
RUSHLIGHT_API void register_operator(std::string_view schema, OperatorFunction function);

}  // namespace rushlight
