#include "prims/expression/expression.h"

#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "prims/complex.h"

namespace rl::prims {
namespace {

bool is_defined_on(ScalarOp op, DType type) {
  using enum ScalarOp;
  const auto among = [op](ScalarOp first, ScalarOp last) { return op >= first && op <= last; };
  if (is_quantized(type)) return false;
  if (is_complex(type)) {
    return among(kSqrt, kAtanh) || among(kSigmoid, kAbs) || among(kSub, kDiv) ||
           among(kPow, kMul) || among(kEq, kNe) || op == kSelect;
  }
  if (among(kFloor, kSigmoid) || among(kAtan2, kCopySign)) return is_floating(type);
  if (among(kNeg, kAbs) || among(kSub, kPow)) return type != DType::kBool;
  if (op == kNot || among(kAnd, kXor)) return !is_floating(type);
  return !among(kShiftLeft, kShiftRight) || is_integer(type);
}

/// What PyTorch computes on them. The order of a uint64 is not that of the int64 that holds it.
bool is_defined_on_shell(ScalarOp op, DType dtype) {
  using enum ScalarOp;
  if (op == kMul || op == kEq || op == kNe || op == kSelect) return true;
  return is_float8(dtype) ? op == kAbs : op >= kAnd && op <= kXor;
}

/// A number from 2^63 on is halved first. Its last bit stays, since it may decide the rounding.
Term uint64_to_float(Term value, DType dtype) {
  const Term bits = value.to(DType::kInt64);
  const Term half = (apply(ScalarOp::kShiftRight, bits, 1) & INT64_MAX) | (bits & 1);
  return select(bits < 0, half.to(dtype) * 2, bits.to(dtype));
}

Term float_to_uint64_bits(Term value) {
  constexpr double kSignBit = 0x1p63;
  return select(value >= kSignBit, (value - kSignBit).to(DType::kInt64) ^ INT64_MIN,
                value.to(DType::kInt64));
}

/// A step on the way from or to a shell dtype, which a backend converts only with its compute type.
Term toward(Term operand, DType dtype) {
  const DType from = operand.dtype();
  const bool is_inexact = is_floating(dtype) || is_complex(dtype);
  if (from == DType::kUInt64 && is_inexact) {
    return uint64_to_float(operand, real_dtype(compute_dtype(dtype)));
  }
  if (is_shell(from)) return operand.to(compute_dtype(from));
  if (dtype == DType::kUInt64 && is_complex(from)) return operand.to(real_dtype(from));
  if (dtype == DType::kUInt64 && is_floating(from)) return float_to_uint64_bits(operand);
  return operand.to(compute_dtype(dtype));
}

std::string node_text(const Expression::Node& node, Span<std::string> earlier) {
  if (node.op == ScalarOp::kInput) return fmt::format("x{}", node.operands[0]);
  if (node.op == ScalarOp::kConstant) {
    const Scalar value = node.value();
    if (value.is_complex()) return fmt::format("({}{:+}j)", value.to_double(), value.imag());
    if (node.dtype == DType::kFloat32) return fmt::format("{}", float(value.to_double()));
    return value.is_float() ? float_repr(value.to_double()) : std::to_string(value.to_int());
  }
  std::string text(node.op == ScalarOp::kConvert ? to_string(node.dtype) : to_string(node.op));
  for (int i = 0; i < operand_count(node.op); ++i) {
    text += i == 0 ? "(" : ", ";
    text += earlier[node.operands[i]];
  }
  return text + ")";
}

}  // namespace

std::string_view to_string(ScalarOp op) {
  static constexpr std::string_view kNames[] = {
      "input", "constant", "convert", "floor", "ceil",    "trunc",      "round",       "sqrt",
      "exp",   "expm1",    "log",     "log1p", "log2",    "log10",      "sin",         "cos",
      "tan",   "asin",     "acos",    "atan",  "sinh",    "cosh",       "tanh",        "asinh",
      "acosh", "atanh",    "erf",     "erfc",  "sigmoid", "neg",        "abs",         "not",
      "atan2", "copysign", "sub",     "div",   "rem",     "pow",        "add",         "mul",
      "min",   "max",      "and",     "or",    "xor",     "shift_left", "shift_right", "eq",
      "ne",    "lt",       "le",      "select"};
  static_assert(std::size(kNames) == kScalarOpCount);
  return kNames[static_cast<int>(op)];
}

Term Expression::add(const Node& node) {
  RL_CHECK(nodes_.size() < UINT16_MAX, "an elementwise expression has too many steps");
  nodes_.push_back(node);
  return {*this, static_cast<uint16_t>(nodes_.size() - 1)};
}

Term Expression::input(size_t position, DType dtype) {
  return add({ScalarOp::kInput, dtype, {static_cast<uint16_t>(position)}, {}});
}

Term Expression::constant(const Scalar& value, DType dtype) {
  Node node{ScalarOp::kConstant, dtype, {}, {}};
  value.store(dtype, node.constant);
  if (dtype != compute_dtype(dtype) && dtype != DType::kUInt64) {
    Scalar::load(dtype, node.constant).store(compute_dtype(dtype), node.constant);
  }
  return add(node);
}

Term Expression::convert(Term operand, DType dtype) {
  if (operand.dtype() == dtype) return operand;
  const DType from = operand.dtype();
  if ((is_shell(from) && dtype != compute_dtype(from)) ||
      (is_shell(dtype) && from != compute_dtype(dtype))) [[unlikely]] {
    return convert(toward(operand, dtype), dtype);
  }
  const Node& source = nodes_[operand.index()];
  if (source.op == ScalarOp::kConstant) return constant(source.value(), dtype);
  return add({ScalarOp::kConvert, dtype, {operand.index()}, {}});
}

Term Expression::apply(ScalarOp op, Span<Term> operands) {
  const DType type = compute_dtype(operands.back().dtype());
  RL_CHECK(is_defined_on(op, type), "{} is not supported on {} tensors", to_string(op),
           to_string(operands.back().dtype()));
  const bool compares = op >= ScalarOp::kEq && op <= ScalarOp::kLe;
  Node node{op, compares ? DType::kBool : op == ScalarOp::kAbs ? real_dtype(type) : type, {}, {}};
  for (size_t i = 0; i < operands.size(); ++i) {
    const DType wanted = op == ScalarOp::kSelect && i == 0 ? DType::kBool : type;
    RL_CHECK(compute_dtype(operands[i].dtype()) == wanted, "{} expected {}, but got {}",
             to_string(op), to_string(wanted), to_string(operands[i].dtype()));
    RL_CHECK(!is_shell(operands[i].dtype()) || is_defined_on_shell(op, operands[i].dtype()),
             "{} is not supported on {} tensors: convert them first", to_string(op),
             to_string(operands[i].dtype()));
    node.operands[i] = operands[i].index();
  }
  return add(node);
}

Term Expression::break_ties(Term extremum, Tie tie) {
  nodes_[extremum.index()].constant[0] = static_cast<std::byte>(tie);
  return extremum;
}

Term Expression::splice(Formula other, Span<Term> arguments) {
  return splice(other, [&](size_t position) { return arguments[position]; });
}

Term Expression::splice(Formula other, FunctionRef<Term(size_t position)> argument) {
  SmallVector<Term, 32> terms;
  for (Node node : other) {
    for (int i = 0; i < operand_count(node.op); ++i) {
      node.operands[i] = terms[node.operands[i]].index();
    }
    terms.push_back(node.op == ScalarOp::kInput     ? argument(node.operands[0])
                    : node.op == ScalarOp::kConvert ? convert({*this, node.operands[0]}, node.dtype)
                                                    : add(node));
  }
  return terms.back();
}

void Expression::finish(Term result) {
  constexpr uint16_t kUnused = UINT16_MAX;
  const size_t count = result.index() + 1;
  SmallVector<uint16_t, 32> places(count, kUnused);
  places.back() = 0;
  size_t used = 0;
  for (size_t i = count; i-- > 0;) {
    if (places[i] == kUnused) continue;
    ++used;
    for (int k = 0; k < operand_count(nodes_[i].op); ++k) places[nodes_[i].operands[k]] = 0;
  }
  if (used == nodes_.size()) return;
  uint16_t next = 0;
  for (size_t i = 0; i < count; ++i) {
    if (places[i] == kUnused) continue;
    Node node = nodes_[i];
    for (int k = 0; k < operand_count(node.op); ++k) node.operands[k] = places[node.operands[k]];
    places[i] = next;
    nodes_[next++] = node;
  }
  nodes_.resize(used);
}

std::string to_string(Formula formula) {
  std::vector<int> uses(formula.size());
  for (const Expression::Node& node : formula) {
    for (int i = 0; i < operand_count(node.op); ++i) ++uses[node.operands[i]];
  }
  std::string named;
  std::vector<std::string> texts;
  for (size_t i = 0; i < formula.size(); ++i) {
    texts.push_back(node_text(formula[i], texts));
    if (uses[i] < 2 || operand_count(formula[i].op) == 0) continue;
    named += fmt::format("t{} = {}; ", i, texts[i]);
    texts[i] = fmt::format("t{}", i);
  }
  return named + texts.back();
}

}  // namespace rl::prims
