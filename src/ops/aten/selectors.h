#pragma once

#include "prims/indexing.h"

// What the operators that read and write by index have in common.
namespace rl::ops {

using Selectors = SmallVector<prims::Selector, 6>;

/// `index` picks along `dim`, and the other dimensions of `rank` follow the position.
Selectors selectors_along(int64_t rank, int64_t dim, const Tensor& index);
/// An int32 or int64 index as int64. `name` is the operator's.
Tensor checked_index(const Tensor& index, std::string_view name);
/// The same for a vector of indices, shaped to run along `dim` of `rank`.
Tensor index_along(const Tensor& index, int64_t dim, int64_t rank, std::string_view name);
/// prims::scatter_into, safe where the values or indices share memory with the destination.
void write_selected(const Tensor& destination, Selectors selectors,
                    prims::NegativeIndices negatives, const Tensor& values, prims::Combine combine);
/// How often each number below `size` occurs in an int64 vector.
Tensor occurrences(const Tensor& numbers, int64_t size);

}  // namespace rl::ops
