#pragma once

#include "ops/boxing.h"

namespace rl::ops {

/// Collects the declarations of one family of operators.
class Registry {
 public:
  struct Declaration {
    /// A literal, parsed when its name is first looked up.
    std::string_view schema;
    Operator::Boxed boxed;
    Operator::Function function;
    Traits traits;
  };

  /// Declares an operator: its schema, and a function or captureless lambda whose parameters and
  /// result are the schema's, in the C++ types of boxing.h. A function that takes a `const Call&`
  /// does its own unpacking.
  template <typename Result, typename... Parameters>
  void add(std::string_view schema, Result (*function)(Parameters...), Traits traits = kNoTraits) {
    record(schema, Boxing<Result, Parameters...>::call,
           reinterpret_cast<Operator::Function>(function), traits);
  }
  template <typename Lambda>
  requires std::is_class_v<Lambda>
  void add(std::string_view schema, Lambda lambda, Traits traits = kNoTraits) {
    add(schema, +lambda, traits);
  }

  /// For one function that serves many operators, and reads their schemas.
  void add_boxed(std::string_view schema, Operator::Boxed boxed, Traits traits = kNoTraits) {
    record(schema, boxed, nullptr, traits);
  }

  const std::vector<Declaration>& declarations() const { return declarations_; }

 private:
  void record(std::string_view schema, Operator::Boxed boxed, Operator::Function function,
              Traits traits);

  std::vector<Declaration> declarations_;
};

// Each calls the families in its folder.
void declare_builtins(Registry& registry);
void declare_aten(Registry& registry);
void declare_linalg(Registry& registry);
void declare_nn(Registry& registry);
void declare_special(Registry& registry);

}  // namespace rl::ops
