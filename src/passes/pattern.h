#pragma once

#include "passes/fuser.h"

namespace rl::passes {

/// Calls that lead to one result, gathered backwards from it, which a kernel may stand for.
class Pattern {
 public:
  Pattern(Fuser& fuser, ir::Node& last) : fuser_(fuser), members_{&last} {}

  /// The call that gives `var`, if it is of one of these operators, in place or not, and could be
  /// taken. It is not taken yet.
  ir::Node* maker(const ir::Var* var, Span<std::string_view> names) const;
  /// The same, and takes it.
  ir::Node* take(const ir::Var* var, Span<std::string_view> names);
  /// Fuses what was taken, unless something else uses a result on the way, or a call cannot wait.
  void fuse(Span<ir::Var*> inputs, ir::Fusion fusion);

 private:
  Fuser& fuser_;
  SmallVector<ir::Node*, 8> members_;
};

/// Whether `var` is this constant int, float or bool, in any of those forms.
bool is_number(const ir::Var* var, double wanted);
/// Of an int, a float or a bool.
std::optional<double> plain_number(const Value& value);

}  // namespace rl::passes
