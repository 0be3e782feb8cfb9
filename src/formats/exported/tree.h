#pragma once

#include <vector>

#include "formats/exported/json.h"
#include "values/containers.h"

namespace rl::exported {

/// How the values that a graph takes or gives lie in tuples, lists and dicts. A class that was
/// registered with PyTorch counts as a dict of its fields.
struct Tree {
  enum class Kind : uint8_t { kLeaf, kTuple, kList, kDict };

  /// `named_tuples` has the fields of those, if the file does.
  static Tree read(const Json& spec, const Json* named_tuples);

  /// Given the types of all the leaves.
  TypePtr type(Span<TypePtr> leaves) const;
  /// "[0]", "['mask']" or ".mask"
  std::string step_to(size_t child) const;

  Kind kind = Kind::kLeaf;
  /// Of a named tuple.
  std::string name;
  /// Of a dict, or the fields of a named tuple.
  Values keys;
  /// The fields of a class that were None.
  Values empty_fields;
  std::vector<Tree> children;
  /// Its leaves, counted through the whole tree.
  size_t first_leaf = 0;
  size_t end_leaf = 0;
};

}  // namespace rl::exported
