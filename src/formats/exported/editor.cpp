#include "formats/exported/editor.h"

#include <algorithm>

#include "base/deadline.h"
#include "ops/operator.h"

namespace rl::exported {

std::unordered_map<std::string_view, size_t> Editor::count_uses() const {
  std::unordered_map<std::string_view, size_t> uses;
  const auto count = [&](const Argument& value) { ++uses[value.name]; };
  for (const Node& node : graph_.nodes) {
    for (const Input& input : node.inputs) for_each_name(input.value, count);
  }
  for (const Argument& output : graph_.outputs) for_each_name(output, count);
  return uses;
}

void Editor::redirect(Argument& argument) const {
  for (Argument& item : argument.items) redirect(item);
  const auto found = argument.is_tensor() ? forwarded_.find(argument.name) : forwarded_.end();
  if (found != forwarded_.end()) argument.name = found->second;
}

void Editor::run(FunctionRef<void(Node&)> rule) {
  uses_ = count_uses();
  for (current_ = graph_.nodes.begin(); current_ != graph_.nodes.end(); ++current_) {
    Deadline::check();
    for (Input& input : current_->inputs) redirect(input.value);
    if (current_->inputs.empty() || current_->outputs.empty()) continue;
    if (current_->outputs[0].is_tensor()) rule(*current_);
    for_each_name(current_->outputs[0],
                  [&](const Argument& value) { makers_[value.name] = &*current_; });
  }
  for (Argument& output : graph_.outputs) redirect(output);
  remove_unused();
}

/// A node that was unused all along stays: it may draw random numbers, or fail.
void Editor::remove_unused() {
  std::unordered_map<std::string_view, size_t> left = count_uses();
  for (auto node = graph_.nodes.end(); node != graph_.nodes.begin();) {
    size_t before = 0;
    size_t now = 0;
    for (const Argument& output : (--node)->outputs) {
      for_each_name(output, [&](const Argument& value) {
        before += uses(value);
        now += left[value.name];
      });
    }
    if (before == 0 || now > 0) continue;
    for (const Input& input : node->inputs) {
      for_each_name(input.value, [&](const Argument& value) { --left[value.name]; });
    }
    node = graph_.nodes.erase(node);
  }
  makers_.clear();
  forwarded_.clear();
}

const Node* Editor::maker(const Argument& value) const {
  const auto found = value.is_tensor() ? makers_.find(value.name) : makers_.end();
  return found != makers_.end() ? found->second : nullptr;
}

const Node* Editor::maker(const Argument& value, std::string_view target, size_t inputs) const {
  const Node* node = maker(value);
  return node != nullptr && node->target == target && node->inputs.size() >= inputs ? node
                                                                                    : nullptr;
}

const Node* Editor::plain_maker(const Argument& value, std::string_view target,
                                size_t inputs) const {
  const Node* node = maker(value, target, inputs);
  return node != nullptr && node->inputs.size() == inputs ? node : nullptr;
}

size_t Editor::uses(const Argument& value) const {
  const auto found = value.is(Argument::Kind::kName) ? uses_.find(value.name) : uses_.end();
  return found != uses_.end() ? found->second : 0;
}

Editor::Sizes Editor::sizes(const Argument& value) const {
  std::optional<TensorMeta> meta = graph_.meta_of(value);
  return meta ? std::move(meta->sizes) : Sizes();
}

std::vector<Argument> Editor::insert(std::string_view target, std::vector<Input> inputs,
                                     size_t results) {
  Node& node =
      *graph_.nodes.insert(current_, {target, std::move(inputs), {}, current_->stack_trace});
  while (node.outputs.size() < results) {
    const std::string& name = graph_.new_names.emplace_back(
        fmt::format("{}.{}", current_->outputs[0].name, graph_.new_names.size()));
    node.outputs.push_back(Argument::named(name));
    makers_[name] = &node;
    uses_[name] = 1;
  }
  return node.outputs;
}

Argument Editor::insert(std::string_view target, std::vector<Input> inputs) {
  return insert(target, std::move(inputs), 1)[0];
}

void Editor::become(std::string_view target, std::vector<Input> inputs) {
  current_->target = target;
  current_->inputs = std::move(inputs);
  current_->outputs.resize(1);
}

void Editor::forward(const Argument& value, const Argument& other) {
  if (other.is_tensor()) forwarded_[value.name] = other.name;
}

bool may_return_its_input(const Node& node) {
  const Span<const ops::Operator*> overloads = ops::find_operators(qualified(node.family()));
  return overloads.empty() || std::ranges::any_of(overloads, [](const ops::Operator* op) {
           const auto is_alias = [](const ops::Argument& result) {
             return result.aliasing.sets != 0;
           };
           return !op->schema.find_argument("out") &&
                  std::ranges::any_of(op->schema.results, is_alias);
         });
}

Names sources(const Graph& graph, Span<Argument> results, FunctionRef<bool(const Node&)> reaches,
              FunctionRef<bool(const Node&)> ends) {
  Names found;
  const auto add = [&](const Argument& value) { found.insert(value.name); };
  for (const Argument& output : results) for_each_name(output, add);
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    bool is_found = false;
    for (const Argument& output : node->outputs) {
      for_each_name(output, [&](const Argument& value) { is_found |= found.contains(value.name); });
    }
    if (!ends(*node) && !(is_found && reaches(*node))) continue;
    for (const Input& input : node->inputs) for_each_name(input.value, add);
  }
  return found;
}

Names viewed_by(const Graph& graph, Span<Argument> results) {
  return sources(graph, results, &may_return_its_input, [](const Node&) { return false; });
}

bool is_ints(const Argument& argument, Ints wanted) {
  return argument.is(Argument::Kind::kList) &&
         std::ranges::equal(argument.items, wanted, [](const Argument& item, int64_t number) {
           return item.equals(number);
         });
}

bool is_number(const Argument& argument, double wanted) {
  const Value& constant = argument.constant;
  return (constant.is(Value::Tag::kInt) || constant.is(Value::Tag::kFloat)) &&
         constant.as_scalar().to_double() == wanted;
}

bool has_number(const Node* node, size_t index, double wanted) {
  return node != nullptr && index < node->inputs.size() &&
         is_number(node->inputs[index].value, wanted);
}

}  // namespace rl::exported
