#pragma once

#include <string>

#include "base/function_ref.h"
#include "base/small_vector.h"
#include "tensor/scalar.h"

namespace rl::prims {

/// The scalar primitives. Operands share one compute type, and so does the result unless noted.
/// On complex numbers a backend sees only negation, + - * /, equality and selection.
enum class ScalarOp : uint8_t {
  kInput,
  kConstant,
  kConvert,  // to the node's dtype, rounding or wrapping to it
  // Floats only.
  kFloor,
  kCeil,
  kTrunc,
  kRound,  // ties to even
  kSqrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kLog2,
  kLog10,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kErf,
  kErfc,
  kSigmoid,
  // Floats and integers, which wrap.
  kNeg,
  kAbs,
  // Integers and bools.
  kNot,
  // Two operands from here on. Floats only.
  kAtan2,
  kCopySign,
  // Floats and integers. Dividing an integer by zero is an error.
  kSub,
  kDiv,  // integers truncate
  kRem,  // with the sign of the dividend
  kPow,
  // Every type. On bools, add and max are `or`; mul and min are `and`.
  kAdd,
  kMul,
  kMin,  // NaN if either is
  kMax,
  // Integers and bools.
  kAnd,
  kOr,
  kXor,
  // Integers only. A count outside [0, 64) shifts everything out.
  kShiftLeft,
  kShiftRight,
  // Every type; the result is a bool.
  kEq,
  kNe,
  kLt,
  kLe,
  // A bool and two values.
  kSelect,
};

inline constexpr int kScalarOpCount = static_cast<int>(ScalarOp::kSelect) + 1;

constexpr int operand_count(ScalarOp op) {
  if (op <= ScalarOp::kConstant) return 0;
  if (op <= ScalarOp::kNot) return 1;
  return op == ScalarOp::kSelect ? 3 : 2;
}

std::string_view to_string(ScalarOp op);

/// Which operand of a minimum or maximum takes the gradient where they are equal.
enum class Tie : uint8_t { kSplit, kFirst, kSecond };

class Term;

/// A scalar function of the elements of some tensors. Nodes come after their operands, and the last
/// one is the result. A node's value is one that its dtype can hold, kept in its compute type.
class Expression {
 public:
  struct Node {
    ScalarOp op;
    DType dtype;
    /// Earlier nodes. For kInput, the first is the position of the tensor.
    uint16_t operands[3];
    /// For kConstant: the value, stored as compute_dtype(dtype). For kMin and kMax: the Tie.
    alignas(8) std::byte constant[16];

    Scalar value() const { return Scalar::load(compute_dtype(dtype), constant); }
    Tie tie() const { return static_cast<Tie>(constant[0]); }
  };

  Expression() = default;
  explicit Expression(Span<Node> nodes) : nodes_(nodes) {}

  Term input(size_t position, DType dtype);
  /// `value` as `dtype` holds it.
  Term constant(const Scalar& value, DType dtype);
  Term convert(Term operand, DType dtype);
  /// Throws if `op` is not defined on the operands' type.
  Term apply(ScalarOp op, Span<Term> operands);
  /// `extremum` is a minimum or a maximum.
  Term break_ties(Term extremum, Tie tie);
  /// The result of `other`, with `arguments` in the place of its inputs.
  Term splice(Span<Node> other, Span<Term> arguments);
  /// The same, asking only for those that it reads.
  Term splice(Span<Node> other, FunctionRef<Term(size_t position)> argument);
  /// Makes `result` the last node, and drops those that do not lead to it.
  void finish(Term result);

  Span<Node> nodes() const { return nodes_; }
  DType result_dtype() const { return nodes_.back().dtype; }

 private:
  Term add(const Node& node);

  SmallVector<Node, 16> nodes_;
};

/// The nodes of a finished expression.
using Formula = Span<Expression::Node>;

/// "mul(x0, add(x1, 0.5))". A value that is used twice gets a name: "t2 = add(x0, 1); mul(t2, t2)".
std::string to_string(Formula formula);

/// A node of an expression under construction. A number beside a term takes its compute type.
class Term {
 public:
  Term(Expression& expression, uint16_t index) : expression_(&expression), index_(index) {}

  Expression& expression() const { return *expression_; }
  uint16_t index() const { return index_; }
  DType dtype() const { return expression_->nodes()[index_].dtype; }
  Term to(DType dtype) const { return expression_->convert(*this, dtype); }
  /// `value` in this term's compute type.
  Term constant(const Scalar& value) const {
    return expression_->constant(value, compute_dtype(dtype()));
  }

 private:
  Expression* expression_;
  uint16_t index_;
};

inline Term apply(ScalarOp op, Term a) { return a.expression().apply(op, {a}); }
inline Term apply(ScalarOp op, Term a, Term b) { return a.expression().apply(op, {a, b}); }
inline Term apply(ScalarOp op, Term a, const Scalar& b) { return apply(op, a, a.constant(b)); }
inline Term apply(ScalarOp op, const Scalar& a, Term b) { return apply(op, b.constant(a), b); }

template <typename A, typename B>
concept TermOperands = std::same_as<A, Term> || std::same_as<B, Term>;

#define RL_BINARY_TERM(name, op, first, second)                   \
  template <typename A, typename B>                               \
  requires TermOperands<A, B> Term name(const A& a, const B& b) { \
    return apply(ScalarOp::op, first, second);                    \
  }
RL_BINARY_TERM(operator+, kAdd, a, b)
RL_BINARY_TERM(operator-, kSub, a, b)
RL_BINARY_TERM(operator*, kMul, a, b)
RL_BINARY_TERM(operator/, kDiv, a, b)
RL_BINARY_TERM(operator&, kAnd, a, b)
RL_BINARY_TERM(operator|, kOr, a, b)
RL_BINARY_TERM(operator^, kXor, a, b)
RL_BINARY_TERM(operator<, kLt, a, b)
RL_BINARY_TERM(operator<=, kLe, a, b)
RL_BINARY_TERM(operator>, kLt, b, a)
RL_BINARY_TERM(operator>=, kLe, b, a)
RL_BINARY_TERM(equal, kEq, a, b)
RL_BINARY_TERM(not_equal, kNe, a, b)
RL_BINARY_TERM(minimum, kMin, a, b)
RL_BINARY_TERM(maximum, kMax, a, b)
#undef RL_BINARY_TERM

/// `maximum` and `minimum` for a bound. `tie` says whether `x` has a gradient when it is right on
/// it.
template <typename Bound>
Term at_least(Term x, const Bound& bound, Tie tie) {
  return x.expression().break_ties(maximum(x, bound), tie);
}
template <typename Bound>
Term at_most(Term x, const Bound& bound, Tie tie) {
  return x.expression().break_ties(minimum(x, bound), tie);
}

inline bool is_one(const Scalar& number) { return number.to_double() == 1 && number.imag() == 0; }
/// `x * factor`, with no step for a factor of one.
inline Term times(Term x, const Scalar& factor) { return is_one(factor) ? x : x * factor; }

inline Term operator-(Term a) { return apply(ScalarOp::kNeg, a); }
inline Term operator~(Term a) { return apply(ScalarOp::kNot, a); }
inline Term select(Term condition, Term if_true, Term if_false) {
  return condition.expression().apply(ScalarOp::kSelect, {condition, if_true, if_false});
}

}  // namespace rl::prims
