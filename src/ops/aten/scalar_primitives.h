#pragma once

#include "ops/aten/pointwise.h"

// Operators that are one scalar primitive.
namespace rl::ops {

/// For the operators in which PyTorch makes a tensor of a number, which shows in their strides.
Tensor evaluate_binary(Promotion rule, const TensorOrNumber& self, const TensorOrNumber& other,
                       FunctionRef<Term(Term, Term)> formula);

Tensor apply_unary(Promotion rule, ScalarOp op, const Tensor& self);
Tensor apply_binary(Promotion rule, ScalarOp op, const TensorOrNumber& self,
                    const TensorOrNumber& other);
/// Integers are whole already.
Tensor apply_rounding(ScalarOp op, const Tensor& self);

template <Promotion kRule, ScalarOp kOp>
Tensor unary(const Tensor& self) {
  return apply_unary(kRule, kOp, self);
}

template <Promotion kRule, ScalarOp kOp>
Tensor binary(const TensorOrNumber& self, const TensorOrNumber& other) {
  return apply_binary(kRule, kOp, self, other);
}

template <ScalarOp kOp>
Tensor rounding(const Tensor& self) {
  return apply_rounding(kOp, self);
}

}  // namespace rl::ops
