#include "ops/nn/support.h"

#include <algorithm>

#include "ops/aten/reductions.h"
#include "prims/indexing.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {

Tensor widened(const Tensor& tensor) {
  if (!tensor.defined() || !is_narrow_float(tensor.dtype())) return tensor;
  return prims::convert_element_type(tensor, DType::kFloat32);
}

Tensor finished(const Tensor& result, DType dtype, Ints strides) {
  bool is_in_place = result.dtype() == dtype;
  if (is_in_place && result.strides() == strides) return result;
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    is_in_place &= result.sizes()[dim] == 1 || result.strides()[dim] == strides[dim];
  }
  return is_in_place ? prims::view(result, result.sizes(), strides, result.offset())
                     : prims::copy(result, dtype, strides);
}

Tensor finished(const Tensor& result, DType dtype, MemoryFormat format) {
  return finished(result, dtype, strides_for(result.sizes(), format));
}

Dims dense_strides(Ints sizes, bool channels_last) {
  return channels_last ? channels_last_strides(sizes) : contiguous_strides(sizes);
}

Tensor empty_like(const Tensor& model, DType dtype) {
  return prims::empty_strided(model.sizes(), strides_like(model), dtype, model.device());
}

Tensor placed_at(const Tensor& given, int64_t dim, int64_t rank) {
  if (!given.defined()) return given;
  const Tensor tensor = prims::without_repeats(given);
  Dims sizes(rank, 1);
  Dims strides(rank, 0);
  std::copy(tensor.sizes().begin(), tensor.sizes().end(), sizes.begin() + dim);
  std::copy(tensor.strides().begin(), tensor.strides().end(), strides.begin() + dim);
  return prims::view(tensor, sizes, strides, tensor.offset());
}

Tensor take_along(const Tensor& source, int64_t dim, const Tensor& positions) {
  Dims sizes(source.sizes().first(dim));
  sizes.append(positions.sizes());
  sizes.append(source.sizes().drop_front(dim + 1));
  const bool is_last = dim == source.dim() - 1;
  SmallVector<prims::Selector, 6> selectors;
  for (int64_t each = 0; each < source.dim(); ++each) {
    if (each != dim) {
      selectors.push_back(prims::Selector::along(each < dim ? each : each + positions.dim() - 1));
    } else {
      selectors.push_back(
          prims::Selector::by(is_last ? positions : placed_at(positions, dim, sizes.size())));
    }
  }
  return prims::gather(source, selectors, prims::NegativeIndices::kRefuse, sizes,
                       contiguous_strides(sizes));
}

bool has_batch(const Tensor& input, int64_t rank, std::string_view name) {
  RL_CHECK(input.dim() == rank + 1 || input.dim() == rank + 2,
           "{}{}d expected a {}D (unbatched) or {}D (batched) input, but got {}", name, rank,
           rank + 1, rank + 2, describe(input));
  return input.dim() == rank + 2;
}

void check_same_dtype(const Tensor& input, const Tensor& other, std::string_view what) {
  RL_CHECK(!other.defined() || other.dtype() == input.dtype(),
           "the input and {} should have the same dtype, but are {} and {}", what,
           to_string(input.dtype()), to_string(other.dtype()));
}

void check_probability(double probability, std::string_view what) {
  RL_CHECK(probability >= 0 && probability <= 1,
           "the {} probability must be between 0 and 1, but is {}", what, probability);
}

void check_all(const Tensor& holds, std::string_view message) {
  RL_CHECK(!holds.has_data() || prims::item(all(holds)).to_bool(), "{}", message);
}

}  // namespace rl::ops::nn
