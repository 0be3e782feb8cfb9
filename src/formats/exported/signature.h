#pragma once

#include "formats/exported/guards.h"
#include "formats/exported/tree.h"
#include "ops/schema.h"

namespace rl::exported {

/// Between the arguments of the module that was exported and the flat inputs of its graph.
class Signature {
 public:
  /// `floats_vary` is for the guards.
  Signature(const Program& program, bool floats_vary);

  /// Those that were passed by keyword must be so again, since the file loses their order.
  Span<ops::Argument> parameters() const { return parameters_; }
  /// The user's inputs of the graph.
  Span<ops::Argument> leaves() const { return leaves_; }
  const Guards& guards() const { return *guards_; }

  /// Appends the leaves of the arguments, one for each parameter, if the program is right for them.
  void flatten(Span<const Value*> arguments, Values& flat) const;

 private:
  void name_leaves(const Tree& tree, const std::string& path);
  std::optional<size_t> find_leaf(Span<std::string_view>& path) const;
  void flatten(const Tree& tree, const Value& value, FunctionRef<std::string()> path,
               Values& flat) const;

  std::vector<ops::Argument> parameters_;
  /// One for each parameter.
  std::vector<Tree> trees_;
  std::vector<ops::Argument> leaves_;
  std::optional<Guards> guards_;
};

/// The type of a value that goes into a graph or comes out of one.
TypePtr type_of_leaf(const Argument& leaf);

}  // namespace rl::exported
