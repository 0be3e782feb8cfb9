// Calls whose result is asked for later: `fork` makes its call at once, and an Await at its wait.

#include "frontend/emit/emitter.h"

namespace rl::frontend {

const Closure& Emitter::deferred_call(const Expr& call_expression, std::string_view name) {
  if (call_expression.items.size() < 2) fail_here("'{}' needs a function to call", name);
  Symbol callee = emit_symbol(call_expression[1]);
  Arguments arguments = emit_arguments(call_expression.items.drop_front(2), callee);
  const Closure* closure = callee.entity != nullptr ? callee.entity->as<Closure>() : nullptr;
  if (closure != nullptr && !arguments.operands.empty())
    fail_here("a nested function takes no arguments");
  if (closure == nullptr) {
    closure = &make_closure(fmt::format("<{}>", name), [&](Emitter& inner) {
      if (callee.value != nullptr) callee.value = inner.capture(callee.value);
      for (Operand& operand : arguments.operands) {
        const Value* constant = ir::constant_of(operand.value);
        operand.value =
            constant != nullptr ? inner.builder_.constant(*constant) : inner.capture(operand.value);
        operand.is_display = false;
      }
      inner.finish(inner.call(callee, arguments));
    });
  }
  return *closure;
}

Var* Emitter::emit_fork(const Expr& call, const TypePtr&) {
  const Closure& closure = deferred_call(call, "fork");
  const TypePtr future = Type::future(closure.function->schema.results[0].type);
  ir::Node& node = builder_.add(ir::Kind::kFork, closure.captures, {future});
  node.function = closure.function.get();
  return node.output();
}

Var* Emitter::make_await(const Closure& closure) {
  Var* object = builder_.add_value(ir::Kind::kCreateObject, {},
                                   program_.await_class(closure, builder_.location()));
  size_t field = 0;
  for (Var* captured : closure.captures) builder_.set_attribute(object, field++, captured);
  builder_.set_attribute(object, field, builder_.constant(true));
  return builder_.cast(object, program_.await_type(closure.function->schema.results[0].type));
}

Var* Emitter::emit_awaitable(const Expr& call, const TypePtr&) {
  return make_await(deferred_call(call, "awaitable"));
}

Var* Emitter::emit_awaitable_nowait(const Expr& call, const TypePtr&) {
  expect_arguments(call, 1, 1);
  Var* result = emit_value(call[1]);
  return make_await(
      make_closure("<awaitable>", [&](Emitter& inner) { inner.finish(inner.capture(result)); }));
}

Var* Emitter::emit_awaitable_wait(const Expr& call, const TypePtr&) {
  expect_arguments(call, 1, 1);
  Var* value = emit_value(call[1]);
  Var* result = try_wait(value);
  if (result == nullptr)
    fail_at(call[1].location, "this must be an Await, not {}", to_string(*value->type));
  return result;
}

Var* Emitter::try_wait(Var* value) {
  const TypePtr result = program_.awaited_by(*value->type);
  if (!result) return nullptr;
  ir::Node& node = builder_.add(ir::Kind::kCallMethod, {value}, {result});
  node.name = "wait";
  return node.output();
}

}  // namespace rl::frontend
