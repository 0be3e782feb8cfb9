#include "api/models/sharing.h"

#include <unordered_set>

#include "base/large_stack.h"
#include "ir/alias_analysis.h"
#include "ops/native_classes.h"
#include "prims/transfer.h"
#include "values/parts.h"

namespace rl::api {
namespace {

/// Replaces some of a module's lists and dicts with copies, in every place that holds them.
class Separator final : public Rebuilder {
 public:
  explicit Separator(const std::unordered_map<const void*, Value>& wanted) : wanted_(wanted) {}

 private:
  Tensor rebuild_tensor(const Tensor& tensor) override { return tensor; }
  bool must_copy(const Value& value) override { return wanted_.contains(memory_of(value)); }
  bool keeps_objects() const override { return true; }

  const std::unordered_map<const void*, Value>& wanted_;
};

/// Null for anything but a list or a dict.
const void* container_of(const Value& value) {
  return value.is_tensor() ? nullptr : memory_of(value);
}

}  // namespace

Tensor Cloner::rebuild_tensor(const Tensor& tensor) {
  const Ref<Storage>& storage = tensor.state().storage;
  Ref<Storage>& copy = copies_[storage.get()];
  // The host can write exposed memory at any time, unseen.
  if (!copy) copy = storage->is_exposed() ? prims::copy_of(storage) : storage->lazy_copy();
  return replica_of(tensor, copy, tensor.dtype());
}

bool Cloner::must_copy(const Value& value) { return value.is(Value::Tag::kObject); }

bool Cloner::is_opaque(const Value& value) const {
  // The objects of PyTorch's C++ classes never change, and are frozen as they are.
  return value.is(Value::Tag::kObject) && ops::is_native(*value.as<Object>().type);
}

bool WrittenAttributes::update(std::shared_ptr<const ir::Graph> graph) {
  if (graph == graph_) return false;
  std::set<std::pair<const Type*, size_t>> attributes;
  bool calls = false;
  run_on_large_stack([&] {
    const ir::AliasAnalysis aliases(*graph);
    ir::for_each_node(graph->body(), [&](const ir::Node& node) {
      calls |=
          node.is(ir::Kind::kCall) || node.is(ir::Kind::kFork) || node.is(ir::Kind::kCallMethod);
      if (node.is(ir::Kind::kGetAttr) && aliases.is_written(node.output())) {
        attributes.emplace(node.inputs[0]->type.get(), node.index);
      }
    });
  });
  attributes_ = std::move(attributes);
  are_all_ = calls;
  graph_ = std::move(graph);
  return true;
}

void Sharing::share(const Value& module, Sharing& other, const Value& other_module) {
  std::unordered_set<const void*> held;
  for_each_within(module, Objects::kEntered,
                  [&](const Value& each) { held.insert(container_of(each)); });
  held.erase(nullptr);
  std::erase_if(shared_, [&](const auto& entry) { return !held.contains(entry.first); });
  for_each_within(other_module, Objects::kEntered, [&](const Value& each) {
    if (!held.contains(container_of(each))) return;
    shared_.emplace(container_of(each), each);
    other.shared_.emplace(container_of(each), each);
  });
}

void Sharing::separate(const Value& module, const WrittenAttributes& attributes) {
  if (attributes.is_empty()) return;
  Memory wanted;
  const auto want = [&](const Value& each) {
    if (shared_.contains(memory_of(each))) wanted.emplace(memory_of(each), each);
  };
  for_each_within(module, Objects::kEntered, [&](const Value& each) {
    if (!each.is(Value::Tag::kObject)) return;
    const Object& object = each.as<Object>();
    for (size_t i = 0; i < object.slots.size(); ++i) {
      if (attributes.contains(*object.type, i)) {
        for_each_within(object.slots[i], Objects::kSkipped, want);
      }
    }
  });
  if (wanted.empty()) return;
  Separator(wanted).rebuild(module);
  for (const auto& entry : wanted) shared_.erase(entry.first);
}

}  // namespace rl::api
