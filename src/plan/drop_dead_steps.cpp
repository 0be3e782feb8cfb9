#include <algorithm>

#include "plan/rewrites.h"

namespace rl::plan {

void drop_dead_steps(Graph& graph) {
  PooledVector<uint8_t> is_read(graph.buffers.size());
  const auto is_needed = [&](const View& result) {
    return is_read[result.buffer] != 0 || !graph.buffers[result.buffer].is_temporary();
  };
  for (size_t i = graph.steps.size(); i-- > 0;) {
    Step& step = graph.steps[i];
    const Span<View> results = step.results();
    if (!step.may_fail && step.as<op::RandomBits>() == nullptr &&
        std::none_of(results.begin(), results.end(), is_needed)) {
      step.remove();
    }
    for (const View& input : step.inputs()) {
      if (input.defined()) is_read[input.buffer] = 1;
    }
  }
}

}  // namespace rl::plan
