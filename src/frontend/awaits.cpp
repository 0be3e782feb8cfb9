// The part of Program that makes the types behind Await, which puts a call off until its first
// wait.

#include "frontend/program.h"
#include "ir/builder.h"

namespace rl::frontend {
namespace {

void write_wait(ir::Function& wait, const TypePtr& type, const ir::Function& deferred,
                Location location) {
  const size_t captures = deferred.schema.arguments.size();
  const TypePtr& result = deferred.schema.results[0].type;
  wait.schema = {
      .name = type->name() + ".wait", .arguments = {{"self", type}}, .results = {{"", result}}};
  ir::Builder builder(wait.graph, location);
  ir::Var* self = wait.graph.add_parameter(builder.block(), type);
  builder.only_if(builder.attribute(self, captures), [&] {
    ir::Vars arguments;
    for (size_t i = 0; i < captures; ++i) arguments.push_back(builder.attribute(self, i));
    ir::Node& call = builder.add(ir::Kind::kCall, arguments, {result});
    call.function = &deferred;
    builder.set_attribute(self, captures + 1, call.output());
    builder.set_attribute(self, captures, builder.constant(false));
  });
  builder.finish(builder.attribute(self, captures + 1));
}

}  // namespace

const TypePtr& Program::await_type(const TypePtr& result) {
  const std::string name = fmt::format("Await[{}]", to_string(*result));
  if (const auto known = awaits_.find(name); known != awaits_.end()) return known->second.first;
  RL_CHECK(!result->has_variables(), "a TypeVar cannot stand in an Await");
  auto& interface = names_.create<Class>(name);
  interface.form = Class::Form::kInterface;
  interface.is_read = true;
  create_type(interface, TypeKind::kInterface);
  awaits_[name] = {interface.type, result};
  return interface.type;
}

TypePtr Program::awaited_by(const Type& type) const {
  const auto found = type.is(TypeKind::kInterface) ? awaits_.find(type.name()) : awaits_.end();
  return found != awaits_.end() ? found->second.second : nullptr;
}

const TypePtr& Program::await_class(const Closure& closure, Location location) {
  const ops::Schema& deferred = closure.function->schema;
  auto& owner = names_.create<Class>(closure.name);
  owner.is_read = true;
  Type& type = create_type(owner, TypeKind::kClass);
  for (const ops::Argument& capture : deferred.arguments) {
    type.add_field(fmt::format("capture{}", type.fields().size()), capture.type);
  }
  type.add_field("is_pending", bool_type());
  type.add_field("result", deferred.results[0].type);
  type.add_interface(await_type(deferred.results[0].type));

  auto& wait = names_.create<Function>(closure.name + ".wait");
  Definition::Instance& code = wait.definitions.emplace_back().instances.emplace_back();
  write_wait(code.function, owner.type, *closure.function, location);
  code.is_finished = true;
  owner.members.emplace("wait", &wait);
  return owner.type;
}

}  // namespace rl::frontend
