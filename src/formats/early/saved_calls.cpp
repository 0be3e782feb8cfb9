#include "formats/early/saved_calls.h"

#include <algorithm>
#include <cctype>

#include "base/deadline.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/numerals.h"

namespace rl::formats {
namespace {

bool continues_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The end of the string, the dotted name or the single character that starts at `at`.
size_t end_of_token(std::string_view code, size_t at) {
  const char first = code[at++];
  if (first == '"' || first == '\'') {
    while (at < code.size() && code[at] != first) at += code[at] == '\\' ? 2 : 1;
    return std::min(at + 1, code.size());
  }
  const auto in_path = [](char c) { return continues_word(c) || c == '.'; };
  while (in_path(first) && at < code.size() && in_path(code[at])) ++at;
  return at;
}

class CallRewriter {
 public:
  CallRewriter(std::string_view code, FunctionRef<std::string(const SavedCall&)> pattern_for)
      : code_(code), pattern_for_(pattern_for) {}

  std::string run() {
    for (size_t at = 0, previous = 0; at < code_.size();
         previous = std::exchange(at, end_of_token(code_, at))) {
      const char c = code_[at];
      if (c == '(' || c == '[' || c == '{') {
        RL_CHECK(open_.size() < kMaxNesting, "its code is nested past the limit of {} levels",
                 kMaxNesting);
        open_.push_back({c == '(' && continues_word(code_[previous]) ? previous : at, {at}});
      } else if (c == ',' && !open_.empty()) {
        open_.back().marks.push_back(at);
      } else if ((c == ')' || c == ']' || c == '}') && !open_.empty()) {
        open_.back().marks.push_back(at);
        close(open_.back());
        open_.pop_back();
      }
    }
    return edited();
  }

 private:
  struct Brackets {
    size_t begin;
    /// Where the brackets and the commas between them are.
    std::vector<size_t> marks;
  };
  /// Each replaces only a call's own name and marks, so no two overlap.
  struct Edit {
    size_t begin;
    size_t end;
    std::string text;
  };

  void close(const Brackets& brackets) {
    const std::vector<size_t>& marks = brackets.marks;
    if (brackets.begin == marks[0]) return;
    Deadline::check();
    SavedCall call{code_.substr(brackets.begin, marks[0] - brackets.begin), brackets.begin, {}};
    for (size_t i = 1; i < marks.size(); ++i) {
      std::string_view argument = code_.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1);
      argument.remove_prefix(std::min(argument.find_first_not_of(' '), argument.size()));
      call.arguments.push_back(argument);
    }
    const std::string pattern = pattern_for_(call);
    if (pattern.empty()) return;
    size_t done = 0;
    for (size_t i = 0, place = 0;
         i + 1 < marks.size() && (place = pattern.find("{}", done)) != pattern.npos; ++i) {
      const bool has_space = i > 0 && code_[marks[i] + 1] == ' ';
      edits_.push_back({i == 0 ? brackets.begin : marks[i], marks[i] + (has_space ? 2 : 1),
                        pattern.substr(done, place - done)});
      done = place + 2;
    }
    edits_.push_back({marks.back(), marks.back() + 1, pattern.substr(done)});
  }

  std::string edited() {
    std::ranges::sort(edits_, {}, &Edit::begin);
    std::string text;
    size_t done = 0;
    for (const Edit& edit : edits_) {
      text.append(code_.substr(done, edit.begin - done)).append(edit.text);
      done = edit.end;
    }
    return text.append(code_.substr(done));
  }

  std::string_view code_;
  FunctionRef<std::string(const SavedCall&)> pattern_for_;
  std::vector<Brackets> open_;
  std::vector<Edit> edits_;
};

}  // namespace

std::string with_calls_rewritten(std::string_view code,
                                 FunctionRef<std::string(const SavedCall&)> pattern_for) {
  return CallRewriter(code, pattern_for).run();
}

std::string with_constants_renumbered(std::string_view code,
                                      FunctionRef<size_t(size_t)> renumbered) {
  constexpr std::string_view kConstant = "CONSTANTS.c";
  std::string text;
  for (size_t at = 0; at < code.size();) {
    const std::string_view token = code.substr(at, end_of_token(code, at) - at);
    at += token.size();
    if (!token.starts_with(kConstant)) {
      text += token;
      continue;
    }
    size_t number = 0;
    const Numeral numeral = scan_number(token.substr(kConstant.size()), number);
    RL_CHECK(numeral.is_valid(), "the file is damaged: '{:.40}' is not a constant", token);
    text += fmt::format("{}{}{}", kConstant, renumbered(number),
                        token.substr(kConstant.size() + numeral.length));
  }
  return text;
}

std::vector<std::string_view> outer_statements(std::string_view code) {
  std::vector<std::string_view> statements;
  size_t begin = 0;
  for (size_t at = 1; at <= code.size(); ++at) {
    if (at < code.size() && (code[at - 1] != '\n' || code[at] == ' ' || code[at] == '\n')) continue;
    statements.push_back(code.substr(begin, at - begin));
    begin = at;
  }
  return statements;
}

bool is_identifier(std::string_view name) {
  constexpr std::string_view kKeywords[] = {
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, continues_word) && std::ranges::count(kKeywords, name) == 0;
}

}  // namespace rl::formats
