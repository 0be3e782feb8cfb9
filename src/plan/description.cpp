// Plans as text. A buffer is named by its number: t for a temporary, b for one of a block, c for a
// constant, and p for one that the caller gives or gets.
#include "plan/description.h"

#include "base/text.h"

namespace rl::plan {
namespace {

std::string name_of(const View& view, const Graph& graph, const Placement& placement) {
  if (!view.defined()) return "-";
  const Buffer& buffer = graph.buffers[view.buffer];
  const char kind = buffer.port != kNone                        ? 'p'
                    : !buffer.is_own()                          ? 'c'
                    : placement.places[view.buffer].is_in_block ? 'b'
                                                                : 't';
  return fmt::format("{}{}{}", kind, view.buffer,
                     view.offset != 0 ? fmt::format("+{}", view.offset) : "");
}

prims::Formula formula_of(const Step& step) {
  if (const auto* map = step.as<op::Map>()) return map->formula;
  if (const auto* linear = step.as<op::Linear>()) return linear->activation;
  const auto* convolution = step.as<op::Convolution>();
  return convolution != nullptr ? convolution->activation : prims::Formula();
}

}  // namespace

Description describe(const Step& step, const prims::Work& work, const Graph& graph,
                     const Placement& placement) {
  Description description{step.merged_origins, prims::name_of(step.operation), {}, cost_of(work)};
  description.origins.push_back(step.origin);
  std::string& text = description.text;
  for (const View& result : step.results()) {
    text += fmt::format("{}{}: {}{}", text.empty() ? "" : ", ", name_of(result, graph, placement),
                        to_string(result.dtype), to_string(result.sizes()));
    if (!is_contiguous(result)) text += fmt::format(" by {}", to_string(result.strides()));
    if (graph.buffers[result.buffer].is_temporary())
      text += fmt::format(" at {}", placement.places[result.buffer].offset);
  }
  text += fmt::format(" = {}(", description.kernel);
  Span<View> inputs = step.inputs();
  while (!inputs.empty() && !inputs.back().defined()) inputs = inputs.drop_back(1);
  for (const View& input : inputs)
    text += (&input == inputs.begin() ? "" : ", ") + name_of(input, graph, placement);
  text += ")";
  description.shapes = description.kernel;
  for (size_t i = 0; i < std::min<size_t>(inputs.size(), 2); ++i)
    description.shapes += (i == 0 ? " " : ", ") + to_string(inputs[i].sizes());
  description.shapes +=
      fmt::format(" to {}{}", to_string(step.result().dtype), to_string(step.result().sizes()));
  if (!formula_of(step).empty()) text += fmt::format(" {{{}}}", to_string(formula_of(step)));
  return description;
}

std::string Plan::text(FunctionRef<std::string(const Description&)> label) const {
  std::string text =
      fmt::format("plan of {} kernel{}", tasks_.size(), tasks_.size() == 1 ? "" : "s");
  for (const Placement::Arena& arena : arenas_)
    text += fmt::format(", with an arena of {} bytes on {}", arena.bytes, to_string(arena.device));
  text += "\n";
  for (const Task& task : tasks_) {
    if (const Band* band = task.blocked != nullptr ? task.blocked->band : nullptr) {
      text += fmt::format("  for each {} of {} rows, in {} bytes:\n", band->block_rows, band->rows,
                          task.blocked->block_bytes);
    }
    text += fmt::format("{}{}  # {}\n", task.blocked != nullptr ? "    " : "  ",
                        task.description->text, label(*task.description));
  }
  return text;
}

}  // namespace rl::plan
