#pragma once

#include <string_view>

namespace rl::frontend {

/// The TorchScript that stands in for a Python module such as "torch.nn.functional", from the file
/// of that name in prelude/ or ops/scripted/. Empty if there is none.
std::string_view prelude_text(std::string_view module);

}  // namespace rl::frontend
