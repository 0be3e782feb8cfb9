#include "values/rebuilder.h"

#include <algorithm>

#include "base/large_stack.h"
#include "values/compare.h"
#include "values/parts.h"

namespace rl {
namespace {

bool holds_plain_items(const Type& container) {
  return std::all_of(container.parts().begin(), container.parts().end(), [](const TypePtr& part) {
    return !part->is(TypeKind::kAny) && part->kind() < TypeKind::kDevice;
  });
}

}  // namespace

const void* address_of(const Value& value) {
  switch (value.tag()) {
    case Value::Tag::kTensor: return &value.as_tensor().state();
    case Value::Tag::kList: return &value.as<List>();
    case Value::Tag::kTuple: return &value.as<Tuple>();
    case Value::Tag::kDict: return &value.as<Dict>();
    case Value::Tag::kObject: return &value.as<Object>();
    default: return nullptr;
  }
}

Values mutable_parts(const Value& value) {
  const bool is_typed = value.is(Value::Tag::kList) || value.is(Value::Tag::kDict);
  return is_typed && holds_plain_items(*own_type(value)) ? Values() : parts_of(value);
}

void for_each_within(const Value& value, Objects objects, FunctionRef<void(const Value&)> visit) {
  if (value.is_tensor()) return visit(value);
  PooledSet<const void*> seen;
  for (Values pending{value}; !pending.empty();) {
    const Value next = std::move(pending.back());
    pending.pop_back();
    if (address_of(next) == nullptr || !seen.insert(address_of(next)).second) continue;
    if (next.is(Value::Tag::kObject) && objects == Objects::kSkipped) continue;
    visit(next);
    pending.append(mutable_parts(next));
  }
}

Tensor replica_of(const Tensor& tensor, Ref<Storage> storage, DType dtype) {
  Tensor copy = tensor.on_storage(std::move(storage), dtype);
  copy.state().requires_grad = tensor.requires_grad();
  return copy;
}

Value Rebuilder::rebuild(const Value& value) {
  if (value.is_tensor() || address_of(value) == nullptr) return rebuild_nested(value, 0);
  Value result;
  run_on_large_stack([&] { result = rebuild_nested(value, 0); });
  return result;
}

Value Rebuilder::rebuild_nested(const Value& value, int depth) {
  if (value.is(Value::Tag::kEnum)) {
    const EnumMember& member = value.as<EnumMember>();
    TypePtr type = type_for(member.type);
    if (type.get() != member.type.get()) return make_ref<EnumMember>(std::move(type), member.index);
  }
  const void* address = address_of(value);
  if (address == nullptr) {
    pass(value);
    return value;
  }
  if (const auto found = done_.find(address); found != done_.end()) return found->second.second;
  Value result = value.is_tensor() ? rebuild_tensor(value.as_tensor())
                                   : rebuild_container(value, step_inside(depth));
  done_[address] = {value, result};
  return result;
}

Value Rebuilder::rebuild_container(const Value& value, int depth) {
  if (is_opaque(value)) return value;
  pass(value);
  const TypePtr type = own_type(value) ? type_for(own_type(value)) : nullptr;
  bool is_new = must_copy(value) || type.get() != own_type(value).get();
  Values parts = is_new ? parts_of(value) : mutable_parts(value);
  for (Value& part : parts) {
    Value rebuilt = rebuild_nested(part, depth);
    is_new |= !rebuilt.is_identical(part);
    part = std::move(rebuilt);
  }
  if (!is_new) return value;
  if (!value.is(Value::Tag::kObject) || !keeps_objects()) {
    return assemble(value.tag(), type, std::move(parts));
  }
  for (size_t i = 0; i < parts.size(); ++i) value.as<Object>().exchange(i, std::move(parts[i]));
  return value;
}

}  // namespace rl
