#include "prims/normalization.h"

#include <cmath>

#include "base/checked.h"
#include "base/text.h"
#include "prims/backend.h"
#include "prims/operation.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"

namespace rl::prims::fused {
namespace {

Tensor dispatch_contiguous(const Operation& operation, Operands inputs, Ints sizes) {
  return dispatch_offered(operation, inputs,
                          {sizes, contiguous_strides(sizes), inputs[0]->dtype()});
}

Tensor row_norm(const Tensor& input, int64_t dims, const Tensor& weight, const Tensor& bias,
                double epsilon, bool centres) {
  RL_CHECK(dims >= 1 && dims <= input.dim(), "cannot normalize {} dimensions of {}", dims,
           describe(input));
  const Ints normalized = input.sizes().last(dims);
  check_sizes(weight, normalized, "a weight");
  check_sizes(bias, normalized, "a bias");
  return dispatch_contiguous(op::LayerNorm{element_count(normalized), epsilon, centres, 0},
                             {input, weight, bias}, input.sizes());
}

void dispatch_moments(op::Moments::Kind kind, const Tensor& input, uint64_t dims, DType dtype,
                      std::span<Tensor> results) {
  Dims sizes(input.sizes());
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if ((dims >> dim & 1) != 0) sizes[dim] = 1;
  }
  uint32_t kept = 0;
  while (kept < sizes.size() && sizes[kept] == input.sizes()[kept]) ++kept;
  const Dims strides = contiguous_strides(sizes);
  const ResultForm forms[] = {{sizes, strides, dtype}, {sizes, strides, dtype}};
  dispatch_offered(op::Moments{kind, kept}, {input}, {forms, results.size()}, results);
}

}  // namespace

Tensor softmax(const Tensor& input, bool logarithm, int64_t dim) {
  const int64_t later_dims = std::max<int64_t>(input.dim() - 1 - wrap_dim(dim, input.dim()), 0);
  return dispatch_contiguous(op::Softmax{logarithm, static_cast<uint32_t>(later_dims)}, {input},
                             input.sizes());
}

Tensor layer_norm(const Tensor& input, int64_t dims, const Tensor& weight, const Tensor& bias,
                  double epsilon) {
  return row_norm(input, dims, weight, bias, epsilon, true);
}

Tensor rms_norm(const Tensor& input, int64_t dims, const Tensor& weight, double epsilon) {
  return row_norm(input, dims, weight, {}, epsilon, false);
}

Tensor group_norm(const Tensor& input, int64_t groups, const Tensor& weight, const Tensor& bias,
                  double epsilon, MemoryFormat format) {
  RL_CHECK(groups > 0 && input.size(1) % groups == 0, "cannot make {} groups of the channels of {}",
           groups, describe(input));
  check_sizes(weight, {input.size(1)}, "a weight");
  check_sizes(bias, {input.size(1)}, "a bias");
  const int64_t width = element_count(input.sizes().drop_front(1)) / groups;
  return dispatch_offered(op::LayerNorm{width, epsilon, true, groups}, {input, weight, bias},
                          {input.sizes(), strides_for(input.sizes(), format), input.dtype()});
}

bool has_moments(const Tensor& input) {
  return is_floating(input.dtype()) && input.has_data() && input.numel() > 0 &&
         !needs_history({input}) &&
         backend_for(input.device()).offers(Offer::kMoments, compute_dtype(input.dtype()));
}

Moments moments(const Tensor& input, uint64_t dims) {
  Tensor results[2];
  dispatch_moments(op::Moments::Kind::kCentral, input, dims, DType::kFloat64, results);
  return {results[0], results[1]};
}

Tensor power_sum(const Tensor& input, uint64_t dims, bool squares) {
  Tensor result;
  dispatch_moments(squares ? op::Moments::Kind::kSquares : op::Moments::Kind::kSizes, input, dims,
                   compute_dtype(input.dtype()), {&result, 1});
  return result;
}

bool is_plain_metric(double order) { return order == 1 || order == 2 || order == INFINITY; }

Tensor distances(const Tensor& points, const Tensor& others, double order) {
  Dims sizes(points.sizes());
  sizes[sizes.size() - 2] = others.size(-2);
  check_sizes(others, sizes, "points");
  sizes[sizes.size() - 2] = points.size(-2);
  sizes.back() = others.size(-2);
  return dispatch_contiguous(op::Distances{order, false}, {points, others}, sizes);
}

Tensor distances_within(const Tensor& points, double order) {
  const int64_t count = points.size(0);
  return dispatch_contiguous(op::Distances{order, true}, {points, points},
                             {checked_mul(count, count - 1) / 2});
}

}  // namespace rl::prims::fused
