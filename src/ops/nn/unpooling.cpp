#include "base/text.h"
#include "ops/aten/indexing.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

Tensor max_unpool(const Tensor& input, const Tensor& indices, Ints output_size, size_t rank) {
  const int64_t first_dim = has_batch(input, rank, "max_unpool") ? 2 : 1;
  RL_CHECK(indices.dtype() == DType::kInt64 && indices.sizes() == input.sizes(),
           "expected int64 indices of shape {}, but got {}", to_string(input.sizes()),
           describe(indices));
  RL_CHECK(output_size.size() == rank, "expected an output size of {} values, but got {}", rank,
           to_string(output_size));
  Dims sizes(input.sizes().first(first_dim));
  sizes.append(output_size);
  const Tensor result = prims::full(sizes, 0, input.dtype(), input.device());
  scatter_(flatten(result, first_dim), first_dim, flatten(indices, first_dim),
           flatten(input, first_dim));
  const bool keeps_format = rank == 2 && first_dim == 2;
  return keeps_format ? finished(result, input.dtype(), suggested_format(input)) : result;
}

}  // namespace

void declare_unpooling(Registry& registry) {
  registry.add(
      "aten::max_unpool2d(Tensor self, Tensor indices, int[2] output_size) -> Tensor",
      [](const Tensor& input, const Tensor& indices, Ints output_size) {
        return max_unpool(input, indices, output_size, 2);
      },
      kKeepsRank | kOut);
  registry.add(
      "aten::max_unpool3d(Tensor self, Tensor indices, int[3] output_size, int[3] stride, "
      "int[3] padding) -> Tensor",
      [](const Tensor& input, const Tensor& indices, Ints output_size, Ints, Ints) {
        return max_unpool(input, indices, output_size, 3);
      },
      kKeepsRank | kOut);
}

}  // namespace rl::ops::nn
