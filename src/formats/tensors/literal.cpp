#include "formats/tensors/literal.h"

#include <algorithm>
#include <cctype>

#include "base/large_stack.h"
#include "base/limits.h"
#include "base/numerals.h"
#include "formats/conform.h"

namespace rl::formats {
namespace {

/// Whether all of `text` is one number, which then is in `number`.
template <typename Number, typename... Base>
bool parse_number(std::string_view text, Number& number, Base... base) {
  const Numeral numeral = scan_number(text, number, base...);
  if (text.empty() || numeral.length != text.size()) return false;
  RL_CHECK(numeral.fits, "the number {} is out of range", text);
  return true;
}

void append_utf8(std::string& text, uint32_t code) {
  RL_CHECK(code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF), "{:#x} is not a character", code);
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr uint32_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLeads[trailing] | code >> 6 * trailing);
  for (int i = trailing; i-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

/// "2j" or "1-2j", without the "j".
std::optional<Value> parse_complex(std::string_view word) {
  double real = 0;
  double imaginary = 0;
  if (parse_number(word, imaginary)) return Value(Scalar::complex(0, imaginary));
  const Numeral first = scan_number(word, real);
  word.remove_prefix(first.length);
  if (!first.is_valid() || !(word.starts_with('+') || word.starts_with('-'))) return std::nullopt;
  if (!parse_number(word.substr(word.starts_with('+') ? 1 : 0), imaginary)) return std::nullopt;
  return Value(Scalar::complex(real, imaginary));
}

std::optional<Value> parse_word(std::string word) {
  if (word == "None") return Value();
  if (word == "True" || word == "False") return word == "True";
  if (word.starts_with('+')) word.erase(0, 1);
  std::erase(word, '_');
  if (int64_t integer = 0; parse_number(word, integer) ||
                           (word.starts_with("0x") && parse_number(word.substr(2), integer, 16))) {
    return integer;
  }
  if (double real = 0; parse_number(word, real)) return real;
  if (!word.ends_with('j')) return std::nullopt;
  word.pop_back();
  return parse_complex(word);
}

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  Value run() {
    Value value = parse(0);
    skip_spaces();
    RL_CHECK(rest_.empty(), "unexpected '{:.20}' after the value", rest_);
    return value;
  }

 private:
  Value parse(int depth) {
    RL_CHECK(depth <= kMaxNesting, "it is nested past the limit of {} levels", kMaxNesting);
    if (accept('[')) return infer_list(parse_items(']', depth));
    if (accept('{')) return infer_dict(parse_items('}', depth));
    if (accept('(')) {
      Values items = parse_items(')', depth);
      if (items.size() == 1 && !ended_in_comma_) return items[0];
      return make_ref<Tuple>(std::move(items));
    }
    if (accept('\'')) return parse_string('\'');
    if (accept('"')) return parse_string('"');
    const std::string_view word = take(rest_.find_first_of(",:)]} \t\r\n"));
    RL_CHECK(!word.empty(), "a value is missing");
    std::optional<Value> value = parse_word(std::string(word));
    RL_CHECK(value, "'{:.40}' is not a number, True, False, None or a quoted string", word);
    return std::move(*value);
  }

  Values parse_items(char close, int depth) {
    Values items;
    bool comma = true;
    while (!accept(close)) {
      RL_CHECK(comma, "expected ',' or '{}'", close);
      items.push_back(parse(depth + 1));
      if (close == '}') {
        RL_CHECK(accept(':'), "expected ':' after a key");
        items.push_back(parse(depth + 1));
      }
      comma = accept(',');
    }
    ended_in_comma_ = comma;
    return items;
  }

  std::string parse_string(char quote) {
    std::string text;
    for (char c = next_in_string(); c != quote; c = next_in_string()) {
      if (c == '\\') {
        parse_escape(text);
      } else {
        text += c;
      }
    }
    return text;
  }

  void parse_escape(std::string& text) {
    constexpr std::string_view kEscapes = "\\'\"abfnrtv";
    constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
    uint32_t code = 0;
    if (const size_t digits = std::min(rest_.substr(0, 3).find_first_not_of("01234567"), size_t{3});
        digits > 0 && parse_number(take(digits), code, 8)) {
      return append_utf8(text, code);
    }
    const char c = next_in_string();
    if (const size_t simple = kEscapes.find(c); simple != kEscapes.npos) {
      text += kMeanings[simple];
    } else if (c == 'x' || c == 'u' || c == 'U') {
      const size_t digits = c == 'x' ? 2 : c == 'u' ? 4 : 8;
      RL_CHECK(parse_number(take(digits), code, 16), "\\{} needs {} hexadecimal digits", c, digits);
      append_utf8(text, code);
    } else {
      text += {'\\', c};
    }
  }

  char next_in_string() {
    RL_CHECK(!rest_.empty(), "a string lacks its closing quote");
    return take(1)[0];
  }

  /// Up to `count` characters.
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_spaces() { take(rest_.find_first_not_of(" \t\r\n")); }

  bool accept(char c) {
    skip_spaces();
    return rest_.starts_with(c) && !take(1).empty();
  }

  std::string_view rest_;
  /// Of the list of items that was closed last.
  bool ended_in_comma_ = false;
};

}  // namespace

Value parse_literal(std::string_view text) {
  Value value;
  run_on_large_stack([&] { value = LiteralParser(text).run(); });
  return value;
}

}  // namespace rl::formats
