#include "ops/aten/selectors.h"

#include "ops/aten/views.h"
#include "prims/memory.h"

namespace rl::ops {

Selectors selectors_along(int64_t rank, int64_t dim, const Tensor& index) {
  Selectors selectors;
  for (int64_t axis = 0; axis < rank; ++axis) {
    selectors.push_back(axis == dim ? prims::Selector::by(index) : prims::Selector::along(axis));
  }
  return selectors;
}

Tensor checked_index(const Tensor& index, std::string_view name) {
  RL_CHECK(index.dtype() == DType::kInt64 || index.dtype() == DType::kInt32,
           "{} needs an int64 (long) or int32 index, but got {}", name, to_string(index.dtype()));
  return prims::convert_element_type(index, DType::kInt64);
}

Tensor index_along(const Tensor& index, int64_t dim, int64_t rank, std::string_view name) {
  RL_CHECK(index.dim() <= 1, "{} needs a vector of indices, but got {}", name, describe(index));
  return along_dim(checked_index(index, name), dim, rank);
}

void write_selected(const Tensor& destination, Selectors selectors,
                    prims::NegativeIndices negatives, const Tensor& values,
                    prims::Combine combine) {
  const auto apart = [&](const Tensor& tensor) {
    return tensor.defined() && tensor.shares_storage(destination) ? prims::clone(tensor) : tensor;
  };
  for (prims::Selector& selector : selectors) selector.index = apart(selector.index);
  prims::scatter_into(destination, selectors, negatives, apart(values), combine);
}

Tensor occurrences(const Tensor& numbers, int64_t size) {
  Tensor counts = prims::full({size}, 0, DType::kInt64, numbers.device());
  const Tensor one = prims::full({}, 1, DType::kInt64, numbers.device());
  prims::scatter_into(counts, {prims::Selector::by(numbers)}, prims::NegativeIndices::kRefuse,
                      expand(one, numbers.sizes()), prims::Combine::kAdd);
  return counts;
}

}  // namespace rl::ops
