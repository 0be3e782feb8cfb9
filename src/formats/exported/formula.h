#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "base/span.h"

namespace rl::exported {

/// Arithmetic on sizes, read from Python's spelling or from SymPy's. It knows a closed list of
/// functions, and computes in float64, which is exact for any size that fits in memory.
class Formula {
 public:
  /// Numbers a variable: {"s0"} for a symbol, {"L", "x", "size", "1"} for `L['x'].size()[1]`.
  using Resolver = FunctionRef<std::optional<size_t>(Span<std::string_view> path)>;

  /// Empty if the text holds anything else.
  static std::optional<Formula> parse(std::string_view text, Resolver resolve);

  double operator()(Span<double> variables) const;
  /// Each once.
  std::vector<size_t> variables() const;
  bool is_variable() const { return steps_.size() == 1 && steps_[0].function == nullptr; }
  std::string to_string(FunctionRef<std::string(size_t)> name_of) const;

 private:
  struct Function;
  class Parser;

  /// In postfix order. With no function it is a variable.
  struct Step {
    const Function* function;
    double number = 0;
  };

  std::vector<Step> steps_;
};

}  // namespace rl::exported
