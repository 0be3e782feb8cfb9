#include "frontend/syntax/parser.h"

#include <utility>

#include "base/limits.h"
#include "frontend/diagnostics.h"

namespace rl::frontend {
namespace {

constexpr std::string_view kPythonOnlyStatements[] = {"try",  "global", "nonlocal", "import",
                                                      "from", "class",  "async"};

bool is_augmented_assignment(const Token& token) {
  const std::string_view text = token.text;
  return token.kind == TokenKind::kSymbol && text.size() > 1 && text.back() == '=' &&
         text != "==" && text != "!=" && text != "<=" && text != ">=";
}

}  // namespace

Parser::Parser(Location range, Dialect dialect, Arena& arena, bool bracketed, int depth)
    : lexer_(range, bracketed),
      dialect_(dialect),
      arena_(arena),
      depth_(depth),
      token_(lexer_.next()),
      taken_up_to_(range.begin) {}

Token Parser::advance() {
  if (!token_.text.empty()) taken_up_to_ = token_.location.end;
  return std::exchange(token_, lexer_.next());
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

std::string_view Parser::name() {
  if (!at(TokenKind::kName)) fail_expecting("a name");
  return advance().text;
}

void Parser::fail_expecting(std::string_view wanted) const {
  if (at(TokenKind::kIndent)) fail_at(token_.location, "this line is indented for no reason");
  const std::string found = at(TokenKind::kString) ? "a string"
                            : token_.text.empty()  ? "the end of the line"
                                                   : fmt::format("'{}'", token_.text);
  fail_at(token_.location, "invalid syntax: expected {}, but found {}", wanted, found);
}

void Parser::refuse(std::string_view what) const {
  fail_at(token_.location, "{} is not supported in TorchScript", what);
}

const Stmt& Parser::statement() {
  StmtList statements;
  line(statements);
  return *statements.front();
}

void Parser::line(StmtList& statements) {
  const Stmt compound = at("if")                   ? if_statement()
                        : at("for") || at("while") ? loop()
                        : at("with")               ? with_statement()
                        : at("def")                ? definition()
                                                   : Stmt{StmtKind::kPass};
  if (compound.kind != StmtKind::kPass) return statements.push_back(arena_.keep(compound));
  do {
    const Location start = token_.location;
    Stmt simple = simple_statement();
    simple.location = since(start);
    statements.push_back(arena_.keep(simple));
  } while (accept(";") && !at(TokenKind::kNewline));
  if (!at(TokenKind::kNewline)) fail_expecting("the end of the line");
  advance();
}

Stmts Parser::block() {
  expect(":");
  return block_after_colon();
}

Stmts Parser::block_after_colon() {
  const Nesting nesting(depth_, kMaxNesting, token_.location, "blocks are");
  StmtList statements;
  if (at(TokenKind::kNewline)) {
    advance();
    if (!at(TokenKind::kIndent)) fail_at(token_.location, "expected an indented block");
    advance();
    while (!at(TokenKind::kDedent)) line(statements);
    advance();
  } else {
    line(statements);
  }
  return arena_.copy(Stmts(statements));
}

Stmt Parser::simple_statement() {
  if (accept("pass")) return {StmtKind::kPass};
  if (accept("break")) return {StmtKind::kBreak};
  if (accept("continue")) return {StmtKind::kContinue};
  if (accept("return")) {
    return {.kind = StmtKind::kReturn, .value = at_expression() ? expressions() : nullptr};
  }
  if (accept("raise")) {
    const Expr* exception = at_expression() ? expression() : nullptr;
    if (at("from")) refuse("'raise ... from'");
    return {.kind = StmtKind::kRaise, .value = exception};
  }
  if (accept("assert")) {
    Stmt statement{.kind = StmtKind::kAssert, .value = expression()};
    if (accept(",")) statement.targets = arena_.copy(Exprs{expression()});
    return statement;
  }
  if (accept("del")) return {.kind = StmtKind::kDelete, .value = expressions()};
  for (const std::string_view keyword : kPythonOnlyStatements) {
    if (dialect_ == Dialect::kPython && at(keyword))
      refuse(fmt::format("'{}' inside a function", keyword));
  }
  return assignment();
}

Stmt Parser::assignment() {
  const Expr* value = expressions();
  if (accept(":")) {
    Stmt statement{.kind = StmtKind::kAssign, .targets = arena_.copy(Exprs{value})};
    statement.annotation = expression();
    if (accept("=")) statement.value = expressions();
    return statement;
  }
  if (is_augmented_assignment(token_)) {
    Stmt statement{.kind = StmtKind::kAugmented, .targets = arena_.copy(Exprs{value})};
    statement.text = advance().text;
    statement.text.remove_suffix(1);
    statement.value = expressions();
    return statement;
  }
  ExprList targets;
  while (accept("=")) targets.push_back(std::exchange(value, expressions()));
  return {.kind = targets.empty() ? StmtKind::kExpression : StmtKind::kAssign,
          .value = value,
          .targets = arena_.copy(Exprs(targets))};
}

Stmt Parser::if_statement() {
  const Location start = advance().location;
  Stmt statement{.kind = StmtKind::kIf, .value = expression()};
  statement.location = since(start);
  statement.body = block();
  if (at("elif")) {
    const Nesting nesting(depth_, kMaxNesting, token_.location, "'elif' branches are");
    statement.otherwise = arena_.copy(Stmts{arena_.keep(if_statement())});
  } else if (accept("else")) {
    statement.otherwise = block();
  }
  return statement;
}

Stmt Parser::loop() {
  const Token keyword = advance();
  Stmt statement{keyword.text == "for" ? StmtKind::kFor : StmtKind::kWhile};
  if (statement.kind == StmtKind::kFor) {
    statement.targets = arena_.copy(Exprs{one_or_tuple(&Parser::target)});
    expect("in");
  }
  statement.value = expressions();
  statement.location = since(keyword.location);
  statement.body = block();
  if (at("else")) refuse("'else' after a loop");
  return statement;
}

Stmt Parser::with_statement() {
  const Nesting nesting(depth_, kMaxNesting, token_.location, "blocks are");
  advance();
  Stmt statement{.kind = StmtKind::kWith, .value = expression()};
  statement.location = statement.value->location;
  if (accept("as")) statement.targets = arena_.copy(Exprs{target()});
  statement.body = at(",") ? arena_.copy(Stmts{arena_.keep(with_statement())}) : block();
  return statement;
}

Stmt Parser::definition() {
  Stmt statement{.kind = StmtKind::kDef, .signature = &function_header()};
  statement.location = statement.signature->location;
  statement.body = block_after_colon();
  return statement;
}

const Signature& Parser::function_header() {
  expect("def");
  Signature signature{.location = token_.location};
  signature.name = name();
  Parameters declared = parameters();
  const uint32_t header_end = taken_up_to_;
  if (accept("->")) signature.result = expression();
  // With the token after the colon, the lexer has passed the comments above the first statement.
  expect(":");
  if (dialect_ == Dialect::kPython) apply_type_comments(signature, declared, header_end);
  signature.parameters = arena_.copy(Span<Parameter>(declared));
  return *arena_.keep(signature);
}

Parser::Parameters Parser::parameters() {
  Parameters declared;
  bool keyword_only = false;
  expect("(");
  while (!at(")")) {
    if (at("**")) refuse("a '**' parameter");
    if (accept("*")) {
      if (!at(",")) refuse("a '*' parameter");
      keyword_only = true;
    } else if (!accept("/")) {
      Parameter parameter{.location = token_.location, .keyword_only = keyword_only};
      parameter.name = name();
      if (accept(":")) parameter.annotation = expression();
      if (accept("=")) parameter.default_value = expression();
      declared.push_back(parameter);
    }
    if (!accept(",")) break;
  }
  expect(")");
  return declared;
}

void Parser::apply_type_comments(Signature& signature, Parameters& parameters,
                                 uint32_t header_end) {
  // The comment may also stand below a docstring.
  Lexer ahead = lexer_;
  if (at(TokenKind::kNewline) && ahead.next().kind == TokenKind::kIndent &&
      ahead.next().kind == TokenKind::kString) {
    ahead.next();
  }
  size_t passed = 0;
  for (const Location comment : ahead.type_comments()) {
    if (comment.begin < signature.location.begin) continue;
    if (comment.begin < header_end) {
      while (passed < parameters.size() && parameters[passed].location.begin < comment.begin) {
        ++passed;
      }
      if (passed > 0) parameters[passed - 1].annotation = &inner(comment).whole_expression();
    } else if (text_at(comment).starts_with('(')) {
      Parser parser = inner(comment);
      ExprList types;
      parser.expect("(");
      parser.arguments(types);
      parser.expect("->");
      signature.result = &parser.whole_expression();
      if (types.size() == 1 && types[0]->is(ExprKind::kEllipsis)) return;
      const bool omits_self = types.size() + 1 == parameters.size() && parameters[0].name == "self";
      if (types.size() != parameters.size() && !omits_self) {
        fail_at(comment, "the type comment has {}, but the function has {}",
                counted(types.size(), "type"), counted(parameters.size(), "parameter"));
      }
      for (size_t i = 0; i < types.size(); ++i) {
        parameters[i + (omits_self ? 1 : 0)].annotation = types[i];
      }
      return;
    }
  }
}

Exprs Parser::class_bases() {
  expect("class");
  name();
  ExprList bases;
  if (accept("(")) arguments(bases);
  return arena_.copy(Exprs(bases));
}

std::string Parser::dotted_name() {
  std::string path;
  while (at(".") || at("...")) path += advance().text;
  if (!at("import")) path += name();
  while (accept(".")) path.append(".").append(name());
  return path;
}

std::vector<Import> Parser::imports() {
  std::vector<Import> found;
  do {
    const std::string module = accept("from") ? dotted_name() : "";
    expect("import");
    if (accept("*")) return {{"*", module}};
    accept("(");
    do {
      if (at(")")) break;
      const std::string_view first = token_.text;
      const std::string path = (module.empty() ? "" : module + ".") + dotted_name();
      // `import a.b` binds `a` itself.
      found.push_back(accept("as") ? Import{name(), path}
                                   : Import{first, module.empty() ? std::string(first) : path});
    } while (accept(","));
    accept(")");
  } while (accept(";") && (at("import") || at("from")));
  return found;
}

}  // namespace rl::frontend
