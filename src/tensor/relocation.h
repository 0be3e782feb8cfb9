#pragma once

#include <optional>

#include "base/small_vector.h"

namespace rl {

/// Where the elements of a strided view lie.
struct Location {
  Dims strides;
  int64_t offset = 0;
};

/// Elements of these sizes that lie one way, and could lie another.
struct Relocation {
  /// Where a view of some of them would then lie. Its offset counts from their first, and so does
  /// the result's. Nothing if no strides can say that, or if it is not sure that the view has only
  /// such elements and that they do not overlap.
  std::optional<Location> of(Ints view_sizes, Ints view_strides, int64_t offset) const;

  Ints sizes;
  Ints from_strides;
  Ints to_strides;
};

}  // namespace rl
