#pragma once

#include <algorithm>
#include <memory_resource>
#include <string_view>

#include "base/span.h"
#include "ir/source.h"

// The syntax tree. Its nodes lie in an arena, and their text in the source or in that arena.
namespace rl::frontend {

using ir::Location;

enum class ExprKind : uint8_t {
  kName,
  /// `text` as it was written.
  kNumber,
  /// `text` with its escapes decoded.
  kString,
  /// An f-string. `text` has a `{}` for each item.
  kFormat,
  kTrue,
  kFalse,
  kNone,
  kEllipsis,
  /// `0.text`
  kAttribute,
  /// `0(1, 2, ...)`
  kCall,
  /// `text=0` in a call.
  kKeyword,
  /// `*0`
  kStarred,
  /// `0[1]`
  kSubscript,
  /// `0:1:2`, with kNone for what is left out.
  kSlice,
  /// `text 0`
  kUnary,
  /// `0 text 1`, comparisons included.
  kBinary,
  /// `a < b < c`, as the items `a < b` and `b < c`, which share the node `b`.
  kChain,
  kAnd,
  kOr,
  kNot,
  /// `1 if 0 else 2`
  kConditional,
  kTuple,
  kList,
  /// Keys and values in turn.
  kDict,
  /// `[0 1 2 ...]`, where all but the first are clauses.
  kListComprehension,
  /// `{0: 1 2 3 ...}`
  kDictComprehension,
  /// The clause `for 0 in 1`. Any other clause is a condition.
  kForClause,
};

struct Expr;
using Exprs = Span<const Expr*>;

struct Expr {
  bool is(ExprKind wanted) const { return kind == wanted; }
  const Expr& operator[](size_t i) const { return *items[i]; }

  ExprKind kind;
  uint16_t height;
  Location location;
  std::string_view text;
  Exprs items;
};

struct Parameter {
  std::string_view name;
  Location location;
  /// These may be null.
  const Expr* annotation = nullptr;
  const Expr* default_value = nullptr;
  bool keyword_only = false;
};

struct Signature {
  std::string_view name;
  Location location;
  Span<Parameter> parameters;
  /// Null if it is left to be inferred.
  const Expr* result = nullptr;
};

enum class StmtKind : uint8_t {
  kPass,
  kExpression,
  /// `targets[0] = targets[1] = value`, or `targets[0]: annotation = value`, perhaps with no value.
  kAssign,
  /// `targets[0] text= value`
  kAugmented,
  kDelete,
  /// `value` may be null, here and in kRaise.
  kReturn,
  kRaise,
  /// `assert value, targets[0]`
  kAssert,
  kBreak,
  kContinue,
  kIf,
  kWhile,
  /// `for targets[0] in value`
  kFor,
  /// `with value as targets[0]`. Several managers are several statements, one inside the other.
  kWith,
  kDef,
};

struct Stmt;
using Stmts = Span<const Stmt*>;

struct Stmt {
  StmtKind kind;
  Location location;
  const Expr* value = nullptr;
  Exprs targets;
  const Expr* annotation = nullptr;
  std::string_view text;
  Stmts body;
  Stmts otherwise;
  const Signature* signature = nullptr;
};

/// Holds objects that need no destructor, and frees them all at once.
class Arena {
 public:
  template <typename T>
  Span<T> copy(Span<T> items) {
    if (items.empty()) return {};
    T* place = static_cast<T*>(memory_.allocate(sizeof(T[1]) * items.size(), alignof(T)));
    std::copy(items.begin(), items.end(), place);
    return {static_cast<const T*>(place), items.size()};
  }
  template <typename T>
  const T* keep(const T& item) {
    return copy(Span<T>(&item, 1)).data();
  }
  std::string_view keep_text(std::string_view text) {
    return {copy(Span<char>(text)).data(), text.size()};
  }

 private:
  std::pmr::monotonic_buffer_resource memory_{4096};
};

inline std::string_view text_at(Location location) {
  return std::string_view(location.source->text)
      .substr(location.begin, location.end - location.begin);
}

}  // namespace rl::frontend
