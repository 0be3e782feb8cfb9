#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"

// Activations that look along a dimension, and so are not pointwise.
namespace rl::ops::nn {
namespace {

Tensor glu(const Tensor& input, int64_t dim) {
  check_floating(input, "glu");
  RL_CHECK(input.dim() > 0 && input.size(dim) % 2 == 0,
           "glu halves dimension {}, whose size must be even, but got {}", dim, describe(input));
  const int64_t half = input.size(dim) / 2;
  return prims::map([](Term x, Term gate) { return (x * sigmoid(gate)).to(x.dtype()); },
                    narrow(input, dim, 0, half), narrow(input, dim, half, half));
}

Tensor prelu(const Tensor& input, const Tensor& weight) {
  check_floating(input, "prelu");
  check_same_dtype(input, weight, "the weight");
  const int64_t channels = input.dim() > 1 ? input.size(1) : 1;
  RL_CHECK(weight.dim() <= 1 && (weight.numel() == 1 || weight.numel() == channels),
           "prelu needs one weight, or one for each of the {} channels, but got {}", channels,
           describe(weight));
  return prims::map([](Term x, Term slope) { return select(x > 0, x, x * slope).to(x.dtype()); },
                    input, input.dim() > 1 ? placed_at(weight, 1, input.dim()) : view(weight, {}));
}

}  // namespace

void declare_gating(Registry& registry) {
  registry.add("aten::glu(Tensor self, int dim=-1) -> Tensor", glu, kKeepsRank | kOut);
  registry.add("aten::prelu(Tensor self, Tensor weight) -> Tensor", prelu, kKeepsRank);
}

}  // namespace rl::ops::nn
