#include "prims/normalization.h"

#include "base/text.h"
#include "prims/operation.h"
#include "tensor/geometry.h"

namespace rl::prims::fused {

Tensor softmax(const Tensor& input, bool logarithm) {
  return dispatch_offered(op::Softmax{logarithm}, {input},
                          {input.sizes(), contiguous_strides(input.sizes()), input.dtype()});
}

Tensor layer_norm(const Tensor& input, int64_t dims, const Tensor& weight, const Tensor& bias,
                  double epsilon) {
  RL_CHECK(dims >= 1 && dims <= input.dim(), "cannot normalize {} dimensions of {}", dims,
           describe(input));
  const Ints normalized = input.sizes().last(dims);
  check_sizes(weight, normalized, "a weight");
  check_sizes(bias, normalized, "a bias");
  return dispatch_offered(op::LayerNorm{element_count(normalized), epsilon}, {input, weight, bias},
                          {input.sizes(), contiguous_strides(input.sizes()), input.dtype()});
}

}  // namespace rl::prims::fused
