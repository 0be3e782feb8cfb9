#include "frontend/syntax/outline.h"

#include <array>

#include "frontend/diagnostics.h"
#include "frontend/syntax/characters.h"

namespace rl::frontend {
namespace {

constexpr auto kShapesLines = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("\n\r#\"'\\()[]{}")) table[c] = true;
  return table;
}();

size_t next_statement(std::string_view text, size_t at) {
  while (at < text.size()) {
    if (text[at] == '#') {
      at = end_of_line(text, at);
    } else if (is_blank(text[at]) || is_line_end(text[at])) {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

/// Brackets, long strings and backslashes carry a line on past its end.
size_t end_of_logical_line(const ir::Source& source, std::string_view text, size_t at) {
  size_t brackets = 0;
  uint32_t outermost = 0;
  while (at < text.size()) {
    const char c = text[at];
    if (!kShapesLines[static_cast<unsigned char>(c)]) {
      ++at;
    } else if (is_line_end(c) && brackets == 0) {
      return at;
    } else if (c == '#') {
      at = end_of_line(text, at);
    } else if (is_quote(c)) {
      at = after_string(source, at);
    } else if (c == '\\') {
      at = after_line_end(text, at + 1);
    } else {
      if ((c == '(' || c == '[' || c == '{') && brackets++ == 0) outermost = at;
      if ((c == ')' || c == ']' || c == '}') && brackets > 0) --brackets;
      ++at;
    }
  }
  if (brackets > 0) {
    fail_at({&source, outermost, outermost + 1}, "this '{}' is never closed", text[outermost]);
  }
  return text.size();
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  const size_t length =
      std::find_if_not(text.begin(), text.end(), is_name_character) - text.begin();
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

}  // namespace

std::vector<Section> outline(Location range) {
  const std::string_view text = std::string_view(range.source->text).substr(0, range.end);
  std::vector<Section> sections;
  std::string_view margin;
  for (size_t at = next_statement(text, range.begin); at < text.size();) {
    const auto begin = static_cast<uint32_t>(at);
    const auto end = static_cast<uint32_t>(end_of_logical_line(*range.source, text, at));
    const std::string_view indent = indentation_before(text, at);
    if (sections.empty()) margin = indent;
    if (indent == margin) {
      std::string_view rest = text.substr(begin, end - begin);
      const std::string_view first = take_word(rest);
      sections.push_back(
          {{range.source, begin, end}, {range.source, end, end}, first, take_word(rest)});
    } else if (indent.starts_with(margin)) {
      sections.back().whole.end = sections.back().block.end = end;
    } else {
      fail_at({range.source, begin, begin}, "the indentation {}",
              margin.starts_with(indent) ? "matches no enclosing block"
                                         : "mixes tabs and spaces in a way that is ambiguous");
    }
    at = next_statement(text, end);
  }
  return sections;
}

}  // namespace rl::frontend
