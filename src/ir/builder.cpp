#include "ir/builder.h"

#include "values/compare.h"
#include "values/dict.h"

namespace rl::ir {

Var* Builder::constant(Value value, TypePtr type) {
  constants_.push_back(graph_.create_constant(std::move(value), std::move(type), location_));
  return constants_.back()->output();
}

Var* Builder::constant(Value value) {
  const uint64_t place = value.is_none()               ? 0
                         : value.is(Value::Tag::kBool) ? (value.as_bool() ? 2 : 1)
                         : value.is(Value::Tag::kInt) && value.as_int() >= -1
                             ? static_cast<uint64_t>(value.as_int()) + 4
                             : common_constants_.size();
  const bool is_common = place < common_constants_.size();
  if (is_common && common_constants_[place] != nullptr) return common_constants_[place];
  TypePtr type = type_of(value);
  Var* made = constant(std::move(value), std::move(type));
  if (is_common) common_constants_[place] = made;
  return made;
}

Node& Builder::create(Kind kind, Span<Var*> inputs, Span<TypePtr> output_types) {
  return *graph_.create(kind, inputs, output_types, location_);
}

Node& Builder::append(Node& node) {
  block_->nodes.push_back(&node);
  return node;
}

Var* Builder::add_value(Kind kind, Span<Var*> inputs, TypePtr type) {
  if (kind == Kind::kTuple || kind == Kind::kDict) check_size(*type);
  return add(kind, inputs, {std::move(type)}).output();
}

Var* Builder::cast(Var* value, const TypePtr& type) {
  return value->type->equals(*type) ? value : add_value(Kind::kCast, {value}, type);
}

Var* Builder::list(Span<Var*> items, TypePtr element) {
  TypePtr type = element->is(TypeKind::kInt) ? int_list_type() : Type::list(std::move(element));
  return add_value(Kind::kList, items, std::move(type));
}

Var* Builder::tuple(Span<Var*> items) {
  std::vector<TypePtr> types;
  types.reserve(items.size());
  for (const Var* item : items) types.push_back(item->type);
  return add_value(Kind::kTuple, items, Type::tuple(types));
}

Vars Builder::tuple_items(Var* tuple) {
  const Span<TypePtr> types = tuple->type->parts();
  if (tuple->producer == nullptr || !tuple->producer->is(Kind::kTuple)) {
    return add(Kind::kUnpack, {tuple}, types).outputs;
  }
  Vars items = tuple->producer->inputs;
  for (size_t i = 0; i < items.size(); ++i) items[i] = cast(items[i], types[i]);
  return items;
}

Var* Builder::tuple_item(Var* tuple, size_t index) {
  const TypePtr& type = tuple->type->parts()[index];
  if (tuple->producer != nullptr && tuple->producer->is(Kind::kTuple)) {
    return cast(tuple->producer->inputs[index], type);
  }
  return add_value(Kind::kTupleIndex, {tuple, constant(static_cast<int64_t>(index))}, type);
}

Var* Builder::attribute(Var* object, size_t index) {
  Node& node = add(Kind::kGetAttr, {object}, {object->type->parts()[index]});
  node.index = index;
  return node.output();
}

void Builder::set_attribute(Var* object, size_t index, Var* value) {
  add(Kind::kSetAttr, {object, value}).index = index;
}

Var* Builder::fresh(const Value& value, const TypePtr& type) {
  if (!value.is(Value::Tag::kList) && !value.is(Value::Tag::kDict) &&
      !value.is(Value::Tag::kTuple)) {
    return constant(value);
  }
  const TypePtr own = type_of(value);
  const Span<TypePtr> parts = own->parts();
  Vars items;
  const auto take = [&](const Value& item) {
    items.push_back(fresh(item, parts[items.size() % parts.size()]));
  };
  if (own->is(TypeKind::kDict)) {
    for (const Dict::Entry& entry : value.as<Dict>().entries()) {
      take(entry.key);
      take(entry.value);
    }
    return add_value(Kind::kDict, items, own);
  }
  const bool is_list = own->is(TypeKind::kList);
  for (const Value& item : is_list ? value.as<List>().items : value.as<Tuple>().items) take(item);
  return add_value(is_list ? Kind::kList : Kind::kTuple, items, type->is(own->kind()) ? type : own);
}

Var* Builder::choose(Var* condition, FunctionRef<Var*()> if_true, FunctionRef<Var*()> if_false,
                     FunctionRef<TypePtr(const TypePtr&, const TypePtr&)> join) {
  Node& node = create(Kind::kIf, {condition});
  for (const FunctionRef<Var*()> branch : {if_true, if_false}) {
    const auto within = inside(graph_.add_block(node));
    Var* result = branch();
    block_->results.push_back(result);
  }
  TypePtr type = join(node.blocks[0]->results[0]->type, node.blocks[1]->results[0]->type);
  return graph_.add_output(append(node), std::move(type));
}

Var* Builder::choose_bool(Var* condition, FunctionRef<Var*()> if_true,
                          FunctionRef<Var*()> if_false) {
  return choose(condition, if_true, if_false,
                [](const TypePtr&, const TypePtr&) { return bool_type(); });
}

void Builder::only_if(Var* condition, FunctionRef<void()> body) {
  Node& node = create(Kind::kIf, {condition});
  {
    const auto within = inside(graph_.add_block(node));
    body();
  }
  graph_.add_block(node);
  append(node);
}

void Builder::repeat(Var* count, FunctionRef<void(Var*)> body) {
  Node& node = create(Kind::kLoop, {count, constant(true)});
  {
    const auto within = inside(graph_.add_block(node));
    body(graph_.add_parameter(*block_, int_type()));
    block_->results.push_back(constant(true));
  }
  append(node);
}

void Builder::finish(Var* result) {
  Block& body = graph_.body();
  body.nodes.insert(body.nodes.begin(), constants_.begin(), constants_.end());
  body.results.push_back(result);
}

}  // namespace rl::ir
