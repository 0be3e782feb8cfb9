#pragma once

#include "ops/boxing.h"

namespace rl::ops {

/// Collects the declarations of one family of operators.
class Registry {
 public:
  struct Declaration {
    /// Parsed when its name is first looked up.
    std::string_view schema;
    Operator::Boxed boxed;
    Operator::Function function;
    Traits traits;
  };

  /// Declares an operator: a literal schema, and a function whose parameters and result are the
  /// schema's, in the C++ types of boxing.h.
  template <typename Result, typename... Parameters>
  void add(std::string_view schema, Result (*function)(Parameters...), Traits traits = kNoTraits) {
    record(schema, call_unboxed<decltype(function), Result, Parameters...>,
           std::bit_cast<Operator::Function>(function), traits);
  }
  /// A lambda will do. It may capture one function pointer, as those of aten/forms.h do.
  template <typename Lambda>
  requires std::is_class_v<Lambda>
  void add(std::string_view schema, Lambda lambda, Traits traits = kNoTraits) {
    if constexpr (std::is_empty_v<Lambda>) {
      add(schema, +lambda, traits);
    } else {
      record(schema, boxed_form(&Lambda::operator()), std::bit_cast<Operator::Function>(lambda),
             traits);
    }
  }
  /// For a function that unpacks its own arguments.
  void add(std::string_view schema, Operator::Boxed boxed, Traits traits = kNoTraits) {
    record(schema, boxed, nullptr, traits);
  }
  /// Any of those, with `words` in the places of `{0}` to `{9}` in the schema.
  template <typename Function>
  void add(std::string_view pattern, Span<std::string_view> words, Function function,
           Traits traits = kNoTraits) {
    add(spell(pattern, words), function, traits);
  }

  const std::vector<Declaration>& declarations() const { return declarations_; }

 private:
  void record(std::string_view schema, Operator::Boxed boxed, Operator::Function function,
              Traits traits);
  std::string_view spell(std::string_view pattern, Span<std::string_view> words);

  std::vector<Declaration> declarations_;
  std::string spelled_;
};

// Each calls the families in its folder.
void declare_builtins(Registry& registry);
void declare_aten(Registry& registry);
void declare_linalg(Registry& registry);
void declare_nn(Registry& registry);
void declare_special(Registry& registry);

}  // namespace rl::ops
