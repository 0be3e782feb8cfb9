#include "ops/aten/scalar_primitives.h"

namespace rl::ops {

Tensor apply_unary(Promotion rule, ScalarOp op, const Tensor& self) {
  return pointwise(
      rule, [op](Term x) { return apply(op, x); }, self);
}

Tensor apply_binary(Promotion rule, ScalarOp op, const TensorOrNumber& self,
                    const TensorOrNumber& other) {
  return evaluate_binary(rule, self, other, [op](Term a, Term b) { return apply(op, a, b); });
}

Tensor apply_rounding(ScalarOp op, const Tensor& self) {
  return pointwise(
      Promotion::kCommon, [op](Term x) { return is_integer(x.dtype()) ? x : apply(op, x); }, self);
}

}  // namespace rl::ops
