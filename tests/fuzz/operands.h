#pragma once

#include <string>
#include <vector>

#include "choices.h"
#include "rushlight/rushlight.h"
#include "values/type.h"

namespace rushlight::fuzz {

/// A value, and how a program spells it.
struct Operand {
  std::string text;
  Value value;
};

/// Makes values of any type of a schema: mostly small and plausible, sometimes extreme.
class Operands {
 public:
  explicit Operands(Choices& choices) : choices_(choices) {}

  /// `name` and `length` are those of the parameter, if it has them.
  Operand make(const rl::Type& type, std::string_view name = {}, int length = 0);
  /// Lets later operands be this one.
  void offer(Operand operand) { known_.push_back(std::move(operand)); }
  /// Chooses the next call's dtype, and what the type variables of its schema stand for.
  void start_call();
  /// The program's parameters t0, t1, ... as they were before any call wrote to them.
  std::vector<Value> fresh_tensors() const;
  size_t tensor_count() const { return recipes_.size(); }

 private:
  struct Recipe {
    DType dtype;
    std::vector<int64_t> sizes;
    uint8_t layout;
    uint8_t contents;
    uint8_t kind;
  };

  static Value build(const Recipe& recipe);
  Operand tensor(std::string_view name);
  Operand integer();
  Operand real();
  Operand text(std::string_view name);
  Operand sequence(const rl::Type& type, std::string_view name, int length);
  Operand dict(const rl::Type& type);

  Choices& choices_;
  std::vector<Operand> known_;
  std::vector<Recipe> recipes_;
  rl::TypePtr variable_;
  DType usual_dtype_ = DType::kFloat32;
};

}  // namespace rushlight::fuzz
