#pragma once

#include "ops/boxing.h"

// Reductions over groups of elements, with the rules that torch_scatter and torch_sparse share: an
// empty group gives zero, the first extreme wins, and NaN never does.
namespace rl::ops::geometric {

enum class Fold : uint8_t { kSum, kMean, kProduct, kMin, kMax };

/// From the name of an operator, such as "scatter_max".
Fold fold_named(std::string_view name);

/// The values, and for extremes their positions along `dim`, which are its size for an empty group.
using Folded = std::tuple<Tensor, Tensor>;

struct Groups {
  /// For each position along `dim`, its group. It has the rank of the source, and broadcasts to it.
  Tensor index;
  int64_t dim;
  int64_t count;
};

/// The groups start from `initial`, if that is defined. A mean of integers is truncated, unless it
/// is to be floored.
Folded fold_groups(Fold fold, const Tensor& source, const Groups& groups, const Tensor& initial,
                   bool floors = false);
/// The groups are the segments of the last dimension of `offsets`, along dimension `dim`.
Folded fold_segments(Fold fold, const Tensor& source, int64_t dim, const Tensor& offsets);
/// The sums or means of segments of the rows that `indices` name, for which there is a row kernel.
Tensor fold_rows(Fold fold, const Tensor& table, const Tensor& offsets, const Tensor& indices,
                 const Tensor& weights);

/// For an operator with one result or two.
void store_folded(const Operator& op, const Call& call, const Folded& folded);
void check_long(const Tensor& index, std::string_view what);

}  // namespace rl::ops::geometric
