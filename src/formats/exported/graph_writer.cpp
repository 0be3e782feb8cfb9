#include "formats/exported/graph_writer.h"

#include <algorithm>

#include "base/deadline.h"

namespace rl::exported {
namespace {

using ir::Var;

bool is_real_number(const Type& type) {
  using enum TypeKind;
  return type.is(kInt) || type.is(kFloat) || type.is(kBool) || type.is(kNumber);
}

const Argument* unsupported_part(const Argument& argument) {
  if (argument.is(Argument::Kind::kUnsupported)) return &argument;
  for (const Argument& item : argument.items) {
    if (const Argument* part = unsupported_part(item)) return part;
  }
  return nullptr;
}

/// What keeps a node from running, whatever its operator. Empty if nothing does.
std::string_view obstacle(const Node& node) {
  for (const Input& input : node.inputs) {
    if (const Argument* part = unsupported_part(input.value)) return part->name;
  }
  return {};
}

}  // namespace

Var* GraphWriter::call(std::string_view name, Span<Var*> arguments) {
  SmallVector<ir::Writer::Argument, 4> given;
  for (Var* argument : arguments) given.push_back({argument});
  Var* result = writer_.try_operator(name, given);
  RL_CHECK(result != nullptr, "the file is damaged: its graph gives {} a value of the wrong type",
           name);
  return result;
}

Var* GraphWriter::converted(Var* value, const Type& wanted) {
  if (value->type->is_subtype_of(wanted) || !is_real_number(*value->type)) return value;
  const Type& kind = wanted.is_optional() ? *wanted.parts()[0] : wanted;
  const Value* constant = ir::constant_of(value);
  if (kind.is(TypeKind::kFloat)) {
    return constant != nullptr ? builder_.constant(constant->as_scalar().to_double())
                               : call("aten::Float", {value});
  }
  if (value->type->is(TypeKind::kFloat)) return value;
  if (kind.is(TypeKind::kInt)) return call("aten::Int", {value});
  return kind.is(TypeKind::kBool) ? call("aten::Bool", {value}) : value;
}

Var* GraphWriter::value_of(const Argument& argument, const Type* wanted) {
  if (argument.is(Argument::Kind::kList)) {
    const Type* list =
        wanted != nullptr && wanted->is_optional() ? wanted->parts()[0].get() : wanted;
    const bool is_typed = list != nullptr && list->is(TypeKind::kList) && !list->has_variables();
    ir::Vars items;
    for (const Argument& item : argument.items) {
      items.push_back(value_of(item, is_typed ? list->element().get() : nullptr));
    }
    const auto holds_all = [&](const TypePtr& element) {
      return std::ranges::all_of(items,
                                 [&](Var* item) { return item->type->is_subtype_of(*element); });
    };
    return builder_.list(items, is_typed && holds_all(list->element()) ? list->element()
                                : holds_all(argument.type)             ? argument.type
                                                                       : Type::of(TypeKind::kAny));
  }
  Var* value = nullptr;
  if (argument.is(Argument::Kind::kConstant)) {
    const Value& constant = argument.constant;
    const bool moves = home_ && constant.is(Value::Tag::kDevice) && constant.as_device().is_cpu();
    value = builder_.constant(moves ? Value(*home_) : constant);
  } else {
    const auto found = scope_.values.find(argument.name);
    RL_CHECK(argument.is(Argument::Kind::kName) && found != scope_.values.end(),
             "the file is damaged: its graph uses '{:.60}', which nothing has made", argument.name);
    value = found->second;
  }
  return wanted != nullptr ? converted(value, *wanted) : value;
}

void GraphWriter::bind(const Argument& output, Var* value) {
  if (output.is(Argument::Kind::kList)) {
    RL_CHECK(value->type->is(TypeKind::kList),
             "the file is damaged: a result is not the list that it claims");
    const std::vector<TypePtr> types(output.items.size(), value->type->element());
    const ir::Vars items = builder_.add(ir::Kind::kUnpack, {value}, types).outputs;
    for (size_t i = 0; i < items.size(); ++i) bind(output.items[i], items[i]);
  }
  if (!output.is(Argument::Kind::kName)) return;
  if (output.is_tensor() && value->type->is_optional() &&
      value->type->parts()[0]->is(TypeKind::kTensor)) {
    value = builder_.cast(value, tensor_type());
  }
  // `round` gives a float in TorchScript.
  if (output.type->is(TypeKind::kInt) && value->type->is(TypeKind::kFloat))
    value = call("aten::Int", {value});
  value = converted(value, *output.type);
  if (value->name.empty() && ir::constant_of(value) == nullptr) value->name = output.name;
  scope_.values[output.name] = value;
}

void GraphWriter::write_unsupported(const Node& node) {
  std::string name = qualified(node.target.ends_with(".default") ? node.family() : node.target);
  if (const std::string_view part = obstacle(node); !part.empty())
    name += fmt::format(" with {}", part);
  if (node.target.starts_with("torch._functorch."))
    name += " (call run_decompositions() before saving)";
  builder_.add(ir::Kind::kUnsupported, {}).name = std::move(name);
  for (const Argument& output : node.outputs) {
    for_each_name(output,
                  [&](const Argument& each) { bind(each, builder_.uninitialized(each.type)); });
  }
}

void GraphWriter::write(const Node& node) {
  Deadline::check();
  const auto here = builder_.at(listing_.add(node, depth_));
  const bool is_higher_order = node.target.starts_with("higher_order.");
  const Results results = !obstacle(node).empty() ? std::nullopt
                          : is_higher_order       ? write_higher_order(node)
                                                  : write_operator(node);
  if (!results) return write_unsupported(node);
  // The results of a graph are never in a list, though older files group them so.
  const bool is_grouped =
      is_higher_order && node.outputs.size() == 1 && node.outputs[0].is(Argument::Kind::kList);
  const Span<Argument> outputs = is_grouped ? node.outputs[0].items : node.outputs;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].is(Argument::Kind::kConstant)) continue;
    RL_CHECK(i < results->size(), "the file is damaged: it claims too many results of {}",
             node.target);
    bind(outputs[i], (*results)[i]);
  }
}

ir::Vars GraphWriter::write(const Graph& graph, Span<Var*> inputs) {
  RL_CHECK(inputs.size() == graph.inputs.size(),
           "the file is damaged: a graph of {} inputs is given {}", graph.inputs.size(),
           inputs.size());
  Scope outer = std::exchange(scope_, {&graph});
  const auto here = builder_.at(listing_.add("graph", graph.inputs, depth_++));
  for (size_t i = 0; i < inputs.size(); ++i) bind(graph.inputs[i], inputs[i]);
  for (const Node& node : graph.nodes) write(node);
  listing_.add("return", graph.outputs, depth_--);
  ir::Vars outputs;
  for (const Argument& output : graph.outputs) outputs.push_back(value_of(output));
  scope_ = std::move(outer);
  return outputs;
}

}  // namespace rl::exported
