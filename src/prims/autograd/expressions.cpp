#include <array>
#include <memory>
#include <numbers>
#include <optional>

#include "base/pooled.h"
#include "prims/autograd/partials.h"
#include "prims/autograd/rules.h"
#include "prims/autograd/tape.h"
#include "prims/expression/elementwise.h"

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
  const auto [low, high] = (node.op == kMax) == is_first ? std::pair(a, b) : std::pair(b, a);
  if (node.tie() == Tie::kSplit) return select(low < high, zero, select(equal(a, b), d / 2, d));
  return select(node.tie() == winner ? low < high : low <= high, zero, d);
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
      // A power of zero is at most one where the exponent is not negative, which is then not read.
      return is_first ? select(equal(b, 0), zero, d * b * apply(kPow, a, b - 1))
                      : select(equal(a, 0) & (apply(kAbs, y) <= 1), zero, d * y * apply(kLog, a));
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

bool is_reciprocal(Span<Expression::Node> nodes) {
  const Expression::Node& last = nodes.back();
  return last.op == kDiv && nodes[last.operands[0]].op == kConstant &&
         nodes[last.operands[0]].value().to_double() == 1;
}

/// Whether the tangent of the last node is taken from its value. These are the functions whose
/// result PyTorch saves, so that a program may write to their operand.
bool follows_from_result(Span<Expression::Node> nodes) {
  const Expression::Node& last = nodes.back();
  if (last.op == kMax) return last.tie() == Tie::kSecond && nodes[last.operands[1]].op == kConstant;
  if (last.op == kPow) return nodes[last.operands[0]].op == kConstant;
  return is_reciprocal(nodes) || last.op == kSqrt || last.op == kExp || last.op == kExpm1 ||
         last.op == kTan || last.op == kTanh || last.op == kSigmoid;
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
    } else if (node.op == kLog1p && expression.nodes()[node.operands[0]].op == kExp) {
      // Softplus: the same slope in fewer steps, none of which overflows.
      const uint16_t exponent = expression.nodes()[node.operands[0]].operands[0];
      if (tangents[exponent]) tangent = *tangents[exponent] * apply(kSigmoid, values[exponent]);
    } else if (node.op == kExpm1 && &node != &expression.nodes().back()) {
      // ELU: its value plus one would cancel.
      const uint16_t exponent = node.operands[0];
      if (tangents[exponent]) tangent = *tangents[exponent] * apply(kExp, values[exponent]);
    } else if (has_result && &node == &expression.nodes().back() &&
               is_reciprocal(expression.nodes())) {
      const Term y = values.back();
      const Expression::Node& divisor = expression.nodes()[node.operands[1]];
      const bool is_root = divisor.op == kSqrt;
      if (const Tangent& inner = tangents[is_root ? divisor.operands[0] : node.operands[1]]) {
        tangent = is_root ? *inner * -0.5 * (y * y * y) : -*inner * (y * y);
      }
    } else if (is_floating(node.dtype)) {
      tangent = tangent_of(node, values.back(), values, tangents);
    }
    tangents.push_back(tangent);
  }
  if (!tangents.back()) return std::nullopt;
  result.finish(*tangents.back());
  return result;
}

/// What the partials of an expression depend on, besides the expression.
struct Question {
  bool operator==(const Question&) const = default;

  /// For each input, whether it needs a gradient.
  SmallVector<bool, 8> is_wanted;
  bool has_result;
};

struct Partials final : RefCounted {
  Partials(const Expression& expression, const Question& question)
      : source(expression), question(question) {
    const size_t count = question.is_wanted.size();
    for (size_t i = 0; i < count; ++i) {
      std::optional<Expression>& partial = expressions.emplace_back();
      if (question.is_wanted[i])
        partial = partial_derivative(expression, i, count, question.has_result);
      for (const Expression::Node& node : partial ? partial->nodes() : Formula()) {
        if (node.op != kInput || node.operands[0] > count) continue;
        if (reads.size() <= node.operands[0]) reads.resize(node.operands[0] + 1);
        reads[node.operands[0]] = true;
      }
    }
  }

  Expression source;
  Question question;
  /// One for each input.
  PooledVector<std::optional<Expression>> expressions;
  /// Which of the inputs, and then the result, they need. It ends with the last that they do.
  SmallVector<bool, 8> reads;
};

std::string_view bytes_of(const Expression& expression) {
  static_assert(std::has_unique_object_representations_v<Expression::Node>);
  const Span<Expression::Node> nodes = expression.nodes();
  return {reinterpret_cast<const char*>(nodes.data()), nodes.size() * sizeof(Expression::Node)};
}

/// A program repeats a few expressions, so their steps share what this thread derived lately.
Ref<Partials> partials_for(const Expression& expression, const Question& question) {
  static thread_local std::array<Ref<Partials>, 256> recent;
  size_t hash = std::hash<std::string_view>()(bytes_of(expression));
  for (const bool is_wanted : question.is_wanted) hash = hash * 3 + (is_wanted ? 1 : 0);
  Ref<Partials>& entry = recent[hash % recent.size()];
  if (!entry || entry->question != question || bytes_of(entry->source) != bytes_of(expression)) {
    entry = make_ref<Partials>(expression, question);
  }
  return entry;
}

}  // namespace

std::optional<Expression> partial_of(const Expression& expression, size_t input,
                                     size_t input_count) {
  return partial_derivative(expression, input, input_count,
                            follows_from_result(expression.nodes()));
}

Derivative expression_derivative(const Expression& expression, Operands inputs,
                                 const Tensor& result) {
  const Operands read = inputs.drop_front(result.defined() ? 0 : 1);
  Question question{{}, result.defined() && follows_from_result(expression.nodes())};
  for (const Operand input : read) question.is_wanted.push_back(requires_grad(input));
  Ref<Partials> partials = partials_for(expression, question);
  const size_t skipped = inputs.size() - read.size();
  SmallVector<Tensor, 2> saved(partials->reads.size());
  for (size_t i = 0; i < saved.size(); ++i) {
    if (partials->reads[i]) saved[i] = i < read.size() ? *read[i] : result;
  }
  SmallVector<TensorForm, 2> forms;
  for (const Operand input : inputs) forms.push_back(TensorForm(input));
  auto rule = [partials = std::move(partials), forms = std::move(forms), skipped](
                  const Tensor& gradient, size_t input, Span<Tensor> values) {
    if (input < skipped || !partials->expressions[input - skipped]) return forms[input].zeros();
    const Expression& partial = *partials->expressions[input - skipped];
    // That of a sum is the gradient itself.
    if (partial.nodes().size() == 1 && partial.nodes()[0].op == kInput)
      return forms[input].gather_from(gradient);
    // The gradient also stands in the places that nothing reads.
    SmallVector<Operand, 4> operands(partials->expressions.size() + 2, gradient);
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i].defined()) operands[i] = values[i];
    }
    return forms[input].gather_from(evaluate(partial, operands));
  };
  const bool saves_result = saved.size() > read.size();
  return {std::move(rule), std::move(saved), saves_result};
}

}  // namespace rl::prims
