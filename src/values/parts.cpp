#include "values/parts.h"

#include "values/compare.h"
#include "values/dict.h"

namespace rl {
namespace {

const RefCounted* container_of(const Value& value) {
  if (value.is(Value::Tag::kList)) return &value.as<List>();
  if (value.is(Value::Tag::kTuple)) return &value.as<Tuple>();
  return value.is(Value::Tag::kDict) ? &value.as<Dict>() : nullptr;
}

Value shallow_copy(const Value& value) {
  if (value.is(Value::Tag::kList)) return make_ref<List>(value.as<List>().type, parts_of(value));
  if (value.is(Value::Tag::kTuple)) {
    return make_ref<Tuple>(parts_of(value), value.as<Tuple>().named_type);
  }
  const Ref<Dict> copy = make_ref<Dict>(value.as<Dict>().type);
  for (const Dict::Entry& entry : value.as<Dict>().entries()) copy->set(entry.key, entry.value);
  return copy;
}

/// By each original, which is held so that its address stays its own.
using Copies = PooledMap<const RefCounted*, std::pair<Value, Value>>;

void own_containers(Value& value, Copies& copies, int depth) {
  const RefCounted* container = container_of(value);
  if (container == nullptr) return;
  if (!container->is_unique()) {
    const auto [place, is_new] = copies.try_emplace(container, value, Value());
    if (is_new) place->second.second = shallow_copy(value);
    value = place->second.second;
    if (!is_new) return;
  }
  const int inside = step_inside(depth);
  if (value.is(Value::Tag::kDict)) {
    for (Dict::Entry& entry : value.as<Dict>().entries()) {
      if (container_of(entry.value) == nullptr) continue;
      own_containers(entry.value, copies, inside);
      value.as<Dict>().set(entry.key, entry.value);
    }
    return;
  }
  Values& items = value.is(Value::Tag::kList) ? value.as<List>().items : value.as<Tuple>().items;
  for (Value& item : items) own_containers(item, copies, inside);
}

}  // namespace

Values parts_of(const Value& value) {
  switch (value.tag()) {
    case Value::Tag::kList: return value.as<List>().items;
    case Value::Tag::kTuple: return value.as<Tuple>().items;
    case Value::Tag::kObject: return value.as<Object>().slots;
    case Value::Tag::kFuture: return {value.as<Future>().result};
    case Value::Tag::kDict: {
      Values parts;
      for (const Dict::Entry& entry : value.as<Dict>().entries()) {
        parts.append({entry.key, entry.value});
      }
      return parts;
    }
    default: return {};
  }
}

const TypePtr& own_type(const Value& container) {
  switch (container.tag()) {
    case Value::Tag::kList: return container.as<List>().type;
    case Value::Tag::kTuple: return container.as<Tuple>().named_type;
    case Value::Tag::kDict: return container.as<Dict>().type;
    default: return container.as<Object>().type;
  }
}

Value assemble(Value::Tag tag, const TypePtr& type, Values parts) {
  if (tag == Value::Tag::kList) return make_ref<List>(type, std::move(parts));
  if (tag == Value::Tag::kTuple) return make_ref<Tuple>(std::move(parts), type);
  if (tag == Value::Tag::kObject) {
    Ref<Object> object = make_ref<Object>(type);
    object->slots = std::move(parts);
    return object;
  }
  Ref<Dict> dict = make_ref<Dict>(type);
  for (size_t i = 0; i < parts.size(); i += 2) dict->set(parts[i], parts[i + 1]);
  return dict;
}

const void* memory_of(const Value& value) {
  if (value.is_tensor()) return &value.as_tensor().storage();
  if (value.is(Value::Tag::kList)) return &value.as<List>();
  return value.is(Value::Tag::kDict) ? &value.as<Dict>() : nullptr;
}

Value with_own_containers(Value value) {
  if (container_of(value) == nullptr) return value;
  Copies copies;
  own_containers(value, copies, 0);
  return value;
}

}  // namespace rl
