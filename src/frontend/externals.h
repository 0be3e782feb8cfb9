#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/syntax/parser.h"
#include "values/value.h"

// What the compiler knows of Python's built-ins and of PyTorch's modules, by dotted path. The names
// of `typing` and `builtins` go without their module: "List", "len".
namespace rl::frontend {

/// The path that a name has with no import, or nothing if it has no meaning then.
std::string_view builtin_path(std::string_view name, Dialect dialect);
std::vector<std::string> builtin_names();
bool is_builtin_exception(std::string_view path);

/// The operator that a call of `path` stands for, or nothing.
std::string operator_name_of(std::string_view path);
/// The operators that a module offers, by the names that they have there.
std::vector<std::string> operators_in(std::string_view module);
/// The constants, types, functions and submodules of a module that are no operators of that name.
std::vector<std::string> builtins_in(std::string_view module);
/// "torch.float32", "math.pi"
std::optional<Value> constant_named(std::string_view path);

}  // namespace rl::frontend
