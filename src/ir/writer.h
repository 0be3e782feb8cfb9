#pragma once

#include "ir/builder.h"

namespace rl::ir {

/// Builds a graph without source text. Operators are called by name, and matched with their
/// overloads by the rules of the language.
class Writer {
 public:
  struct Argument {
    Var* value;
    /// Empty for one that is passed by position. Those come first.
    std::string_view keyword = {};
  };

  virtual Builder& builder() = 0;
  /// `name` may end in an overload, which is then tried first. Gives the result, or a tuple of
  /// several. Null, with nothing added, if the catalogue has no such operator or none that fits.
  virtual Var* try_operator(std::string_view name, Span<Argument> arguments) = 0;

  /// The signatures of an operator's overloads. Empty if the catalogue has none.
  virtual std::vector<const ops::Schema*> overloads(std::string_view name) = 0;

 protected:
  ~Writer() = default;
};

/// Fills a function's graph. `write` gets a writer and the parameters, and returns the result.
using GraphRecipe = FunctionRef<Var*(Writer&, Span<Var*> parameters)>;

}  // namespace rl::ir
