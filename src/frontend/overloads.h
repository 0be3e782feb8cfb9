#pragma once

#include "frontend/typing.h"
#include "ir/graph.h"

// Matches the operands of a call with signatures. Nothing here changes the graph.
namespace rl::frontend {

struct Operand {
  ir::Var* value;
  ir::Location location;
  std::string_view keyword = {};
  /// Written in place as `[...]` or `{...}`, so that it may still take another type.
  bool is_display = false;
};

struct Arguments {
  /// Those with a keyword come last.
  SmallVector<Operand, 6> operands;
  /// The first operand stood before the dot.
  bool has_receiver = false;
  /// The callee is a function of Python's on numbers, such as `math.gcd`, and not one of PyTorch's.
  bool are_numbers = false;
};

struct Candidate {
  const ops::Schema* schema;
  /// Null for a script function.
  const ops::Operator* op = nullptr;
  /// For each argument, the constant that it must be. May be empty.
  Span<std::optional<Value>> literals = {};
};

/// How the operands supply the arguments of one candidate.
struct Match {
  enum class Way : uint8_t {
    kDefault,
    kConverted,
    /// A display takes the argument's type.
    kRetyped,
    /// One number stands for a list of fixed length.
    kRepeated,
    /// The remaining positional operands are the list's items.
    kGathered,
    /// An operator only reads a list, and so can take it as one of a wider type.
    kWidened,
  };
  struct Supply {
    Way way;
    uint32_t operand;
    /// With no variables.
    TypePtr type;
  };

  size_t candidate = 0;
  SmallVector<Supply, 8> supplies;
  /// The operands in [rest, positional_count) are left over for a variadic schema.
  size_t rest = 0;
  size_t positional_count = 0;
  TypeBindings bindings;
};

/// Finds the first candidate that the arguments fit.
bool find_match(Span<Candidate> candidates, const Arguments& arguments, Conversions allowed,
                Match& match);

/// Throws an error that lists the closest candidates, and why each does not fit.
[[noreturn]] void fail_to_match(std::string_view callee, Span<Candidate> candidates,
                                const Arguments& arguments, ir::Location location);

/// "(Tensor, dim=int)"
std::string to_string(const Arguments& arguments);

/// How to make a `given` into what is wanted, as the end of a message. May be empty.
std::string_view remedy(const TypePtr& given, const Type& wanted);
/// A further line for a message about a container that took its type from being empty, or nothing.
std::string_view empty_display_note(const ir::Var& container);

}  // namespace rl::frontend
