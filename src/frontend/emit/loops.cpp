// `while`, `for`, and what can be iterated over.

#include <limits>

#include "frontend/emit/emitter.h"
#include "values/containers.h"

namespace rl::frontend {
namespace {

using ir::Kind;
using NameVisitor = FunctionRef<void(std::string_view)>;

void for_each_assigned(const Expr& target, NameVisitor visit) {
  if (target.is(ExprKind::kName)) visit(target.text);
  if (target.is(ExprKind::kTuple) || target.is(ExprKind::kList) || target.is(ExprKind::kStarred)) {
    for (const Expr* item : target.items) for_each_assigned(*item, visit);
  }
}

void for_each_assigned(Stmts statements, NameVisitor visit) {
  for (const Stmt* statement : statements) {
    if (statement->kind == StmtKind::kDelete) for_each_assigned(*statement->value, visit);
    if (statement->kind == StmtKind::kDef) {
      visit(statement->signature->name);
    } else if (statement->kind != StmtKind::kAssert) {
      for (const Expr* target : statement->targets) for_each_assigned(*target, visit);
      for_each_assigned(statement->body, visit);
      for_each_assigned(statement->otherwise, visit);
    }
  }
}

/// Whether a break or a continue belongs to the loop that has this body.
bool leaves_loop(Stmts body) {
  return std::any_of(body.begin(), body.end(), [](const Stmt* statement) {
    const StmtKind kind = statement->kind;
    return kind == StmtKind::kBreak || kind == StmtKind::kContinue ||
           ((kind == StmtKind::kIf || kind == StmtKind::kWith) &&
            (leaves_loop(statement->body) || leaves_loop(statement->otherwise)));
  });
}

}  // namespace

void Emitter::emit_while(const Stmt& statement) {
  // The test sees the types that the loop carries, which are those that variables have now.
  const Condition first = emit_condition(*statement.value);
  if (first.known == false) return;
  emit_loop(statement, builder_.constant(std::numeric_limits<int64_t>::max()), first.value,
            [](Var*) {});
}

void Emitter::emit_for(const Stmt& statement) {
  const Iterable items = iterable(*statement.value, !leaves_loop(statement.body));
  const Expr& target = *statement.targets[0];
  if (!items.is_unrolled) {
    return emit_loop(statement, items.length, builder_.constant(true),
                     [&](Var* trip) { assign(target, {item_at(items, trip)}); });
  }
  const Override<const Loop*> loop(loop_, nullptr);
  const Override unrolling(is_unrolling_, true);
  for (int64_t i = 0; i < ir::constant_of(items.length)->as_int(); ++i) {
    when_reached([&] {
      assign(target, {item_at(items, builder_.constant(i, int_type()))});
      emit_statements({statement.body});
    });
    check_growth();
  }
}

Emitter::Loop Emitter::carried_by(const Stmt& statement) {
  Loop loop;
  for_each_assigned({&statement}, [&](std::string_view name) {
    const Binding* binding = scope_.find(name);
    if (binding == nullptr || binding->symbol.is_empty()) return;
    if (!binding->symbol.is_value()) {
      fail_here("'{}' is not a value, so this loop cannot assign to it", name);
    }
    loop.slots.push_back(scope_.slot(name));
  });
  std::sort(loop.slots.begin(), loop.slots.end());
  loop.slots.erase(std::unique(loop.slots.begin(), loop.slots.end()), loop.slots.end());
  for (const Scope::Slot slot : loop.slots) loop.types.push_back(scope_[slot].type);
  return loop;
}

Var* Emitter::emit_next_test(const Stmt& statement, const Loop& loop) {
  Var* goes_on = flag(control_, kLoopGoesOn);
  if (statement.kind == StmtKind::kFor || goes_on == builder_.constant(false) ||
      statement.value->is(ExprKind::kTrue)) {
    return goes_on;
  }
  for (size_t i = 0; i < loop.slots.size(); ++i) {
    scope_.bind(loop.slots[i], {{control_.carried[i]}, loop.types[i]});
  }
  const auto test = [&] { return emit_condition(*statement.value).value; };
  if (goes_on == builder_.constant(true)) return test();
  return builder_.choose_bool(goes_on, test, [&] { return builder_.constant(false); });
}

void Emitter::emit_loop(const Stmt& statement, Var* trips, Var* starts,
                        FunctionRef<void(Var*)> start_trip) {
  ir::Graph& graph = builder_.graph();
  const Loop loop = carried_by(statement);
  ir::Node& node = builder_.create(Kind::kLoop, {trips, starts});
  ir::Block& body = *graph.add_block(node);
  Var* trip = graph.add_parameter(body, int_type());
  const auto carry = [&](Var* initial, const TypePtr& type, std::string_view name) {
    node.inputs.push_back(initial->type->is_subtype_of(*type) ? initial
                                                              : builder_.cast(initial, type));
    graph.add_parameter(body, type)->name = name;
    graph.add_output(node, type)->name = name;
  };
  for (size_t i = 0; i < loop.slots.size(); ++i) {
    carry(scope_[loop.slots[i]].symbol.value, loop.types[i], scope_.name(loop.slots[i]));
    scope_.bind(loop.slots[i], {{body.parameters.back()}, loop.types[i]});
  }

  Path path = follow(&body, true, [&] {
    const Override<const Loop*> innermost(loop_, &loop);
    const Override depth(loop_depth_, loop_depth_ + 1);
    const Stmt end{.kind = StmtKind::kContinue, .location = statement.location};
    start_trip(trip);
    emit_statements({statement.body, &end});
  });
  // The next test must not see the body's own variables, which a jump may have skipped.
  follow(&body, true, [&] {
    control_ = path.control;
    if (control_.carried.empty()) control_.carried = Span<Var*>(body.parameters).drop_front(1);
    body.results.push_back(emit_next_test(statement, loop));
    body.results.append(control_.carried);
  });

  for (const auto& change : path.changes) {
    if (scope_[change.first].symbol.is_empty()) {
      scope_.bind(change.first, {.absence = Binding::Absence::kOnlyInLoop});
    }
  }
  for (size_t i = 0; i < loop.slots.size(); ++i) {
    scope_.bind(loop.slots[i], {{node.outputs[i]}, loop.types[i]});
  }
  const bool is_endless = statement.kind == StmtKind::kWhile &&
                          statement.value->is(ExprKind::kTrue) &&
                          (path.control.outcomes & kBreaks) == 0;
  control_.outcomes = (is_endless ? 0U : kFallsThrough) | (path.control.outcomes & kReturns);
  if ((control_.outcomes & kReturns) != 0) {
    carry(builder_.uninitialized(result_type_), result_type_, "");
    body.results.push_back(path.control.result != nullptr ? path.control.result
                                                          : body.parameters.back());
    control_.result = node.outputs.back();
    carry(builder_.constant(true), bool_type(), "");
    body.results.push_back(flag(path.control, kHasNotReturned));
    control_.flags.fill(node.outputs.back());
  }
  builder_.append(node);
}

Emitter::Iterable Emitter::iterable(const Expr& expression, bool may_unroll) {
  const auto here = builder_.at(expression.location);
  const Nesting nesting = program_.deeper(expression.location);
  const std::string_view callee = expression.is(ExprKind::kCall) ? callee_path(expression) : "";
  if (callee == "range") return range_iterable(expression);
  if (callee == "zip" || callee == "enumerate") {
    return zip_iterable(expression, callee == "enumerate", may_unroll);
  }
  if (callee == "reversed") {
    expect_arguments(expression, 1, 1);
    Iterable forward = iterable(expression[1], may_unroll);
    return {Iterable::Form::kReversed, forward.length, nullptr, nullptr,
            forward.is_unrolled,       {forward}};
  }
  const Symbol symbol = emit_symbol(expression);
  Class* owner = symbol.value == nullptr ? symbol.entity->as<Class>() : nullptr;
  if (owner == nullptr || !program_.type_of(*owner)->is(TypeKind::kEnum)) {
    return iterable_of(value_of(symbol), may_unroll);
  }
  Vars members;
  for (const std::string& name : owner->type->fields()) {
    members.push_back(class_attribute(*owner, name).value);
  }
  return iterable_of(builder_.list(members, owner->type), may_unroll);
}

Emitter::Iterable Emitter::iterable_of(Var* container, bool may_unroll) {
  const Type& type = *container->type;
  if (type.is(TypeKind::kTuple)) {
    const TypePtr item = type.parts().empty() ? nullptr : common_type(type.parts());
    if (may_unroll || !item || (item->is(TypeKind::kUnion) && !item->is_optional())) {
      return {.form = Iterable::Form::kTuple,
              .length = builder_.constant(static_cast<int64_t>(type.parts().size())),
              .source = container,
              .is_unrolled = true};
    }
    container = builder_.list(builder_.tuple_items(container), item);
  } else if (type.is(TypeKind::kDict)) {
    container = call_operator("aten::keys", {container});
  } else if (type.is(TypeKind::kString)) {
    container = call_operator("aten::list", {container});
  } else if (program_.find_method(type, "__getitem__") != nullptr) {
    Var* length = try_method("__len__", {container});
    if (length != nullptr && length->type->is(TypeKind::kInt)) {
      return {Iterable::Form::kIndexed, length, container};
    }
  }
  if (!container->type->is(TypeKind::kList) && !type.is(TypeKind::kTensor)) {
    fail_here("cannot iterate over {}", to_string(type));
  }
  return {Iterable::Form::kIndexed, call_operator("aten::len", {container}), container};
}

Emitter::Iterable Emitter::range_iterable(const Expr& call) {
  expect_arguments(call, 1, 3);
  Vars bounds;
  for (const Expr* written : call.items.drop_front(1)) {
    Var* bound = emit_value(*written);
    bounds.push_back(convert(bound, int_type()));
    if (bounds.back() == nullptr) {
      fail_at(written->location, "range takes int, not {}", to_string(*bound->type));
    }
  }
  if (bounds.size() == 1) return {Iterable::Form::kRange, bounds[0]};
  if (bounds.size() == 2) bounds.push_back(builder_.constant(1));
  return {Iterable::Form::kRange, call_operator("aten::__range_length", bounds), bounds[0],
          bounds[2]};
}

Emitter::Iterable Emitter::zip_iterable(const Expr& call, bool counts, bool may_unroll) {
  Iterable zipped{Iterable::Form::kZip};
  if (counts) {
    const bool names_start =
        call.items.size() == 3 && call[2].is(ExprKind::kKeyword) && call[2].text == "start";
    if (!names_start) expect_arguments(call, 1, 2);
    zipped.parts = {{Iterable::Form::kRange}, iterable(call[1], may_unroll)};
    if (call.items.size() == 3) {
      Var* start = emit_value(names_start ? call[2][0] : call[2]);
      if (!start->type->is(TypeKind::kInt)) {
        fail_at(call[2].location, "enumerate starts at an int, not {}", to_string(*start->type));
      }
      zipped.parts[0] = {Iterable::Form::kRange, nullptr, start, builder_.constant(1)};
    }
  } else {
    expect_arguments(call, 1, call.items.size());
    for (const Expr* part : call.items.drop_front(1))
      zipped.parts.push_back(iterable(*part, may_unroll));
  }
  const auto is_unrolled = [](const Iterable& part) {
    return part.is_unrolled || part.length == nullptr;
  };
  zipped.is_unrolled = std::all_of(zipped.parts.begin(), zipped.parts.end(), is_unrolled);
  for (Iterable& part : zipped.parts) {
    if (part.length == nullptr) continue;
    if (!zipped.is_unrolled && part.form == Iterable::Form::kTuple)
      part = iterable_of(part.source, false);
    if (part.is_unrolled != zipped.is_unrolled) {
      fail_here("a tuple of different types can be zipped only with other tuples");
    }
    if (zipped.length == nullptr ||
        (part.is_unrolled &&
         ir::constant_of(part.length)->as_int() < ir::constant_of(zipped.length)->as_int())) {
      zipped.length = part.length;
    } else if (!part.is_unrolled) {
      zipped.length = call_operator("prim::min", {zipped.length, part.length});
    }
  }
  return zipped;
}

Var* Emitter::item_at(const Iterable& iterable, Var* position) {
  switch (iterable.form) {
    case Iterable::Form::kRange:
      if (iterable.source == nullptr) return position;
      return call_operator("aten::__derive_index", {position, iterable.source, iterable.step});
    case Iterable::Form::kIndexed:
      if (!iterable.source->type->is(TypeKind::kTensor)) return load({iterable.source, position});
      return call_operator("aten::select", {iterable.source, builder_.constant(0), position});
    case Iterable::Form::kTuple:
      return builder_.tuple_item(iterable.source, ir::constant_of(position)->as_int());
    case Iterable::Form::kReversed:
      if (iterable.is_unrolled) {
        const int64_t last = ir::constant_of(iterable.length)->as_int() - 1;
        return item_at(iterable.parts[0],
                       builder_.constant(last - ir::constant_of(position)->as_int()));
      }
      position = binary("-", binary("-", iterable.length, builder_.constant(1)), position);
      return item_at(iterable.parts[0], position);
    case Iterable::Form::kZip: break;
  }
  Vars items;
  for (const Iterable& part : iterable.parts) items.push_back(item_at(part, position));
  return builder_.tuple(items);
}

void Emitter::for_each(const Iterable& iterable, FunctionRef<void(Var*)> body) {
  if (!iterable.is_unrolled) {
    return builder_.repeat(iterable.length, [&](Var* trip) { body(item_at(iterable, trip)); });
  }
  for (int64_t i = 0; i < ir::constant_of(iterable.length)->as_int(); ++i) {
    body(item_at(iterable, builder_.constant(i, int_type())));
    check_growth();
  }
}

}  // namespace rl::frontend
