#include "api/models/mover.h"

#include "ir/callees.h"
#include "ops/native_classes.h"
#include "prims/memory.h"
#include "prims/transfer.h"

namespace rl::api {
namespace {

bool is_cpu_constant(const ir::Node& node) {
  if (node.constant.is(Value::Tag::kDevice)) return node.constant.as_device().is_cpu();
  const Value* name = node.calls("aten::device") ? ir::constant_of(node.inputs[0]) : nullptr;
  return name != nullptr && name->is(Value::Tag::kString) && name->as_string().starts_with("cpu");
}

}  // namespace

Tensor Mover::rebuild_tensor(const Tensor& tensor) {
  const std::optional<Destination>& destination = changes_.destination;
  if (changes_.keeps_history && destination && destination->keeps_data &&
      prims::needs_history({tensor})) {
    return prims::device_put(tensor, destination->device);
  }
  const DType from = tensor.dtype();
  const DType to = is_floating(from) ? changes_.float_dtype.value_or(from) : from;
  Ref<Storage>& storage = storages_[{&tensor.storage(), from == to ? DType::kUInt8 : from}];
  if (!storage) storage = move_storage(tensor.state().storage, from, to);
  return storage.get() == &tensor.storage() ? tensor : replica_of(tensor, storage, to);
}

void Mover::pass(const Value& value) {
  met_the_cpu_ |= value.is(Value::Tag::kDevice) && value.as_device().is_cpu();
  if (!value.is(Value::Tag::kList)) return;
  // `Module.to` leaves tensors that only a list holds, so code may count on their being on the CPU.
  for (const Value& item : value.as<List>().items) {
    met_the_cpu_ |= item.is_tensor() && item.as_tensor().device().is_cpu() &&
                    !storages_.contains({&item.as_tensor().storage(), DType::kUInt8});
  }
}

TypePtr Mover::type_for(const TypePtr& type) {
  RL_CHECK(!changes_.float_dtype || !ops::is_native(*type),
           "the packed weights of {} cannot be converted to another dtype", type->name());
  if (changes_.unit == nullptr) return type;
  TypePtr& twin = types_[type.get()];
  if (!twin) twin = changes_.unit->parse_type(to_string(*type));
  return twin->equals(*type) ? type : twin;
}

Ref<Storage> Mover::move_storage(Ref<Storage> storage, DType from, DType to) {
  if (from != to) {
    const auto count = static_cast<int64_t>(storage->bytes() / item_size(from));
    storage = prims::convert_element_type(Tensor(storage, from, {count}, {1}), to).state().storage;
    storage->rest();
  }
  bytes_ += storage->bytes();
  if (!changes_.destination) return storage;
  const auto [device, keeps_data] = *changes_.destination;
  if (storage->device() == device && storage->has_data() == keeps_data) return storage;
  if (!keeps_data) return Storage::without_data(storage->bytes(), device);
  return prims::storage_on(storage, device);
}

bool names_the_cpu(const ir::Function& function) {
  bool found = false;
  ir::for_each_reachable_node(function,
                              [&](const ir::Node& node) { found |= is_cpu_constant(node); });
  return found;
}

}  // namespace rl::api
