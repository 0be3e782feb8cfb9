#pragma once

#include <optional>

#include "tensor/pattern.h"

// Each copies and checks the indices, and shares the values. Without `sizes`, they are the least.
namespace rl::ops::sparse {

Tensor coo_tensor(const Tensor& indices, const Tensor& values, std::optional<Ints> sizes,
                  bool is_coalesced);
Tensor compressed_tensor(SparseLayout layout, const Tensor& compressed, const Tensor& plain,
                         const Tensor& values, std::optional<Ints> sizes);

}  // namespace rl::ops::sparse
