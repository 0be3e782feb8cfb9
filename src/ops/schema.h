#pragma once

#include <optional>
#include <string>
#include <vector>

#include "values/type.h"
#include "values/value.h"

namespace rl::ops {

/// What an annotation such as `Tensor(a!)`, `Tensor(a|b)[]` or `t(c -> *)` says, on the type or on
/// its elements. Arguments and results that share a set may share memory.
struct Aliasing {
  /// One bit for each letter.
  uint32_t sets = 0;
  /// `!` on the type itself: `Tensor(a!)`, `t[](a!)`.
  bool is_written = false;
  /// `!` on the elements: `Tensor(a!)[]`.
  bool elements_written = false;
  /// `*`: it goes into, or comes out of, a container among the other arguments and results.
  bool is_contained = false;
};

struct Argument {
  std::string name;
  TypePtr type;
  std::optional<Value> default_value = std::nullopt;
  bool keyword_only = false;
  /// The N of `int[N]`, for which one number stands for N copies. Zero otherwise.
  int fixed_length = 0;
  Aliasing aliasing = {};
};

/// The signature of an operator or of a script function.
struct Schema {
  /// "aten::add", or a function's qualified name.
  std::string name;
  /// "Tensor" in "aten::add.Tensor".
  std::string overload;
  std::vector<Argument> arguments;
  std::vector<Argument> results;
  /// `...`: any further arguments, of any type.
  bool is_variadic = false;

  std::optional<size_t> find_argument(std::string_view argument_name) const;
  /// "aten::add.Tensor"
  std::string full_name() const;
};

/// Reads PyTorch's schema syntax. ScalarType, Layout, MemoryFormat and SymInt are int; Scalar is
/// the number type; `t`, `tVal` and other names that begin with `t` are type variables.
Schema parse_schema(std::string_view text);

/// As a Python signature: "aten::add(self: Tensor, other: Tensor, *, alpha: number = 1) -> Tensor".
std::string to_string(const Schema& schema);

}  // namespace rl::ops
