#pragma once

#include <span>

#include "backends/cpu/mixing/mixing_loops.h"
#include "base/region.h"

// What a mix along axes works out once.
namespace rl::cpu {

/// Any weights have the `dtype` of the tensor, or are int32 for bytes.
TapTable tap_table(const prims::MixedAxis& axis, bool is_weighted, DType dtype, Region& region);

/// What the sums of a plane are divided by: a number for each row times one for each column.
template <typename T>
struct Divisors {
  Divisors() = default;
  /// A row is all that one output of the first axis has, with `channels` innermost.
  Divisors(Span<prims::MixedAxis> axes, int64_t channels, Region& region);

  /// Of them all, where the others are empty.
  T common = 1;
  /// Empty if rows are short. The columns then run through the whole plane.
  std::span<T> rows;
  std::span<T> columns;
};

}  // namespace rl::cpu
