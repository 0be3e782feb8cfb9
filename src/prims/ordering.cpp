#include "prims/ordering.h"

#include "prims/expression/elementwise.h"
#include "prims/operation.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

Tensor contiguous_result(const Operation& operation, Operands inputs, Ints sizes, DType dtype) {
  return dispatch_offered(operation, inputs, {sizes, contiguous_strides(sizes), dtype});
}

/// Wide unsigned integers as int64 ones in the same order.
Tensor sort_keys(const Tensor& input) {
  if (!is_wide_unsigned(input.dtype())) return input;
  return map([](Term x) { return x ^ INT64_MIN; }, input);
}

}  // namespace

Tensor argsort(const Tensor& input, int64_t dim, bool descending) {
  RL_CHECK(!is_complex(input.dtype()), "complex numbers have no order, but got {}",
           describe(input));
  return leading_positions(input, dim, descending, input.size(dim));
}

Tensor leading_positions(const Tensor& input, int64_t dim, bool descending, int64_t count) {
  dim = wrap_dim(dim, input.dim());
  Dims sizes(input.sizes());
  sizes[dim] = count;
  return contiguous_result(op::Argsort{dim, descending}, {sort_keys(input)}, sizes, DType::kInt64);
}

Tensor positions_of_ranks(const Tensor& input, int64_t dim, const Tensor& ranks) {
  dim = wrap_dim(dim, input.dim());
  Dims sizes(input.sizes());
  sizes[dim] = 1;
  check_sizes(ranks, sizes, "ranks");
  return contiguous_result(op::Argsort{dim, false}, {input, ranks}, sizes, DType::kInt64);
}

Tensor search(const Tensor& sorted, const Tensor& values, bool right) {
  return contiguous_result(op::Search{right}, {sorted, values}, values.sizes(), DType::kInt64);
}

Tensor surviving_boxes(const Tensor& boxes, double threshold) {
  return contiguous_result(op::Suppress{threshold}, {boxes}, {boxes.size(0)}, DType::kBool);
}

}  // namespace rl::prims
