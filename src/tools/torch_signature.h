#pragma once

#include "ops/schema.h"

// An operator's schema as libtorch's C++ has it.
namespace rl::tools {

struct Parameter {
  std::string type;
  std::string name;
  /// Its default, if it has one.
  std::string fallback = {};
};

struct Signature {
  /// The statement that runs the operator, with `self` spelled as given.
  std::string body(std::string_view self) const;

  std::string name;
  std::string result;
  /// Never empty.
  std::vector<Parameter> parameters;
  /// The name for `call_operator`.
  std::string target;
  /// In the schema's order. The last of them go by `keywords`.
  std::vector<std::string> operands;
  std::vector<std::string> keywords;
  /// The expression for the dtype and the device of a new tensor.
  std::string options;
  /// The parameter that is written and returned.
  std::string written;
  /// Of an `_out` form: how many of the first parameters take the results.
  size_t output_count = 0;
};

/// Empty if it is not about tensors, or if C++ has no type for some part of it.
std::optional<Signature> signature_of(const ops::Schema& schema, const std::string& name,
                                      const std::string& target);

}  // namespace rl::tools
