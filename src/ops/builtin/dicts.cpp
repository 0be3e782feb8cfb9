#include "ops/builtin/families.h"
#include "values/dict.h"
#include "values/format.h"

namespace rl::ops::builtin {
namespace {

Value dict_item(Dict& dict, const Value& key) {
  const Value* found = dict.find(key);
  RL_CHECK(found != nullptr, "KeyError: {}", repr(key));
  return *found;
}

Value get_or(Dict& dict, const Value& key, const Value& otherwise) {
  const Value* found = dict.find(key);
  return found != nullptr ? *found : otherwise;
}

Value pop_entry(Dict& dict, const Value& key) {
  Value value = dict_item(dict, key);
  dict.erase(key);
  return value;
}

void update(Dict& dict, const Dict& more) {
  for (Dict::Entry& entry : more.entries()) dict.set(std::move(entry.key), std::move(entry.value));
}

Ref<Dict> copy_dict(const Dict& dict) {
  Ref<Dict> result = make_ref<Dict>(dict.type);
  update(*result, dict);
  return result;
}

Value key_of(const Dict::Entry& entry) { return entry.key; }
Value value_of(const Dict::Entry& entry) { return entry.value; }
Value pair_of(const Dict::Entry& entry) { return make_ref<Tuple>(Values{entry.key, entry.value}); }

/// Unlike Python's, TorchScript's `popitem` takes the oldest entry.
Value pop_item(Dict& dict) {
  RL_CHECK(dict.size() > 0, "KeyError: popitem(): the dictionary is empty");
  const Dict::Entry entry = dict.first();
  dict.erase(entry.key);
  return pair_of(entry);
}

template <Value (*kPart)(const Dict::Entry&)>
void list_parts(const Operator&, const Call& call) {
  const Dict& dict = call.input(0).as<Dict>();
  Ref<List> list = make_ref<List>(TypePtr(call.result_type));
  list->items.reserve(dict.size());
  for (const Dict::Entry& entry : dict.entries()) list->items.push_back(kPart(entry));
  call.output(0) = std::move(list);
}

void from_pairs(const Operator&, const Call& call) {
  Ref<Dict> dict = make_ref<Dict>(TypePtr(call.result_type));
  for (const Value& item : call.input(0).as<List>().items) {
    const Values& pair = item.as<Tuple>().items;
    RL_CHECK(pair.size() == 2, "dict() needs pairs, but got a tuple of {}", pair.size());
    dict->set(pair[0], pair[1]);
  }
  call.output(0) = std::move(dict);
}

void declare_dict_access(Registry& registry) {
  registry.add("aten::len.Dict(Dict(tKey, t) self) -> int",
               [](const Dict& dict) { return static_cast<int64_t>(dict.size()); });
  registry.add("aten::__contains__.Dict(Dict(tKey, t) dict, tKey key) -> bool",
               [](Dict& dict, const Value& key) { return dict.find(key) != nullptr; });
  registry.add("aten::__getitem__.Dict(Dict(tKey, t) self, tKey key) -> t(*)", dict_item);
  registry.add("aten::get(Dict(tKey, t) self, tKey key) -> t(*)?",
               [](Dict& dict, const Value& key) { return get_or(dict, key, {}); });
  registry.add("aten::get.default(Dict(tKey, t) self, tKey key, t(b) default_value) -> t(b|*)",
               get_or);
  registry.add("aten::keys(Dict(tKey, t)(*) self) -> tKey(*)[]", list_parts<key_of>);
  registry.add("aten::values.Dict(Dict(tKey, t)(*) self) -> t(*)[]", list_parts<value_of>);
  registry.add("aten::items(Dict(tKey, t)(*) self) -> (tKey, t)(*)[]", list_parts<pair_of>);
  registry.add("aten::copy.Dict(Dict(tKey, t)(*) self) -> Dict(tKey, t)(*)", copy_dict);
  registry.add("aten::dict.Dict(Dict(tKey, t)(*) self) -> Dict(tKey, t)(*)", copy_dict);
  registry.add("aten::dict.pairs((tKey, t)(*)[] inputs) -> Dict(tKey, t)(*)", from_pairs);
  registry.add("aten::dict() -> Dict(str, Tensor)",
               [] { return make_ref<Dict>(Type::dict(string_type(), tensor_type())); });
}

void declare_dict_changes(Registry& registry) {
  registry.add("aten::_set_item.Dict(Dict(tKey, t)(a!) l, tKey(b -> *) idx, t(c -> *) v) -> ()",
               [](Dict& dict, const Value& key, const Value& value) { dict.set(key, value); });
  registry.add(
      "aten::setdefault(Dict(tKey, t)(a!) self, tKey(b -> *) key, t(c -> *) default_value) -> "
      "t(c|*)",
      [](Dict& dict, const Value& key, const Value& otherwise) {
        Value value = get_or(dict, key, otherwise);
        dict.set(key, value);
        return value;
      });
  registry.add("aten::update(Dict(tKey, t)(a!) self, Dict(tKey, t)(*) to_add) -> ()", update);
  registry.add("aten::pop.Dict(Dict(tKey, t)(a!) self, tKey key) -> t(*)", pop_entry);
  registry.add(
      "aten::pop.Dict_default(Dict(tKey, t)(a!) self, tKey key, t(b) default_value) -> t(b|*)",
      [](Dict& dict, const Value& key, const Value& otherwise) {
        return dict.find(key) != nullptr ? pop_entry(dict, key) : otherwise;
      });
  registry.add("aten::popitem(Dict(tKey, t)(a!) self) -> ((tKey, t)(*))", pop_item);
  registry.add("aten::Delete.Dict(Dict(tKey, t)(a!) self, tKey key) -> ()",
               [](Dict& dict, const Value& key) { pop_entry(dict, key); });
  registry.add("aten::clear.Dict(Dict(tKey, t)(a!) self) -> ()", [](Dict& dict) { dict.clear(); });
}

}  // namespace

void declare_dicts(Registry& registry) {
  declare_dict_access(registry);
  declare_dict_changes(registry);
}

}  // namespace rl::ops::builtin
