#include "frontend/syntax/literals.h"

#include <cmath>
#include <limits>

#include "base/numerals.h"
#include "frontend/diagnostics.h"
#include "frontend/syntax/characters.h"

namespace rl::frontend {
namespace {

int base_of(std::string_view digits) {
  switch (digits.size() > 1 && digits[0] == '0' ? digits[1] | 0x20 : 0) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 10;
  }
}

double real_value(std::string_view digits) {
  double value = 0;
  scan_number(digits, value);
  return value;
}

void append_utf8(uint32_t code, std::string& text) {
  constexpr uint8_t kLeads[] = {0x00, 0xC0, 0xE0, 0xF0};
  const int tail = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>(kLeads[tail] | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

/// Decodes what follows a backslash, and returns how many bytes that took.
size_t decode_escape(std::string_view rest, Location location, bool as_bytes, std::string& text) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char c = rest.empty() ? '\0' : rest[0];
  if (is_line_end(c)) return after_line_end(rest, 0);
  if (const size_t simple = kLetters.find(c); simple != std::string_view::npos) {
    text += kMeanings[simple];
    return 1;
  }
  if (c == 'N') fail_at(location, "characters cannot be given by name; use \\u and the number");
  const bool is_octal = c >= '0' && c <= '7';
  const size_t width = is_octal ? 3 : c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
  if (width == 0) {
    text += '\\';
    return 0;
  }
  const std::string_view digits = rest.substr(is_octal ? 0 : 1, width);
  uint32_t code = 0;
  const size_t length = scan_number(digits, code, is_octal ? 8 : 16).length;
  if ((!is_octal && length != width) || code > 0x10FFFF) {
    fail_at(location, "'\\{}' must be followed by {} hexadecimal digits of a character", c, width);
  }
  if (as_bytes && width <= 3) {
    text += static_cast<char>(code);
  } else {
    append_utf8(code, text);
  }
  return length + (is_octal ? 0 : 1);
}

}  // namespace

Scalar number_value(const Expr& literal, bool negated) {
  std::string plain(literal.text);
  std::erase(plain, '_');
  std::string_view digits = plain;
  const int base = base_of(digits);
  if (base == 10 && digits.find_first_of(".eEjJ") != std::string_view::npos) {
    const double value = negated ? -real_value(digits) : real_value(digits);
    return (digits.back() | 0x20) == 'j' ? Scalar::complex(negated ? -0.0 : 0.0, value) : value;
  }
  if (base != 10) digits.remove_prefix(2);
  uint64_t magnitude = 0;
  const Numeral numeral = scan_number(digits, magnitude, base);
  if (digits.empty() || numeral.length != digits.size()) {
    fail_at(literal.location, "'{}' is not a number", literal.text);
  }
  const uint64_t largest = uint64_t{std::numeric_limits<int64_t>::max()} + (negated ? 1 : 0);
  if (!numeral.fits || magnitude > largest) {
    fail_at(literal.location, "this number does not fit in the 64 bits of an int");
  }
  return static_cast<int64_t>(negated ? 0 - magnitude : magnitude);
}

void decode_string(Location content, bool is_raw, bool escapes_are_bytes, std::string& text) {
  const std::string_view written = text_at(content);
  for (size_t at = 0; at < written.size();) {
    if (is_line_end(written[at])) {
      text += '\n';
      at = after_line_end(written, at);
    } else if (written[at] == '\\' && !is_raw) {
      const auto begin = static_cast<uint32_t>(content.begin + at++);
      at += decode_escape(written.substr(at), {content.source, begin, begin + 2}, escapes_are_bytes,
                          text);
    } else {
      text += written[at++];
    }
  }
}

}  // namespace rl::frontend
