#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"

namespace rl::formats {

/// A call in saved code, as text.
struct SavedCall {
  /// "torch.add"
  std::string_view callee;
  /// Where that starts.
  size_t offset;
  std::vector<std::string_view> arguments;
};

/// Writes each call as the pattern that `pattern_for` gives, unless that is empty. The arguments
/// take the places of `{}` in turn, and the last place takes all that are left. Lines stay as they
/// are.
std::string with_calls_rewritten(std::string_view code,
                                 FunctionRef<std::string(const SavedCall&)> pattern_for);

/// Gives `CONSTANTS.c7` the number that `renumbered` has for 7.
std::string with_constants_renumbered(std::string_view code,
                                      FunctionRef<size_t(size_t)> renumbered);

/// The statements at the left edge of `code`, each with what is indented under it.
std::vector<std::string_view> outer_statements(std::string_view code);

bool is_identifier(std::string_view name);

}  // namespace rl::formats
