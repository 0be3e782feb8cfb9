#include "api/mover.h"

#include <unordered_set>

#include "base/large_stack.h"
#include "base/limits.h"
#include "prims/transfer.h"

namespace rl::api {
namespace {

using Tag = Value::Tag;

/// Null for a value that can hold no tensor.
const void* address_of(const Value& value) {
  switch (value.tag()) {
    case Tag::kTensor: return &value.as_tensor().state();
    case Tag::kList: return &value.as<List>();
    case Tag::kTuple: return &value.as<Tuple>();
    case Tag::kDict: return &value.as<Dict>();
    case Tag::kObject: return &value.as<Object>();
    default: return nullptr;
  }
}

bool is_cpu_constant(const ir::Node& node) {
  if (node.constant.is(Tag::kDevice)) return node.constant.as_device().is_cpu();
  const Value* name = node.calls("aten::device") ? ir::constant_of(node.inputs[0]) : nullptr;
  return name != nullptr && name->is(Tag::kString) && name->as_string().starts_with("cpu");
}

}  // namespace

Value Mover::move(const Value& value) {
  if (value.is_tensor() || address_of(value) == nullptr) return move_nested(value, 0);
  Value moved;
  run_on_large_stack([&] { moved = move_nested(value, 0); });
  return moved;
}

Value Mover::move_nested(const Value& value, int depth) {
  met_the_cpu_ |= value.is(Tag::kDevice) && value.as_device().is_cpu();
  const void* address = address_of(value);
  if (address == nullptr) return value;
  if (const auto found = values_.find(address); found != values_.end()) return found->second;
  RL_CHECK(depth <= kMaxNesting,
           "a value contains itself, or is nested past the limit of {} levels", kMaxNesting);
  Value moved;
  if (value.is_tensor()) {
    moved = move_tensor(value.as_tensor());
  } else if (value.is(Tag::kList)) {
    moved = make_ref<List>(value.as<List>().type, move_all(value.as<List>().items, depth));
  } else if (value.is(Tag::kTuple)) {
    moved = make_ref<Tuple>(move_all(value.as<Tuple>().items, depth), value.as<Tuple>().named_type);
  } else if (value.is(Tag::kObject)) {
    moved = make_ref<Object>(value.as<Object>().type);
    moved.as<Object>().slots = move_all(value.as<Object>().slots, depth);
  } else {
    moved = make_ref<Dict>(value.as<Dict>().type);
    for (const Dict::Entry& entry : value.as<Dict>().entries()) {
      moved.as<Dict>().set(move_nested(entry.key, depth + 1), move_nested(entry.value, depth + 1));
    }
  }
  return values_[address] = moved;
}

Values Mover::move_all(Span<Value> items, int depth) {
  Values moved;
  for (const Value& item : items) moved.push_back(move_nested(item, depth + 1));
  return moved;
}

Tensor Mover::move_tensor(const Tensor& tensor) {
  Ref<Storage>& storage = storages_[&tensor.storage()];
  if (!storage) storage = move_storage(tensor.state().storage);
  if (storage.get() == &tensor.storage()) return tensor;
  Tensor moved(storage, tensor.dtype(), tensor.sizes(), tensor.strides(), tensor.offset());
  moved.state().requires_grad = tensor.requires_grad();
  moved.state().encoding = tensor.state().encoding;
  return moved;
}

Ref<Storage> Mover::move_storage(const Ref<Storage>& storage) {
  bytes_ += storage->bytes();
  const auto [device, keeps_data] = destination_;
  if (storage->device() == device && storage->has_data() == keeps_data) return storage;
  if (!keeps_data) return Storage::without_data(storage->bytes(), device);
  return prims::storage_on(storage, device);
}

bool names_the_cpu(const ir::Function& function) {
  bool found = false;
  std::unordered_set<const ir::Function*> seen{&function};
  std::vector<const ir::Function*> pending{&function};
  const auto visit = [&](const ir::Node& node) {
    found |= is_cpu_constant(node);
    if (node.function != nullptr && seen.insert(node.function).second) {
      pending.push_back(node.function);
    }
  };
  run_on_large_stack([&] {
    for (size_t i = 0; i < pending.size() && !found; ++i) {
      ir::for_each_node(pending[i]->graph.body(), visit);
    }
  });
  return found;
}

}  // namespace rl::api
