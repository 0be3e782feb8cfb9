#include <numbers>
#include <optional>

#include "prims/derivatives/rules.h"
#include "prims/elementwise.h"

// Forward mode, seeded with the gradient itself, which comes to the same for a scalar function.
// Unlike reverse mode it lets `select` drop a branch whose derivative has overflowed.
namespace rl::prims {
namespace {

using enum ScalarOp;
/// Nothing stands for zero.
using Tangent = std::optional<Term>;

Term sign_of(Term x) { return (x > 0).to(x.dtype()) - (x < 0).to(x.dtype()); }

/// The tangent of `y`, a function of `x` alone.
Tangent unary_tangent(ScalarOp op, Term x, Term y, Term dx) {
  constexpr double kErfSlope = 2 * std::numbers::inv_sqrtpi;
  switch (op) {
    case kSqrt: return dx / (y * 2);
    case kExp: return dx * y;
    case kExpm1: return dx * (y + 1);
    case kLog: return dx / x;
    case kLog1p: return dx / (x + 1);
    case kLog2: return dx / (x * std::numbers::ln2);
    case kLog10: return dx / (x * std::numbers::ln10);
    case kSin: return dx * apply(kCos, x);
    case kCos: return -dx * apply(kSin, x);
    case kTan: return dx * (y * y + 1);
    case kAsin: return dx / apply(kSqrt, 1 - x * x);
    case kAcos: return -dx / apply(kSqrt, 1 - x * x);
    case kAtan: return dx / (x * x + 1);
    case kSinh: return dx * apply(kCosh, x);
    case kCosh: return dx * apply(kSinh, x);
    case kTanh: return dx * (1 - y * y);
    case kAsinh: return dx / apply(kSqrt, x * x + 1);
    case kAcosh: return dx / apply(kSqrt, x * x - 1);
    case kAtanh: return dx / (1 - x * x);
    case kErf: return dx * apply(kExp, -(x * x)) * kErfSlope;
    case kErfc: return dx * apply(kExp, -(x * x)) * -kErfSlope;
    case kSigmoid: return dx * (1 - y) * y;
    case kNeg: return -dx;
    case kAbs: return dx * sign_of(x);
    default: return std::nullopt;  // the steps: floor and its kin
  }
}

/// What a minimum or maximum passes on from one of its operands.
Term extremum_tangent(const Expression::Node& node, bool is_first, Term a, Term b, Term d) {
  const Term zero = d.constant(0);
  const Tie winner = is_first ? Tie::kFirst : Tie::kSecond;
  const Term tied = node.tie() == Tie::kSplit ? d / 2 : node.tie() == winner ? d : zero;
  const Term loses = (node.op == kMax) == is_first ? a < b : b < a;
  return select(loses, zero, select(equal(a, b), tied, d));
}

/// The part of the tangent of `y`, a function of `a` and `b`, that comes from one of them.
Tangent binary_tangent(const Expression::Node& node, bool is_first, Term a, Term b, Term y,
                       Term d) {
  const Term zero = d.constant(0);
  switch (node.op) {
    case kAdd: return d;
    case kSub: return is_first ? d : -d;
    case kMul: return d * (is_first ? b : a);
    case kDiv: return is_first ? d / b : -d * (y / b);
    case kRem: return is_first ? d : -d * apply(kTrunc, a / b);
    case kAtan2: {
      const Term square = a * a + b * b;
      return select(equal(square, 0), zero, d * (is_first ? b : -a) / square);
    }
    case kCopySign: return is_first ? Tangent(d * sign_of(a) * sign_of(y)) : std::nullopt;
    case kPow:
      return is_first ? select(equal(b, 0), zero, d * b * apply(kPow, a, b - 1))
                      : select(equal(a, 0) & (b >= 0), zero, d * y * apply(kLog, a));
    default: return extremum_tangent(node, is_first, a, b, d);
  }
}

Tangent tangent_of(const Expression::Node& node, Term y, Span<Term> values,
                   Span<Tangent> tangents) {
  const auto value = [&](int i) { return values[node.operands[i]]; };
  const auto tangent = [&](int i) { return tangents[node.operands[i]]; };
  if (node.op == kSelect) {
    if (!tangent(1) && !tangent(2)) return std::nullopt;
    return select(value(0), tangent(1).value_or(y.constant(0)), tangent(2).value_or(y.constant(0)));
  }
  if (operand_count(node.op) == 1) {
    if (!tangent(0)) return std::nullopt;
    if (node.op == kConvert) return tangent(0)->to(compute_dtype(node.dtype));
    return unary_tangent(node.op, value(0), y, *tangent(0));
  }
  Tangent total;
  for (int i = 0; i < operand_count(node.op); ++i) {
    const Tangent part = tangent(i)
                             ? binary_tangent(node, i == 0, value(0), value(1), y, *tangent(i))
                             : std::nullopt;
    if (part) total = total ? *total + *part : *part;
  }
  return total;
}

/// Whether the tangent of the last node is taken from its value. These are the functions whose
/// result PyTorch saves, so that a program may write to their operand.
bool follows_from_result(Span<Expression::Node> nodes) {
  const Expression::Node& last = nodes.back();
  if (last.op == kMax) return last.tie() == Tie::kSecond && nodes[last.operands[1]].op == kConstant;
  return last.op == kSqrt || last.op == kExp || last.op == kExpm1 || last.op == kTan ||
         last.op == kTanh || last.op == kSigmoid;
}

/// Of the inputs of `expression`, then its result, then the gradient. Nothing if it is zero.
std::optional<Expression> partial_derivative(const Expression& expression, size_t input,
                                             size_t input_count, bool has_result) {
  Expression result = expression;
  const Term gradient = result.input(input_count + 1, expression.result_dtype());
  SmallVector<Term, 16> values;
  SmallVector<Tangent, 16> tangents;
  for (const Expression::Node& node : expression.nodes()) {
    values.push_back({result, static_cast<uint16_t>(values.size())});
    if (has_result && &node == &expression.nodes().back()) {
      values.back() = result.input(input_count, node.dtype);
      // An operand is above a lower bound exactly where the result is.
      if (node.op == kMax) values[node.operands[0]] = values.back();
    }
    Tangent tangent;
    if (node.op == kInput && node.operands[0] == input) {
      tangent = gradient.to(compute_dtype(node.dtype));
    } else if (is_floating(node.dtype)) {
      tangent = tangent_of(node, values.back(), values, tangents);
    }
    tangents.push_back(tangent);
  }
  if (!tangents.back()) return std::nullopt;
  result.finish(*tangents.back());
  return result;
}

}  // namespace

Derivative expression_derivative(const Expression& expression, Operands inputs,
                                 const Tensor& result) {
  const bool has_result = result.defined() && follows_from_result(expression.nodes());
  const size_t skipped = result.defined() ? 0 : 1;
  const Operands read = inputs.drop_front(skipped);
  struct Partial {
    TensorForm form;
    std::optional<Expression> expression;
  };
  std::vector<Partial> partials;
  SmallVector<Tensor, 2> saved;
  for (size_t i = 0; i < inputs.size(); ++i) {
    partials.push_back({TensorForm(inputs[i]), std::nullopt});
    if (i < skipped || !requires_grad(inputs[i])) continue;
    const auto& partial = partials.back().expression =
        partial_derivative(expression, i - skipped, read.size(), has_result);
    for (const Expression::Node& node : partial ? partial->nodes() : Span<Expression::Node>()) {
      if (node.op != kInput || node.operands[0] > read.size()) continue;
      if (saved.size() <= node.operands[0]) saved.resize(node.operands[0] + 1);
      saved[node.operands[0]] = node.operands[0] < read.size() ? *read[node.operands[0]] : result;
    }
  }
  const auto rule = [partials = std::move(partials), count = read.size()](
                        const Tensor& gradient, size_t input, Span<Tensor> values) {
    const Partial& partial = partials[input];
    if (!partial.expression) return partial.form.zeros();
    // The gradient also stands in the places that nothing reads.
    SmallVector<Operand, 4> operands(count + 2, gradient);
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i].defined()) operands[i] = values[i];
    }
    return partial.form.gather_from(evaluate(*partial.expression, operands));
  };
  const bool saves_result = saved.size() > read.size();
  return {rule, std::move(saved), saves_result};
}

}  // namespace rl::prims
