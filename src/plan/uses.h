#pragma once

#include "plan/graph.h"

namespace rl::plan {

/// One of the views of a step.
struct BufferUse {
  uint32_t position;
  uint32_t slot;
};

struct BufferUses {
  /// In the order of the steps.
  SmallVector<BufferUse, 2> reads;
  SmallVector<BufferUse, 2> writes;
};

/// For each buffer.
PooledVector<BufferUses> find_uses(const Graph& graph);

}  // namespace rl::plan
