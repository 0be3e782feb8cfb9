// A decomposed program updates a buffer by making a whole new one, which is then copied back. For a
// key-value cache, that would cost more than the rest of a step.

#include <algorithm>

#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

constexpr std::pair<std::string_view, std::string_view> kWrittenForms[] = {
    {"aten.index_put.default", "aten.index_put_.default"},
    {"aten.index_copy.default", "aten.index_copy_.default"},
    {"aten.slice_scatter.default", "aten.slice.Tensor"},
    {"aten.select_scatter.default", "aten.select.int"}};

using NodeAt = std::list<Node>::iterator;

/// For each input of the graph, the last node that reads it or a view of it. None if that node
/// reads it twice, or if a view of it is returned.
std::unordered_map<std::string_view, std::optional<NodeAt>> last_readers(Graph& graph) {
  std::unordered_map<std::string_view, std::string_view> bases;
  std::unordered_map<std::string_view, std::optional<NodeAt>> readers;
  std::vector<std::string_view> untracked;
  for (const Argument& input : graph.inputs) bases[input.name] = input.name;
  for (auto node = graph.nodes.begin(); node != graph.nodes.end(); ++node) {
    std::vector<std::string_view> read;
    for (const Input& input : node->inputs) {
      for_each_name(input.value, [&](const Argument& value) {
        if (value.is_tensor() && bases.contains(value.name)) read.push_back(bases[value.name]);
      });
    }
    for (size_t i = 0; i < read.size(); ++i)
      readers[read[i]] = i == 0 ? std::optional(node) : std::nullopt;
    if (read.empty() || !may_return_its_input(*node)) continue;
    untracked.insert(untracked.end(), read.begin() + 1, read.end());
    for (const Argument& output : node->outputs) {
      for_each_name(output, [&](const Argument& value) { bases[value.name] = read[0]; });
    }
  }
  for (const Argument& output : graph.outputs) {
    if (bases.contains(output.name)) untracked.push_back(bases[output.name]);
  }
  for (const std::string_view name : untracked) readers.erase(name);
  return readers;
}

/// Returns whether the node had a form that writes to its first input.
bool rewrite(Graph& graph, NodeAt node) {
  const auto* form = std::ranges::find_if(
      kWrittenForms, [&](const auto& each) { return each.first == node->target; });
  if (form == std::end(kWrittenForms) || node->inputs.size() < 2) return false;
  if (form->second.ends_with("_.default")) {
    node->target = form->second;
    return true;
  }
  const Argument part =
      Argument::named(graph.new_names.emplace_back(fmt::format("{}.part", node->outputs[0].name)));
  std::vector<Input> inputs = node->inputs;
  inputs.erase(inputs.begin() + 1);
  graph.nodes.insert(node, {form->second, std::move(inputs), {part}, node->stack_trace});
  graph.nodes.insert(
      node, {"aten.copy_.default", {{"self", part}, node->inputs[1]}, {}, node->stack_trace});
  node->target = "aten.alias.default";
  node->inputs.resize(1);
  return true;
}

}  // namespace

void write_in_place(Program& program) {
  Graph& graph = program.graph;
  std::unordered_map<std::string_view, const Argument*> buffers;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    if (program.input_roles[i].kind == Role::Kind::kBuffer)
      buffers[program.input_roles[i].name] = &graph.inputs[i];
  }
  std::vector<Argument> results;
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    const Role& role = program.output_roles[i];
    if (role.kind == Role::Kind::kUser && !role.written_by) results.push_back(graph.outputs[i]);
  }
  if (results.size() == graph.outputs.size()) return;
  // The next call must not change them.
  const Names returned = viewed_by(graph, results);
  const auto readers = last_readers(graph);
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    const auto& [kind, name, written_by] = program.output_roles[i];
    const std::string_view written = kind == Role::Kind::kWrittenInput ? name
                                     : kind == Role::Kind::kBuffer && buffers.contains(name)
                                         ? buffers[name]->name
                                         : "";
    const auto found = written.empty() ? readers.end() : readers.find(written);
    const std::optional<NodeAt> reader = found != readers.end() ? found->second : std::nullopt;
    if (reader && !returned.contains(graph.outputs[i].name) && (*reader)->outputs.size() == 1 &&
        (*reader)->outputs[0].name == graph.outputs[i].name &&
        (*reader)->inputs[0].value.name == written && rewrite(graph, *reader)) {
      graph.outputs[i] = Argument::named(written);
    }
  }
}

}  // namespace rl::exported
