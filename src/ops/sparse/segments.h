#pragma once

#include "ops/boxing.h"
#include "prims/indexing.h"

// Reductions over groups of elements, which a vector of offsets or an index gives. Nothing here
// knows of sparse tensors.
namespace rl::ops::sparse {

/// For each of `count` positions, the segment of the last dimension of `offsets` that holds it, or
/// the number of segments if none does.
Tensor owners_of(const Tensor& offsets, int64_t count);

/// Whether `row_sums` takes this matrix, and these optional weights, beside these indices.
bool has_row_kernel(const Tensor& table, const Tensor& weights, const Tensor& indices);
/// For each segment of `indices`, the weighted sum of those rows. The offsets start at 0, and the
/// last is the end. The result has no history.
Tensor row_sums(const Tensor& table, const Tensor& offsets, const Tensor& indices,
                const Tensor& weights);

/// Each position along `dim` of `source` meets the one that `index` names in `destination`.
void meet_along(const Tensor& destination, int64_t dim, const Tensor& index, const Tensor& source,
                prims::Combine combine);
/// A copy of `initial` that `source` has met by kMin or kMax. It has no history.
Tensor extremes_along(const Tensor& initial, int64_t dim, const Tensor& index, const Tensor& source,
                      prims::Combine combine);
/// For each of those, the first position in `source` that has it, or else the size of `source`.
Tensor first_positions(const Tensor& extremes, int64_t dim, const Tensor& index,
                       const Tensor& source, bool may_be_nan);
/// The extremes with the history of those elements of `source`, if it has one.
Tensor traced_to(const Tensor& extremes, const Tensor& source, int64_t dim,
                 const Tensor& positions);

}  // namespace rl::ops::sparse
