#pragma once

#include "plan/schedule.h"

namespace rl::plan {

/// Where the temporaries lie. Two share bytes only if no step needs both.
struct Placement {
  struct Place {
    size_t offset = 0;
    /// In the memory of one block of a band, and not in the arena of its device.
    bool is_in_block = false;
  };
  struct Arena {
    Device device;
    size_t bytes;
  };

  /// By buffer.
  PooledVector<Place> places;
  SmallVector<Arena, 2> arenas;
  /// By band.
  PooledVector<size_t> block_bytes;
};

Placement place(const Graph& graph, const Schedule& schedule);

}  // namespace rl::plan
