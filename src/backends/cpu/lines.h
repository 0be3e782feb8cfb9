#pragma once

#include "backends/cpu/copy.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

// What the kernels that work along one dimension share.
namespace rl::cpu {

/// A tensor of a compute type, dense as [outer, length, inner], to be worked on along `length`.
struct Lines {
  int64_t start(int64_t index) const { return index / inner * length * inner + index % inner; }
  int64_t count() const { return outer * inner; }

  Staging values;
  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;
};

inline Lines lines_along(const Tensor& input, int64_t dim, Region& region) {
  Lines lines{
      Staging::in(input, contiguous_strides(input.sizes()), compute_dtype(input.dtype()), region)};
  for (int64_t i = 0; i < input.dim(); ++i) {
    (i < dim ? lines.outer : i == dim ? lines.length : lines.inner) *= input.sizes()[i];
  }
  return lines;
}

template <typename Visit>
const Kernel& visit_compute_type(DType type, const Visit& visit) {
  switch (type) {
    case DType::kBool: return visit(Bool8{});
    case DType::kInt64: return visit(int64_t{});
    case DType::kFloat32: return visit(float{});
    case DType::kFloat64: return visit(double{});
    default: fail("computing with {} tensors is not supported", to_string(type));
  }
}

/// The kernel that calls `body(the line's first element, its number, the result)` for each line.
template <typename T, typename Result, typename Body>
const Kernel& for_each_line(const Lines& lines, int64_t element_work, Region& region, Body body) {
  return make_kernel(region, [=](Addresses operands) {
    const Staged values(lines.values, operands[0]);
    parallel_for(lines.count(), lines.length * element_work, [&](int64_t begin, int64_t end) {
      for (int64_t index = begin; index < end; ++index)
        body(values.data<T>() + lines.start(index), index, as<Result>(operands[1]));
    });
  });
}

}  // namespace rl::cpu
