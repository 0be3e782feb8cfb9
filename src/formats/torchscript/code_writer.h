#pragma once

#include "formats/torchscript/archive_writer.h"
#include "ir/graph.h"

namespace rl::formats {

struct NamedFunction {
  std::string name;
  const ir::Function* function;
};

/// A module with no state whose methods are these functions. Their graphs, and those of all that
/// they call, are written as the saved code that PyTorch reads.
ArchiveContents archive_of_functions(Span<NamedFunction> methods);

}  // namespace rl::formats
