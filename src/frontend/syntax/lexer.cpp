#include "frontend/syntax/lexer.h"

#include "frontend/diagnostics.h"
#include "frontend/syntax/characters.h"

namespace rl::frontend {

Lexer::Lexer(Location range, bool bracketed)
    : source_(*range.source),
      text_(std::string_view(source_.text).substr(0, range.end)),
      at_(range.begin),
      brackets_(bracketed ? 1 : 0),
      indents_{indentation_before(text_, at_)} {}

Location Lexer::from(size_t begin) const {
  return {&source_, static_cast<uint32_t>(begin), static_cast<uint32_t>(at_)};
}

Token Lexer::token(TokenKind kind, size_t begin) const {
  return {kind, text_.substr(begin, at_ - begin), from(begin)};
}

Token Lexer::next() {
  if (pending_levels_ != 0) {
    const bool opens = pending_levels_ > 0;
    pending_levels_ += opens ? -1 : 1;
    return layout(opens ? TokenKind::kIndent : TokenKind::kDedent);
  }
  skip_space(brackets_ > 0);
  if (at_ == text_.size() || is_line_end(peek())) {
    if (brackets_ > 0 || line_is_empty_) return layout(TokenKind::kEnd);
    const Token newline = layout(TokenKind::kNewline);
    start_line();
    return newline;
  }
  line_is_empty_ = false;
  if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return number();
  return is_name_character(peek()) || is_quote(peek()) ? word() : symbol();
}

void Lexer::skip_space(bool across_lines) {
  for (;;) {
    const char c = peek();
    if (is_blank(c) || (across_lines && is_line_end(c))) {
      ++at_;
    } else if (c == '#') {
      skip_comment();
    } else if (c == '\\' && is_line_end(peek(1))) {
      at_ = after_line_end(text_, at_ + 1);
    } else {
      return;
    }
  }
}

void Lexer::skip_comment() {
  constexpr std::string_view kMark = "type:";
  size_t begin = at_ + 1;
  at_ = end_of_line(text_, at_);
  const auto skip_blanks = [&] {
    while (begin < at_ && is_blank(text_[begin])) ++begin;
  };
  skip_blanks();
  if (!text_.substr(begin).starts_with(kMark)) return;
  begin += kMark.size();
  skip_blanks();
  if (!text_.substr(begin).starts_with("ignore")) type_comments_.push_back(from(begin));
}

void Lexer::start_line() {
  skip_space(true);
  line_is_empty_ = true;
  const std::string_view indent =
      at_ == text_.size() ? indents_.front() : indentation_before(text_, at_);
  if (!indent.starts_with(indents_.back()) && !indents_.back().starts_with(indent)) {
    fail_at(from(at_), "the indentation mixes tabs and spaces in a way that is ambiguous");
  }
  if (indent.size() > indents_.back().size()) {
    indents_.push_back(indent);
    pending_levels_ = 1;
  }
  while (indents_.size() > 1 && indent.size() < indents_.back().size()) {
    indents_.pop_back();
    --pending_levels_;
  }
  if (indent != indents_.back()) fail_at(from(at_), "the indentation matches no enclosing block");
}

Token Lexer::word() {
  const size_t begin = at_;
  while (is_name_character(peek())) ++at_;
  const std::string_view prefix = text_.substr(begin, at_ - begin);
  if (!is_quote(peek()) || prefix.size() > 2 ||
      prefix.find_first_not_of("rRbBfFuU") != std::string_view::npos) {
    return token(TokenKind::kName, begin);
  }
  at_ = after_string(source_, at_);
  if (at_ > text_.size()) fail_at(from(begin), "this string is never closed");
  return token(TokenKind::kString, begin);
}

Token Lexer::number() {
  const size_t begin = at_;
  const auto digits = [&] {
    while (is_digit(peek()) || peek() == '_') ++at_;
  };
  if (peek() == '0' && std::string_view("xXoObB").find(peek(1)) != std::string_view::npos) {
    while (is_name_character(peek())) ++at_;
    return token(TokenKind::kNumber, begin);
  }
  digits();
  if (peek() == '.') {
    ++at_;
    digits();
  }
  const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
  if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
    at_ += 1 + sign;
    digits();
  }
  if (peek() == 'j' || peek() == 'J') ++at_;
  return token(TokenKind::kNumber, begin);
}

Token Lexer::symbol() {
  const size_t begin = at_++;
  const char c = text_[begin];
  switch (c) {
    case '(':
    case '[':
    case '{': ++brackets_; break;
    case ')':
    case ']':
    case '}': brackets_ = std::max(brackets_ - 1, 0); break;
    case ',':
    case ';':
    case ':':
    case '~': break;
    case '.': at_ += peek() == '.' && peek(1) == '.' ? 2 : 0; break;
    case '-': at_ += peek() == '>' || peek() == '=' ? 1 : 0; break;
    case '*':
    case '/':
    case '<':
    case '>': at_ += peek() == c ? 1 : 0; [[fallthrough]];
    case '+':
    case '%':
    case '&':
    case '|':
    case '^':
    case '@':
    case '=':
    case '!': at_ += peek() == '=' ? 1 : 0; break;
    default:
      fail_at(from(begin), "stray {} in the code",
              c > ' ' && c < 0x7F ? fmt::format("'{}'", c) : fmt::format("byte {:#04x}", int{c}));
  }
  return token(TokenKind::kSymbol, begin);
}

}  // namespace rl::frontend
