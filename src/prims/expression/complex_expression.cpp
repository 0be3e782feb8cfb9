#include "prims/expression/complex_expression.h"

#include "prims/complex.h"
#include "prims/expression/complex_terms.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"

namespace rl::prims {
namespace {

using enum ScalarOp;

bool is_basic_arithmetic(ScalarOp op) {
  return op == kNeg || op == kAdd || op == kSub || op == kMul || op == kDiv || op == kEq ||
         op == kNe || op == kSelect;
}

/// The operand that decides which type a node computes in.
uint16_t typed_operand(const Expression::Node& node) {
  return node.operands[operand_count(node.op) - 1];
}

/// Rewrites each node as a pair of real terms. A real node has a zero for its second.
class SplitExpression {
 public:
  SplitExpression(const Expression& whole, Span<Tensor> inputs) : nodes_(whole.nodes()) {
    for (const Tensor& input : inputs) {
      const Term real = add_input(real_part(input));
      inputs_.push_back(is_complex(input.dtype())
                            ? ComplexTerm{real, add_input(imaginary_part(input))}
                            : with_zero(real));
    }
    for (const Expression::Node& node : nodes_) terms_.push_back(split(node));
  }

  void write(const Tensor& destination) const {
    write_part(real_part(destination), terms_.back().real);
    if (is_complex(destination.dtype()))
      write_part(imaginary_part(destination), terms_.back().imag);
  }

 private:
  static ComplexTerm with_zero(Term real) { return {real, real.constant(0)}; }

  Term add_input(const Tensor& part) {
    parts_.push_back(part);
    return expression_.input(parts_.size() - 1, part.dtype());
  }

  ComplexTerm split(const Expression::Node& node) {
    const DType part = real_dtype(node.dtype);
    if (node.op == kInput) return inputs_[node.operands[0]];
    if (node.op == kConstant) {
      const Scalar value = node.value();
      return {expression_.constant(value, part), expression_.constant(value.imag(), part)};
    }
    const auto operand = [&](int i) { return terms_[node.operands[i]]; };
    const bool reads_complex = is_complex(nodes_[typed_operand(node)].dtype);
    if (node.op == kConvert) {
      const ComplexTerm z = operand(0);
      if (reads_complex && part == DType::kBool)
        return with_zero(z.real.to(part) | z.imag.to(part));
      if (!is_complex(node.dtype)) return with_zero(z.real.to(part));
      return {z.real.to(part), z.imag.to(part)};
    }
    if (!reads_complex) return with_zero(copy_of(node));
    if (node.op == kSelect) return select_parts(operand(0).real, operand(1), operand(2));
    if (node.op == kAbs) return with_zero(hypotenuse(operand(0).real, operand(0).imag));
    if (operand_count(node.op) == 1) return complex_function(node.op, operand(0));
    const ComplexTerm result = complex_function(node.op, operand(0), operand(1));
    if (node.op == kEq) return with_zero(result.real & result.imag);
    return node.op == kNe ? with_zero(result.real | result.imag) : result;
  }

  Term copy_of(const Expression::Node& node) {
    SmallVector<Term, 3> operands;
    for (int i = 0; i < operand_count(node.op); ++i)
      operands.push_back(terms_[node.operands[i]].real);
    const Term term = expression_.apply(node.op, operands);
    return node.op == kMin || node.op == kMax ? expression_.break_ties(term, node.tie()) : term;
  }

  void write_part(const Tensor& destination, Term value) const {
    Expression pruned = expression_;
    pruned.finish(Term(pruned, value.index()).to(destination.dtype()));
    SmallVector<Operand, 8> operands;
    for (const Tensor& part : parts_) operands.push_back(part);
    evaluate_into(destination, pruned, operands);
  }

  Span<Expression::Node> nodes_;
  Expression expression_;
  SmallVector<Tensor, 8> parts_;
  SmallVector<ComplexTerm, 4> inputs_;
  SmallVector<ComplexTerm, 16> terms_;
};

}  // namespace

bool needs_splitting(const Expression& expression, Operands inputs) {
  const Span<Expression::Node> nodes = expression.nodes();
  bool has_complex = false;
  for (const Expression::Node& node : nodes) {
    if (has_complex && operand_count(node.op) > 0 && !is_basic_arithmetic(node.op) &&
        is_complex(nodes[typed_operand(node)].dtype)) {
      return true;
    }
    has_complex |= is_complex(node.dtype);
  }
  return has_complex && needs_history(inputs);
}

void evaluate_split(const Tensor& destination, const Expression& expression, Operands inputs) {
  // The second pass must not read what the first has written.
  SmallVector<Tensor, 4> sources;
  for (const Operand input : inputs) {
    sources.push_back(input->shares_storage(destination) ? clone(input) : *input);
  }
  SplitExpression(expression, sources).write(destination);
}

}  // namespace rl::prims
