#include "base/error.h"

namespace rl {

void Error::add_details(std::string_view lines) {
  while (lines.ends_with('\n')) lines.remove_suffix(1);
  if (lines.empty()) return;
  text_ += '\n';
  text_ += lines;
}

void fail_with(fmt::string_view pattern, fmt::format_args arguments) {
  throw Error(fmt::vformat(pattern, arguments));
}

}  // namespace rl
