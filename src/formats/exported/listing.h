#pragma once

#include "formats/exported/program.h"
#include "ir/source.h"

namespace rl::exported {

/// A program as text, with a line for each node. A line leads back to the model's own code where
/// the node has a stack trace.
class Listing {
 public:
  explicit Listing(std::string name);
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;

  const ir::Source& source() const { return source_; }
  ir::Location add(const Node& node, size_t depth);
  /// A line such as "return a, b".
  ir::Location add(std::string_view word, Span<Argument> values, size_t depth);

 private:
  void write(const Argument& argument);
  void write_all(Span<Argument> arguments);
  ir::Location end_line(size_t begin);

  ir::Source source_;
  /// By the offset of the node's line.
  std::vector<std::pair<size_t, ir::Excerpt>> origins_;
};

}  // namespace rl::exported
