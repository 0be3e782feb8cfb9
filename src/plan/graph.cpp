#include "plan/graph.h"

namespace rl::plan {

void Graph::note_merged(Step& into, const Step& step) {
  if (!is_described) return;
  SmallVector<Origin, 8> origins(step.merged_origins);
  origins.push_back(step.origin);
  origins.append(into.merged_origins);
  into.merged_origins = notes.copy<Origin>(origins);
}

prims::Term LoopBuilder::input(const View& view) {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (is_same(inputs_[i], view)) return {expression_, nodes_[i]};
  }
  const prims::Term term = expression_.input(inputs_.size(), view.dtype);
  inputs_.push_back(view);
  nodes_.push_back(term.index());
  return term;
}

void LoopBuilder::finish(prims::Term value, const View& result, Step& step, Region& notes) {
  expression_.finish(value);
  step.operation = op::Map{notes.copy(expression_.nodes())};
  step.input_count = inputs_.size();
  inputs_.push_back(result);
  step.views = notes.copy<View>(inputs_);
}

}  // namespace rl::plan
