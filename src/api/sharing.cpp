#include "api/sharing.h"

#include <unordered_set>

#include "api/rebuilder.h"
#include "base/large_stack.h"
#include "ir/alias_analysis.h"
#include "ops/native_classes.h"
#include "prims/memory.h"
#include "values/parts.h"

namespace rl::api {
namespace {

enum class Objects : bool { kSkipped, kEntered };

/// Visits each tensor, container and object once.
void for_each_within(const Value& value, Objects objects, FunctionRef<void(const Value&)> visit) {
  std::unordered_set<const void*> seen;
  for (Values pending{value}; !pending.empty();) {
    const Value next = std::move(pending.back());
    pending.pop_back();
    if (address_of(next) == nullptr || !seen.insert(address_of(next)).second) continue;
    if (next.is(Value::Tag::kObject) && objects == Objects::kSkipped) continue;
    visit(next);
    pending.append(mutable_parts(next));
  }
}

class ObjectCopier final : public Rebuilder {
  Tensor rebuild_tensor(const Tensor& tensor) override { return tensor; }
  bool must_copy(const Value& value) override {
    // The objects of PyTorch's C++ classes never change, and are frozen as they are.
    return value.is(Value::Tag::kObject) && !ops::is_native(*value.as<Object>().type);
  }
};

/// Replaces some of a module's memory with copies, in every place that holds it.
class Separator final : public Rebuilder {
 public:
  explicit Separator(const std::unordered_map<const void*, Value>& wanted) : wanted_(wanted) {}

 private:
  Tensor rebuild_tensor(const Tensor& tensor) override {
    const Ref<Storage>& storage = tensor.state().storage;
    if (!wanted_.contains(storage.get())) return tensor;
    Ref<Storage>& copy = copies_[storage.get()];
    if (!copy) {
      const Tensor bytes(storage, DType::kUInt8, {static_cast<int64_t>(storage->bytes())}, {1});
      copy = prims::clone(bytes).state().storage;
    }
    return on_storage(tensor, copy, tensor.dtype());
  }
  bool must_copy(const Value& value) override { return wanted_.contains(memory_of(value)); }
  bool keeps_objects() const override { return true; }

  const std::unordered_map<const void*, Value>& wanted_;
  std::unordered_map<const Storage*, Ref<Storage>> copies_;
};

}  // namespace

Value copy_objects(const Value& module) { return ObjectCopier().rebuild(module); }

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
                  [&](const Value& each) { held.insert(memory_of(each)); });
  held.erase(nullptr);
  std::erase_if(shared_, [&](const auto& entry) { return !held.contains(entry.first); });
  Memory exposed;
  for_each_within(other_module, Objects::kEntered, [&](const Value& each) {
    const void* memory = memory_of(each);
    if (!held.contains(memory)) return;
    if (each.is_tensor() && each.as_tensor().storage().is_exposed()) {
      exposed.emplace(memory, each);
    } else {
      shared_.emplace(memory, each);
      other.shared_.emplace(memory, each);
    }
  });
  other.take_copies(other_module, exposed);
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
  take_copies(module, wanted);
}

void Sharing::separate_tensors(const Value& module, const Value& value) {
  Memory wanted;
  for_each_within(value, Objects::kSkipped, [&](const Value& each) {
    if (each.is_tensor() && shared_.contains(memory_of(each))) {
      wanted.emplace(memory_of(each), each);
    }
  });
  take_copies(module, wanted);
}

void Sharing::take_copies(const Value& module, const Memory& wanted) {
  if (wanted.empty()) return;
  Separator(wanted).rebuild(module);
  for (const auto& entry : wanted) shared_.erase(entry.first);
}

}  // namespace rl::api
