#pragma once

#include "base/function_ref.h"
#include "prims/autograd/tape.h"
#include "prims/expression/expression.h"
#include "prims/indexing.h"
#include "prims/reduction.h"

// The derivative of each primitive, from its attributes and inputs.
namespace rl::prims {

/// With no `result`, the first input is overwritten and the expression reads the others. No
/// gradient passes a complex step: such an expression has been split into real ones.
Derivative expression_derivative(const Expression& expression, Operands inputs,
                                 const Tensor& result);

Derivative view_derivative(const Tensor& source, const Tensor& view);
/// Of a base after a write to a view of it. The inputs are the old base and the new elements.
Derivative partial_write_derivative(const Tensor& base, const Tensor& view);
Derivative concatenate_derivative(Operands parts, int64_t dim);
Derivative device_put_derivative(Device source);

Derivative reduce_derivative(Reduction reduction, const Tensor& input, uint64_t dims);
Derivative scan_derivative(Reduction reduction, const Tensor& input, int64_t dim);
Derivative matmul_derivative(const Tensor& left, const Tensor& right);

Derivative gather_derivative(const Tensor& source, Span<Selector> selectors,
                             NegativeIndices negatives);
Derivative scatter_derivative(const Tensor& destination, const Tensor& values,
                              Span<Selector> selectors, NegativeIndices negatives, Combine combine);

/// For each of `factors`, the product of the others in its group. `totals` gives each element the
/// sum or the product of its group.
Tensor product_of_others(const Tensor& factors,
                         FunctionRef<Tensor(Reduction, const Tensor&)> totals);

/// What a gradient must have in common with its tensor, which it does not keep alive.
struct TensorForm {
  explicit TensorForm(const Tensor& tensor)
      : sizes(tensor.sizes()), dtype(tensor.dtype()), device(tensor.device()) {}

  Tensor zeros() const;
  /// Sums a gradient over the dimensions along which the tensor was broadcast.
  Tensor gather_from(const Tensor& gradient) const;

  Dims sizes;
  DType dtype;
  Device device;
};

}  // namespace rl::prims
