#pragma once

#include "plan/graph.h"

namespace rl::plan {

/// Steps that are faster with a row in each lane of a vector, and the planes that they need.
struct LaneChoice {
  struct Planes {
    /// Of a row, in elements. Zero for a buffer that has no planes.
    int64_t width = 0;
    int64_t rows = 0;
    DType dtype = kDefaultFloat;
  };
  struct Member {
    uint32_t position;
    /// A bit for each of the step's views that is to be of planes.
    uint32_t views;
  };

  /// In the order of the graph.
  PooledVector<Member> members;
  /// For each buffer.
  PooledVector<Planes> planes;
  /// In nanoseconds, less the copies to and from the planes.
  double gain = 0;
};

/// The best for one count of rows, among the steps that use no planes yet. It may have no members.
LaneChoice choose_lanes(const Graph& graph);

}  // namespace rl::plan
