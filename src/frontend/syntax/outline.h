#pragma once

#include <vector>

#include "frontend/syntax/tree.h"

// Finds where statements begin and end without parsing them. So a file may hold any Python, and
// what no call reaches costs one quick pass over its bytes.
namespace rl::frontend {

/// A statement with all that is indented under it.
struct Section {
  Location whole;
  /// The indented lines. Empty if there are none.
  Location block;
  /// "def", "class", "import", a name that is assigned, or nothing.
  std::string_view first_word;
  /// The name after "def" or "class".
  std::string_view second_word;
};

/// The outermost statements of a range of whole lines.
std::vector<Section> outline(Location range);

}  // namespace rl::frontend
