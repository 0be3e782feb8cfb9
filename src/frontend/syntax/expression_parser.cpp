#include "base/limits.h"
#include "frontend/diagnostics.h"
#include "frontend/syntax/characters.h"
#include "frontend/syntax/literals.h"
#include "frontend/syntax/parser.h"

namespace rl::frontend {
namespace {

/// Each is compared with every parameter.
constexpr int kMostKeywords = 1000;

/// How tightly an arithmetic operator binds. Zero for any other token.
int precedence(const Token& token) {
  const std::string_view text = token.text;
  if (token.kind != TokenKind::kSymbol || text.back() == '=') return 0;
  switch (text[0]) {
    case '|': return 1;
    case '^': return 2;
    case '&': return 3;
    case '<':
    case '>': return text.size() == 2 ? 4 : 0;
    case '+':
    case '-': return text.size() == 1 ? 5 : 0;
    case '*':
    case '/':
    case '%':
    case '@': return 6;
    default: return 0;
  }
}

bool is_reserved(std::string_view word) {
  constexpr std::string_view kReserved[] = {"if",  "else", "elif", "for", "in",  "is",
                                            "and", "or",   "not",  "as",  "def", "return"};
  return std::find(std::begin(kReserved), std::end(kReserved), word) != std::end(kReserved);
}

Location part_of(Location whole, size_t begin, size_t end) {
  return {whole.source, static_cast<uint32_t>(whole.begin + begin),
          static_cast<uint32_t>(whole.begin + end)};
}

/// Where the expression that starts at `at` in an f-string ends.
size_t end_of_field(Location content, size_t at) {
  const std::string_view text = text_at(content);
  for (int brackets = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_quote(c)) at = after_string(*content.source, content.begin + at) - content.begin - 1;
    if (brackets == 0 && c == '}') return at;
    if (brackets == 0 && (c == ':' || (c == '!' && !text.substr(at).starts_with("!=")))) {
      fail_at(part_of(content, at, at + 1),
              "conversions and format specifications are not supported in TorchScript");
    }
    if (c == '(' || c == '[' || c == '{') ++brackets;
    if (c == ')' || c == ']' || c == '}') --brackets;
  }
  fail_at(content, "a '{{' in this f-string is never closed");
}

}  // namespace

const Expr* Parser::make(ExprKind kind, Location location, Exprs items, std::string_view text) {
  int height = 1;
  for (const Expr* item : items) height = std::max(height, item->height + 1);
  if (height > kMaxNesting) {
    fail_at(location, "expressions are nested past the limit of {} levels", kMaxNesting);
  }
  return arena_.keep(Expr{kind, static_cast<uint16_t>(height), location, text, arena_.copy(items)});
}

const Expr& Parser::whole_expression() {
  const Expr* result = expressions();
  if (!at(TokenKind::kEnd)) fail_expecting("nothing more");
  return *result;
}

bool Parser::at_expression() const {
  if (at(TokenKind::kName)) return at("not") || !is_reserved(token_.text);
  return at(TokenKind::kNumber) || at(TokenKind::kString) || at("(") || at("[") || at("{") ||
         at("-") || at("+") || at("~") || at("*") || at("...");
}

const Expr* Parser::one_or_tuple(const Expr* (Parser::*item)()) {
  const Location start = token_.location;
  const Expr* first = (this->*item)();
  if (!at(",")) return first;
  ExprList items{first};
  while (accept(",") && (at_expression() || at(":"))) items.push_back((this->*item)());
  return make(kTuple, since(start), items);
}

const Expr* Parser::starred_expression() { return at("*") ? target() : expression(); }

const Expr* Parser::target() {
  const Location start = token_.location;
  if (!accept("*")) return binary(1);
  const Expr* operand = binary(1);
  return make(kStarred, since(start), {operand});
}

const Expr* Parser::expression() {
  const Location start = token_.location;
  const Nesting nesting(depth_, kMaxNesting, start, "expressions are");
  const Expr* chosen = disjunction();
  if (!accept("if")) return chosen;
  const Expr* condition = disjunction();
  expect("else");
  const Expr* other = expression();
  return make(kConditional, since(start), {condition, chosen, other});
}

const Expr* Parser::disjunction() {
  const Location start = token_.location;
  const Expr* left = conjunction();
  while (accept("or")) {
    const Expr* right = conjunction();
    left = make(kOr, since(start), {left, right});
  }
  return left;
}

const Expr* Parser::conjunction() {
  const Location start = token_.location;
  const Expr* left = negation();
  while (accept("and")) {
    const Expr* right = negation();
    left = make(kAnd, since(start), {left, right});
  }
  return left;
}

const Expr* Parser::negation() {
  const Location start = token_.location;
  if (!accept("not")) return comparison();
  const Nesting nesting(depth_, kMaxNesting, start, "expressions are");
  const Expr* operand = negation();
  return make(kNot, since(start), {operand});
}

std::string_view Parser::comparison_operator() {
  if (accept("is")) return accept("not") ? "is not" : "is";
  if (accept("not")) {
    expect("in");
    return "not in";
  }
  const bool compares =
      at("==") || at("!=") || at("<") || at(">") || at("<=") || at(">=") || at("in");
  return compares ? advance().text : "";
}

const Expr* Parser::comparison() {
  const Location start = token_.location;
  const Expr* left = binary(1);
  ExprList links;
  for (std::string_view symbol; !(symbol = comparison_operator()).empty();) {
    const Expr* right = binary(1);
    links.push_back(
        make(kBinary, since(links.empty() ? start : left->location), {left, right}, symbol));
    left = right;
  }
  if (links.size() > 1) return make(kChain, since(start), links);
  return links.empty() ? left : links[0];
}

const Expr* Parser::binary(int weakest) {
  const Location start = token_.location;
  const Expr* left = unary();
  for (int strength = 0; (strength = precedence(token_)) >= weakest;) {
    const std::string_view symbol = advance().text;
    const Expr* right = binary(strength + 1);
    left = make(kBinary, since(start), {left, right}, symbol);
  }
  return left;
}

const Expr* Parser::unary() {
  const Location start = token_.location;
  const Expr* base = at("-") || at("+") || at("~") ? nullptr : postfix();
  if (base != nullptr && !at("**")) return base;
  const Nesting nesting(depth_, kMaxNesting, start, "expressions are");
  const std::string_view symbol = advance().text;
  const Expr* operand = unary();
  return base != nullptr ? make(kBinary, since(start), {base, operand}, symbol)
                         : make(kUnary, since(start), {operand}, symbol);
}

const Expr* Parser::postfix() {
  const Location start = token_.location;
  for (const Expr* result = atom();;) {
    if (accept(".")) {
      const std::string_view member = name();
      result = make(kAttribute, since(start), {result}, member);
    } else if (accept("(")) {
      ExprList items{result};
      arguments(items);
      result = make(kCall, since(start), items);
    } else if (accept("[")) {
      const Expr* index = one_or_tuple(&Parser::subscript);
      expect("]");
      result = make(kSubscript, since(start), {result, index});
    } else {
      return result;
    }
  }
}

void Parser::arguments(ExprList& items) {
  int keywords = 0;
  while (!at(")")) {
    if (at("**")) refuse("a '**' argument");
    const Location start = token_.location;
    const Expr* argument = starred_expression();
    if (argument->is(kName) && accept("=")) {
      const Expr* value = expression();
      argument = make(kKeyword, since(start), {value}, argument->text);
      if (++keywords > kMostKeywords)
        fail_at(start, "this call is past the limit of {} keywords", kMostKeywords);
    } else if (keywords > 0) {
      fail_at(argument->location, "a positional argument cannot follow a keyword argument");
    } else if (at("for")) {
      ExprList parts{argument};
      clauses(parts);
      argument = make(kListComprehension, since(start), parts);
    }
    items.push_back(argument);
    if (!accept(",")) break;
  }
  expect(")");
}

const Expr* Parser::subscript() {
  const Location start = token_.location;
  const auto bound = [&] { return at_expression() ? expression() : make(kNone, token_.location); };
  const Expr* first = at(":") ? bound() : expression();
  if (!accept(":")) return first;
  const Expr* last = bound();
  const Expr* step = accept(":") ? bound() : make(kNone, token_.location);
  return make(kSlice, since(start), {first, last, step});
}

const Expr* Parser::atom() {
  if (at(TokenKind::kString)) return strings();
  if (at("(")) return display(kTuple, ")");
  if (at("[")) return display(kList, "]");
  if (at("{")) return dict_display();
  if (dialect_ == Dialect::kPython && (at("lambda") || at("yield") || at("await"))) {
    refuse(fmt::format("'{}'", token_.text));
  }
  const bool is_name = at(TokenKind::kName) && !is_reserved(token_.text);
  if (!is_name && !at(TokenKind::kNumber) && !at("...")) fail_expecting("an expression");
  const ExprKind kind = at(TokenKind::kNumber)        ? kNumber
                        : at("True")                  ? kTrue
                        : at("False")                 ? kFalse
                        : at("None")                  ? kNone
                        : at("...") || at("Ellipsis") ? kEllipsis
                                                      : kName;
  const Token token = advance();
  return make(kind, token.location, {}, token.text);
}

const Expr* Parser::display(ExprKind kind, std::string_view closer) {
  const Location start = advance().location;
  ExprList items;
  bool has_comma = false;
  while (!at(closer)) {
    items.push_back(starred_expression());
    if (items.size() == 1 && at("for")) {
      clauses(items);
      kind = kListComprehension;
      break;
    }
    if (!accept(",")) break;
    has_comma = true;
  }
  if (at(":")) refuse("':='");
  expect(closer);
  if (kind == kTuple && items.size() == 1 && !has_comma) return items[0];
  return make(kind, since(start), items);
}

const Expr* Parser::dict_display() {
  const Location start = advance().location;
  ExprKind kind = kDict;
  ExprList items;
  while (!at("}")) {
    if (at("**")) refuse("'**' in a dict");
    items.push_back(expression());
    if (!accept(":")) fail_at(since(start), "a set is not supported in TorchScript");
    items.push_back(expression());
    if (items.size() == 2 && at("for")) {
      clauses(items);
      kind = kDictComprehension;
      break;
    }
    if (!accept(",")) break;
  }
  expect("}");
  return make(kind, since(start), items);
}

void Parser::clauses(ExprList& items) {
  while (at("for") || at("if")) {
    const Token keyword = advance();
    if (keyword.text == "if") {
      items.push_back(disjunction());
      continue;
    }
    const Expr* targets = one_or_tuple(&Parser::target);
    expect("in");
    const Expr* iterable = disjunction();
    items.push_back(make(kForClause, since(keyword.location), {targets, iterable}));
  }
}

const Expr* Parser::string_piece(Location content, bool is_raw) {
  std::string text;
  decode_string(content, is_raw, dialect_ == Dialect::kSaved, text);
  return make(kString, content, {}, arena_.keep_text(text));
}

void Parser::formatted_string(Location content, bool is_raw, ExprList& pieces) {
  const std::string_view text = text_at(content);
  for (size_t at = 0; at < text.size();) {
    const size_t brace = std::min(text.find_first_of("{}", at), text.size());
    const bool is_doubled = brace + 1 < text.size() && text[brace + 1] == text[brace];
    pieces.push_back(string_piece(part_of(content, at, brace + (is_doubled ? 1 : 0)), is_raw));
    at = brace + 2;
    if (brace == text.size() || is_doubled) continue;
    if (text[brace] == '}') fail_at(content, "a single '}}' in an f-string must be doubled");
    const size_t end = end_of_field(content, brace + 1);
    pieces.push_back(&inner(part_of(content, brace + 1, end)).whole_expression());
    at = end + 1;
  }
}

const Expr* Parser::strings() {
  const Location start = token_.location;
  ExprList pieces;
  while (at(TokenKind::kString)) {
    const std::string_view prefix = token_.text.substr(0, token_.text.find_first_of("\"'"));
    const auto has = [&](const char* letters) {
      return prefix.find_first_of(letters) != std::string_view::npos;
    };
    if (has("bB")) refuse("a bytes literal");
    const std::string_view quoted = token_.text.substr(prefix.size());
    const size_t quotes = quoted.size() >= 6 && quoted[1] == quoted[0] ? 3 : 1;
    const Location content =
        part_of(token_.location, prefix.size() + quotes, token_.text.size() - quotes);
    if (has("fF")) {
      formatted_string(content, has("rR"), pieces);
    } else {
      pieces.push_back(string_piece(content, has("rR")));
    }
    advance();
  }
  const bool is_plain = std::all_of(pieces.begin(), pieces.end(),
                                    [](const Expr* piece) { return piece->is(kString); });
  std::string text;
  ExprList fields;
  for (const Expr* piece : pieces) {
    // A brace of the text itself must not reach the pattern.
    if (is_plain ||
        (piece->is(kString) && piece->text.find_first_of("{}") == std::string_view::npos)) {
      text += piece->text;
    } else {
      text += "{}";
      fields.push_back(piece);
    }
  }
  return make(is_plain ? kString : kFormat, since(start), fields, arena_.keep_text(text));
}

}  // namespace rl::frontend
