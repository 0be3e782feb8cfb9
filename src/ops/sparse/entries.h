#pragma once

#include "base/pooled.h"
#include "ops/boxing.h"
#include "prims/sparse.h"

// Sparse operators work out patterns on the host, and leave the values to dense primitives, which
// get constant positions. So they run on any device, have gradients, and are replayed in plans.
namespace rl::ops::sparse {

using Positions = PooledVector<int64_t>;
using PatternRef = Ref<const Pattern>;

/// A sparse tensor, taken apart.
struct Entries {
  explicit Entries(const Tensor& sparse)
      : pattern(&pattern_of(sparse)), values(prims::values_of(sparse)) {}
  Entries(PatternRef pattern, Tensor values)
      : pattern(std::move(pattern)), values(std::move(values)) {}

  Tensor tensor() const { return prims::sparse_from(*pattern, values); }
  Tensor with_values(const Tensor& others) const { return prims::sparse_from(*pattern, others); }
  /// The coordinates along a sparse dimension, on the device of the values.
  Tensor indices(int64_t dim) const;

  PatternRef pattern;
  Tensor values;
};

/// The entries of a matrix, row by row or column by column.
struct Lines {
  Tensor offsets;
  /// The coordinates along the other dimension.
  Tensor others;
  /// The entries' numbers. Undefined if they are in that order already.
  Tensor order;
};

/// They are kept with the coordinates.
const Lines& lines_of(const Pattern& pattern, int64_t dim);

Values arguments_of(const Call& call);
/// Throws unless `tensor` has that layout. `name` is the operator's.
void check_layout(const Tensor& tensor, SparseLayout layout, std::string_view name);

Ints ints_of(const Tensor& positions);
Tensor constant_positions(Ints positions);
/// A tensor from `new_positions` on the device of `model`. It is copied there once.
Tensor placed_beside(const Tensor& positions, const Tensor& model);
/// The rows of `values` at host positions.
Tensor rows_at(const Tensor& values, const Tensor& positions);
/// `count` rows, each the sum of the one or more rows of `values` that `slots` sends there.
Tensor summed_into(const Tensor& values, const Tensor& slots, int64_t count);

/// A pattern with these rows of coordinates.
PatternRef make_pattern(Pattern::Form form, Ints extents, Span<Ints> rows);
PatternRef with_form(const Pattern& pattern, Pattern::Form form);
/// What PyTorch makes of a compressed pattern by way of COO.
PatternRef with_long_indices(const Pattern& pattern);
/// The entries of `pattern` with these numbers.
PatternRef subset(const Pattern& pattern, Ints numbers, Pattern::Form form);
SmallVector<Ints, 4> rows_of(const Pattern& pattern);
/// Each entry's place in row-major order.
Positions keys_of(const Pattern& pattern);
/// The reverse.
PatternRef pattern_from_keys(Pattern::Form form, Ints extents, Positions keys);

/// The distinct keys in ascending order.
struct KeyGroups {
  explicit KeyGroups(Ints keys);

  /// For each, the first entry that has it.
  Positions firsts;
  /// For each entry, its group.
  Tensor slots;
};

/// In row-major order, and with those at one place added up.
Entries merged(const Entries& entries);
/// The same, but it trusts a pattern that says that it is so.
Entries coalesced(const Entries& entries);

}  // namespace rl::ops::sparse
