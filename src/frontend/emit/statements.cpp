// Sequences of statements, and the simple ones.

#include "frontend/autocast.h"
#include "frontend/emit/emitter.h"
#include "frontend/externals.h"

namespace rl::frontend {

using ir::Kind;

void Emitter::emit_statements(Remainder remainder) {
  const Nesting nesting = program_.deeper(builder_.location());
  while (control_.falls_through() && !remainder.is_empty()) {
    when_reached([&] { emit_while_reached(remainder); });
  }
}

void Emitter::emit_while_reached(Remainder& remainder) {
  while (control_.outcomes == kFallsThrough && !remainder.is_empty()) {
    const bool is_last = remainder.statements.empty();
    const Stmt& statement =
        is_last ? *std::exchange(remainder.last, nullptr) : *remainder.statements[0];
    if (!is_last) remainder.statements = remainder.statements.drop_front(1);
    const auto here = builder_.at(statement.location);
    try {
      blame(statement.location, [&] { emit_statement(statement, remainder); });
    } catch (const Unsupported& missing) {
      emit_unsupported(missing, statement, std::exchange(remainder.statements, {}));
    }
    check_growth();
  }
}

void Emitter::emit_statement(const Stmt& statement, Remainder& remainder) {
  switch (statement.kind) {
    case StmtKind::kPass: return;
    case StmtKind::kExpression:
      if (!statement.value->is(ExprKind::kString) && !statement.value->is(ExprKind::kEllipsis)) {
        bare_expression_ = statement.value;
        emit_symbol(*statement.value);
      }
      return;
    case StmtKind::kAssign: return emit_assignment(statement);
    case StmtKind::kAugmented: return emit_augmented(statement);
    case StmtKind::kDelete: return emit_delete(*statement.value);
    case StmtKind::kReturn: return emit_return(statement.value);
    case StmtKind::kRaise: return emit_raise(statement.value);
    case StmtKind::kAssert: return emit_assert(statement);
    case StmtKind::kBreak: return emit_loop_exit(kBreaks);
    case StmtKind::kContinue: return emit_loop_exit(kContinues);
    case StmtKind::kIf: return emit_if(statement, remainder);
    case StmtKind::kWhile: return emit_while(statement);
    case StmtKind::kFor: return emit_for(statement);
    case StmtKind::kWith: return emit_with(statement);
    case StmtKind::kDef: return emit_closure(statement);
  }
}

void Emitter::emit_assignment(const Stmt& statement) {
  const TypePtr annotation =
      statement.annotation != nullptr ? resolve_type(*statement.annotation) : nullptr;
  if (statement.value == nullptr) return;
  const Expr& first = *statement.targets[0];
  const size_t nodes_before = builder_.block().nodes.size();
  Symbol symbol = emit_symbol(*statement.value, annotation ? annotation : expected_type(first));
  if (annotation) {
    const auto here = builder_.at(statement.value->location);
    Var* value = value_of(symbol);
    symbol = {convert(value, annotation)};
    if (symbol.is_empty()) {
      fail_here("'{}' is annotated as {}, but this is {}{}", text_at(first.location),
                to_string(*annotation), to_string(*value->type),
                why_not(*value->type, *annotation));
    }
  }
  // A tuple that is made only to be taken apart need not be made.
  std::vector<ir::Node*>& nodes = builder_.block().nodes;
  if (statement.targets.size() == 1 && first.is(ExprKind::kTuple) && nodes.size() > nodes_before &&
      symbol.is_value() && nodes.back() == symbol.value->producer &&
      nodes.back()->is(Kind::kTuple) && !annotation) {
    nodes.pop_back();
  }
  for (const Expr* target : statement.targets) assign(*target, symbol, annotation);
}

void Emitter::emit_augmented(const Stmt& statement) {
  const Expr& target = *statement.targets[0];
  const auto updated = [&](Var* current) {
    return augment(statement.text, current, emit_value(*statement.value, current->type));
  };
  if (target.is(ExprKind::kName)) return assign(target, {updated(emit_value(target))});
  if (target.is(ExprKind::kAttribute)) {
    Var* object = emit_value(target[0]);
    Var* current = value_of(attribute({object}, target.text));
    Var* result = updated(current);
    // What was changed in place is still there, and an attribute that is never set can be frozen.
    if (!is_in_place(statement.text, *current->type)) set_attribute(object, target.text, result);
    return;
  }
  if (!target.is(ExprKind::kSubscript)) fail_at(target.location, "this cannot be assigned to");
  const Element place = element(emit_value(target[0]), target[1]);
  Var* current = load(place);
  Var* result = updated(current);
  const bool is_copy = place.container->type->is(TypeKind::kTensor) && place.index != nullptr;
  if (is_copy || place.container->type->is(TypeKind::kClass) ||
      !is_in_place(statement.text, *current->type)) {
    store(place, result);
  }
}

void Emitter::emit_delete(const Expr& target) {
  const auto here = builder_.at(target.location);
  if (target.is(ExprKind::kTuple)) {
    for (const Expr* item : target.items) emit_delete(*item);
  } else if (target.is(ExprKind::kName)) {
    if (find_local(target.text).is_empty()) {
      look_up(target.text);
      fail_here("only a local variable can be deleted");
    }
    scope_.bind(scope_.slot(target.text), {.absence = Binding::Absence::kDeleted});
  } else if (target.is(ExprKind::kSubscript) && !target[1].is(ExprKind::kSlice)) {
    const Vars operands{emit_value(target[0]), emit_value(target[1])};
    if (try_method("__delitem__", operands) == nullptr) call_operator("aten::Delete", operands);
  } else {
    fail_here("only a variable, or one item of a list or a dict, can be deleted");
  }
}

void Emitter::raise(std::string_view exception, Var* message) {
  if (!message->type->is(TypeKind::kString)) message = call_operator("aten::str", {message});
  builder_.add(Kind::kRaise, {message}).name = exception;
  control_ = {.outcomes = 0};
}

void Emitter::emit_raise(const Expr* exception) {
  if (exception == nullptr) fail_here("'raise' needs an exception in TorchScript");
  const bool is_call = exception->is(ExprKind::kCall);
  const Expr& kind = is_call ? (*exception)[0] : *exception;
  Entity* entity = emit_symbol(kind).entity;
  Class* own = entity != nullptr ? entity->as<Class>() : nullptr;
  const bool is_exception =
      own != nullptr ? names().read(*own).form == Class::Form::kException
                     : entity != nullptr &&
                           (is_builtin_exception(entity->name) || entity->name.ends_with("Error"));
  if (!is_exception) fail_at(kind.location, "only an exception can be raised");
  Vars parts;
  for (const Operand& operand :
       emit_arguments(is_call ? exception->items.drop_front(1) : Exprs()).operands) {
    parts.push_back(operand.value);
  }
  raise(last_name(entity->name), parts.empty()       ? builder_.constant(std::string())
                                 : parts.size() == 1 ? parts[0]
                                                     : builder_.tuple(parts));
}

void Emitter::emit_assert(const Stmt& statement) {
  branch(
      emit_condition(*statement.value), [] {},
      [&] {
        raise("AssertionError",
              statement.targets.empty()
                  ? builder_.constant(std::string(text_at(statement.value->location)))
                  : emit_value(*statement.targets[0]));
      });
}

void Emitter::emit_with(const Stmt& statement) {
  Var* manager = emit_value(*statement.value);
  Function* exit = program_.find_method(*manager->type, "__exit__");
  Var* entered = exit != nullptr ? try_method("__enter__", {manager}) : nullptr;
  if (entered == nullptr || !manager->type->is(TypeKind::kClass)) {
    fail_here("'with' needs an object with __enter__ and __exit__, not {}",
              to_string(*manager->type));
  }
  Var* none = builder_.none();
  const Arguments closing = positional({manager, none, none, none});
  // The call is made here to learn its function, and is then moved to where it belongs.
  ir::Block held;
  {
    const auto within = builder_.inside(&held);
    call_function(*exit, closing);
  }
  if (!held.nodes.back()->is(Kind::kCall) || held.nodes.back()->inputs.size() != 4) {
    fail_here("__exit__ must take three arguments besides 'self'");
  }
  has_autocast_ |= is_autocast(*manager->type);
  if (!statement.targets.empty()) assign(*statement.targets[0], {entered});
  builder_.add(Kind::kEnter, {manager}).function = held.nodes.back()->function;
  emit_statements({statement.body});
  builder_.add(Kind::kExit, {});
  for (ir::Node* node : held.nodes) builder_.append(*node);
}

void Emitter::emit_closure(const Stmt& statement) {
  if (!is_saved() || !statement.signature->parameters.empty()) {
    fail_here("a function inside a function is not supported in TorchScript");
  }
  const std::string_view name = statement.signature->name;
  Closure& closure = make_closure(name, [&](Emitter& inner) { inner.emit_body(statement.body); });
  assign_variable(name, {nullptr, &closure}, nullptr);
}

}  // namespace rl::frontend
