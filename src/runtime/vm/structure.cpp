#include "runtime/vm/structure.h"

#include "values/compare.h"
#include "values/dict.h"

namespace rl::vm {
namespace {

Values inputs_of(const ops::Call& call) {
  Values items;
  items.reserve(call.input_count);
  for (uint32_t i = 0; i < call.input_count; ++i) items.push_back(call.input(i));
  return items;
}

/// A cast checks nothing, so the object's class is checked here.
Object& owner_of_attribute(const ir::Node& node, const ops::Call& call) {
  Object& object = call.input(0).as<Object>();
  RL_CHECK(object.type.get() == node.inputs[0]->type.get(),
           "expected an object of class {}, but got a {}", node.inputs[0]->type->name(),
           object.type->name());
  return object;
}

void unpack(const ir::Node& node, const ops::Call& call) {
  const Value& source = call.input(0);
  const Values& items =
      source.is(Value::Tag::kList) ? source.as<List>().items : source.as<Tuple>().items;
  RL_CHECK(items.size() == node.outputs.size(), "expected {} values to unpack, but found {}",
           node.outputs.size(), items.size());
  for (size_t i = 0; i < items.size(); ++i) call.output(i) = items[i];
}

const Value& tuple_item(const Values& items, int64_t index) {
  const auto count = static_cast<int64_t>(items.size());
  RL_CHECK(index >= -count && index < count,
           "IndexError: tuple index {} is out of range for {} items", index, count);
  return items[index < 0 ? index + count : index];
}

[[noreturn]] void raise(std::string_view exception, const std::string& message) {
  const std::string_view name = exception.substr(exception.rfind('.') + 1);
  if (name.empty()) throw Error(message.empty() ? "Exception" : message);
  if (message.empty()) throw Error(std::string(name));
  throw Error(message.starts_with(name) ? message : fmt::format("{}: {}", name, message));
}

}  // namespace

void run_structure_node(const ir::Node& node, const ops::Call& call) {
  switch (node.kind) {
    case ir::Kind::kGetAttr:
      call.output(0) = owner_of_attribute(node, call).slots[node.index];
      break;
    case ir::Kind::kSetAttr:
      owner_of_attribute(node, call).exchange(node.index, call.input(1));
      break;
    case ir::Kind::kCreateObject: call.output(0) = make_ref<Object>(node.output()->type); break;
    case ir::Kind::kList:
      call.output(0) = make_ref<List>(node.output()->type, inputs_of(call));
      break;
    case ir::Kind::kTuple: {
      const TypePtr& type = node.output()->type;
      call.output(0) = make_ref<Tuple>(inputs_of(call), type->name().empty() ? nullptr : type);
      break;
    }
    case ir::Kind::kDict: {
      Ref<Dict> dict = make_ref<Dict>(node.output()->type);
      for (uint32_t i = 0; i < call.input_count; i += 2)
        dict->set(call.input(i), call.input(i + 1));
      call.output(0) = std::move(dict);
      break;
    }
    case ir::Kind::kUnpack: unpack(node, call); break;
    case ir::Kind::kTupleIndex:
      call.output(0) = tuple_item(call.input(0).as<Tuple>().items, call.input(1).as_int());
      break;
    case ir::Kind::kIsInstance:
      call.output(0) = is_instance(call.input(0), *node.tested_type);
      break;
    case ir::Kind::kRaise: raise(node.name, call.input(0).as_string());
    default: fail("the operator {} is not supported", node.name);
  }
}

}  // namespace rl::vm
