#include "plan/uses.h"

namespace rl::plan {

PooledVector<BufferUses> find_uses(const Graph& graph) {
  PooledVector<BufferUses> all(graph.buffers.size());
  for (uint32_t position = 0; position < graph.steps.size(); ++position) {
    const Step& step = graph.steps[position];
    for (uint32_t slot = 0; slot < step.views.size(); ++slot) {
      if (!step.views[slot].defined()) continue;
      BufferUses& uses = all[step.views[slot].buffer];
      (slot < step.input_count ? uses.reads : uses.writes).push_back({position, slot});
    }
  }
  return all;
}

}  // namespace rl::plan
