#pragma once

#include <string>

#include "base/small_vector.h"
#include "frontend/syntax/lexer.h"

namespace rl::frontend {

/// What a file of code is written in.
enum class Dialect : uint8_t {
  kPython,
  /// What torch.jit.save prints.
  kSaved,
};

/// `import target as name`, or `from module import member as name`, whose target is both joined.
struct Import {
  /// "*" for every name in the target.
  std::string_view name;
  std::string target;
};

/// Parses one range of a source, by recursive descent.
class Parser {
 public:
  /// A `bracketed` range holds an expression, and may be part of a line, a string or a comment.
  Parser(Location range, Dialect dialect, Arena& arena, bool bracketed = false, int depth = 0);

  /// The whole of a bracketed range.
  const Expr& whole_expression();
  /// These take a range that starts with what they are named for, and ignore the rest of it.
  const Stmt& statement();
  const Signature& function_header();
  Exprs class_bases();
  std::vector<Import> imports();

 private:
  using enum ExprKind;
  using ExprList = SmallVector<const Expr*, 8>;
  using StmtList = std::vector<const Stmt*>;
  using Parameters = SmallVector<Parameter, 8>;

  bool at(TokenKind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }
  Token advance();
  bool accept(std::string_view text) { return at(text) && (advance(), true); }
  void expect(std::string_view text);
  std::string_view name();
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
  [[noreturn]] void refuse(std::string_view what) const;
  /// From `start` to the end of the last token taken.
  Location since(Location start) const { return {start.source, start.begin, taken_up_to_}; }
  Parser inner(Location range) const { return {range, dialect_, arena_, true, depth_ + 1}; }

  // Statements, in parser.cpp.
  void line(StmtList& statements);
  Stmts block();
  Stmts block_after_colon();
  Stmt simple_statement();
  Stmt assignment();
  Stmt if_statement();
  Stmt loop();
  Stmt with_statement();
  Stmt definition();
  Parameters parameters();
  void apply_type_comments(Signature& signature, Parameters& parameters, uint32_t header_end);
  std::string dotted_name();

  // Expressions, in expression_parser.cpp.
  const Expr* make(ExprKind kind, Location location, Exprs items = {}, std::string_view text = {});
  bool at_expression() const;
  const Expr* one_or_tuple(const Expr* (Parser::*item)());
  const Expr* expressions() { return one_or_tuple(&Parser::starred_expression); }
  const Expr* starred_expression();
  const Expr* target();
  const Expr* expression();
  const Expr* disjunction();
  const Expr* conjunction();
  const Expr* negation();
  const Expr* comparison();
  std::string_view comparison_operator();
  const Expr* binary(int weakest);
  const Expr* unary();
  const Expr* postfix();
  void arguments(ExprList& items);
  const Expr* subscript();
  const Expr* atom();
  const Expr* display(ExprKind kind, std::string_view closer);
  const Expr* dict_display();
  void clauses(ExprList& items);
  const Expr* strings();
  void formatted_string(Location content, bool is_raw, ExprList& pieces);
  const Expr* string_piece(Location content, bool is_raw);

  Lexer lexer_;
  Dialect dialect_;
  Arena& arena_;
  int depth_;
  Token token_;
  uint32_t taken_up_to_;
};

}  // namespace rl::frontend
