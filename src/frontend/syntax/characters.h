#pragma once

#include <string_view>

#include "ir/source.h"

// What the lexer and the outline both know about Python's text.
namespace rl::frontend {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_quote(char c) { return c == '"' || c == '\''; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f'; }

/// Every byte of a character outside ASCII counts as a letter.
inline bool is_name_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return static_cast<unsigned char>((byte | 0x20) - 'a') < 26 || is_digit(c) || c == '_' ||
         byte >= 0x80;
}

/// The offset of the first line end from `at` on, or the size of the text.
inline size_t end_of_line(std::string_view text, size_t at) {
  while (at < text.size() && !is_line_end(text[at])) ++at;
  return at;
}

/// The offset after the line end at `at`.
inline size_t after_line_end(std::string_view text, size_t at) {
  return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
}

/// The offset after the string literal whose first quote is at `at`.
size_t after_string(const ir::Source& source, size_t at);

/// The blanks at the start of the line whose first word is at `at`.
std::string_view indentation_before(std::string_view text, size_t at);

}  // namespace rl::frontend
