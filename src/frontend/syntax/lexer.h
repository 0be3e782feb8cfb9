#pragma once

#include <vector>

#include "frontend/syntax/tree.h"

namespace rl::frontend {

enum class TokenKind : uint8_t {
  /// Keywords too.
  kName,
  kNumber,
  /// With its prefix and its quotes.
  kString,
  kSymbol,
  kNewline,
  kIndent,
  kDedent,
  kEnd,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  /// Empty for the tokens of layout, so that text alone tells any keyword or symbol.
  std::string_view text;
  Location location;
};

/// Cuts a range of a source into tokens, one at a time.
class Lexer {
 public:
  /// Lines and their indentation mean nothing in a `bracketed` range.
  Lexer(Location range, bool bracketed);

  Token next();
  /// What follows `# type:` in each such comment passed so far.
  Span<Location> type_comments() const { return type_comments_; }

 private:
  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  Location from(size_t begin) const;
  Token token(TokenKind kind, size_t begin) const;
  Token layout(TokenKind kind) const { return token(kind, at_); }

  void skip_space(bool across_lines);
  void skip_comment();
  void start_line();
  Token word();
  Token number();
  Token symbol();

  const ir::Source& source_;
  /// Up to the end of the range.
  std::string_view text_;
  size_t at_;
  int brackets_;
  bool line_is_empty_ = true;
  /// Levels of indentation still to announce: positive to open, negative to close.
  int pending_levels_ = 0;
  std::vector<std::string_view> indents_;
  std::vector<Location> type_comments_;
};

}  // namespace rl::frontend
