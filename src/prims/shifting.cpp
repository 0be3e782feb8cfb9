#include "prims/shifting.h"

#include <algorithm>

#include "prims/memory.h"

namespace rl::prims {

Tensor part_along(const Tensor& tensor, int64_t dim, int64_t start, int64_t length) {
  Dims sizes(tensor.sizes());
  sizes[dim] = length;
  return view_by(tensor, [&](const Tensor& each) {
    return view(each, sizes, each.strides(), each.offset() + start * each.stride(dim));
  });
}

Tensor shifted_along(const Tensor& tensor, int64_t dim, int64_t places, const Scalar& filler) {
  Dims sizes(tensor.sizes());
  sizes[dim] = std::min(std::abs(places), tensor.size(dim));
  const Tensor gap = full(sizes, filler, tensor.dtype(), tensor.device());
  const Tensor kept =
      part_along(tensor, dim, places > 0 ? 0 : sizes[dim], tensor.size(dim) - sizes[dim]);
  return places > 0 ? concatenate({gap, kept}, dim) : concatenate({kept, gap}, dim);
}

}  // namespace rl::prims
