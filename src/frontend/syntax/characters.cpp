#include "frontend/syntax/characters.h"

#include "frontend/diagnostics.h"

namespace rl::frontend {

size_t after_string(const ir::Source& source, size_t at) {
  const std::string_view text = source.text;
  const char quote = text[at];
  const bool is_long = at + 2 < text.size() && text[at + 1] == quote && text[at + 2] == quote;
  const std::string_view closer = text.substr(at, is_long ? 3 : 1);
  for (size_t i = at + closer.size(); i < text.size();) {
    if (text[i] == quote && text.substr(i).starts_with(closer)) return i + closer.size();
    if (is_line_end(text[i]) && !is_long) break;
    i = text[i] == '\\' ? after_line_end(text, i + 1) : i + 1;
  }
  const auto begin = static_cast<uint32_t>(at);
  fail_at({&source, begin, begin + 1}, "this string is never closed");
}

std::string_view indentation_before(std::string_view text, size_t at) {
  size_t start = at;
  while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t')) --start;
  return text.substr(start, at - start);
}

}  // namespace rl::frontend
