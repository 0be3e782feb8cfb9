// Displays and comprehensions.

#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

using ir::Kind;

/// The one alternative of a hint that is of this kind, or null.
TypePtr hinted(const TypePtr& hint, TypeKind kind) {
  if (!hint || hint->has_variables()) return nullptr;
  TypePtr found;
  for (const TypePtr& type : alternatives_of(hint)) {
    if (!type->is(kind)) continue;
    if (found) return nullptr;
    found = type;
  }
  return found;
}

/// The type of a list of these items, or of a dict of these keys and values in turn.
TypePtr container_type(TypeKind kind, Span<Var*> items, const TypePtr& hint) {
  const size_t period = kind == TypeKind::kList ? 1 : 2;
  for (const TypePtr& type :
       hint && !hint->has_variables() ? alternatives_of(hint) : Span<TypePtr>()) {
    size_t fitting = 0;
    while (type->is(kind) && fitting < items.size() &&
           items[fitting]->type->is_subtype_of(*type->parts()[fitting % period])) {
      ++fitting;
    }
    if (type->is(kind) && fitting == items.size()) return type;
  }
  if (items.empty())
    return period == 1 ? tensor_list_type() : Type::dict(string_type(), tensor_type());
  std::array<std::vector<TypePtr>, 2> types;
  for (size_t i = 0; i < items.size(); ++i) types[i % period].push_back(items[i]->type);
  const TypePtr first = common_type(types[0]);
  if (period == 1) return first->is(TypeKind::kInt) ? int_list_type() : Type::list(first);
  RL_CHECK(!first->is(TypeKind::kList) && !first->is(TypeKind::kDict),
           "{} cannot be the key of a dict", to_string(*first));
  return Type::dict(first, common_type(types[1]));
}

}  // namespace

Vars Emitter::emit_items(Exprs items, FunctionRef<TypePtr(size_t)> hint_at) {
  Vars values;
  for (const Expr* item : items) {
    if (item->is(ExprKind::kStarred)) {
      Var* spread = emit_value((*item)[0]);
      if (!spread->type->is(TypeKind::kTuple)) {
        fail_at(item->location, "only a tuple can be spread with '*', not {}",
                to_string(*spread->type));
      }
      values.append(builder_.tuple_items(spread));
      continue;
    }
    const TypePtr hint = hint_at(values.size());
    Var* value = emit_value(*item, hint);
    // Items change their form to suit, but are not converted implicitly.
    if (hint && (value->type->is(TypeKind::kClass) || value->type->is(TypeKind::kTuple))) {
      program_.settle_interfaces();
      if (conversion_target(*value->type, hint, Conversions::kExact) != nullptr)
        value = convert(value, hint);
    }
    values.push_back(value);
  }
  return values;
}

Var* Emitter::emit_tuple(const Expr& display, const TypePtr& hint) {
  const TypePtr wanted = hinted(hint, TypeKind::kTuple);
  return builder_.tuple(emit_items(display.items, [&](size_t position) {
    return wanted && position < wanted->parts().size() ? wanted->parts()[position] : nullptr;
  }));
}

Var* Emitter::emit_container(const Expr& display, const TypePtr& hint) {
  const bool is_list = display.is(ExprKind::kList);
  const TypeKind kind = is_list ? TypeKind::kList : TypeKind::kDict;
  const TypePtr wanted = hinted(hint, kind);
  const Vars items = emit_items(display.items, [&](size_t position) {
    return wanted ? wanted->parts()[position % wanted->parts().size()] : nullptr;
  });
  return builder_.add_value(is_list ? Kind::kList : Kind::kDict, items,
                            container_type(kind, items, hint));
}

Var* Emitter::collect(TypeKind kind, const TypePtr& hint, FunctionRef<void(Collector)> produce) {
  // The container comes first, but its type is known only once all that goes into it is.
  const bool is_list = kind == TypeKind::kList;
  Var* container =
      builder_.add_value(is_list ? Kind::kList : Kind::kDict, {}, container_type(kind, {}, hint));
  Vars items;
  std::vector<ir::Node*> stores;
  produce([&](Span<Var*> entry) {
    items.append(entry);
    Vars operands{container};
    operands.append(entry);
    container->type = container_type(kind, entry, nullptr);
    call_operator(is_list ? "aten::append" : "aten::_set_item", operands);
    stores.push_back(builder_.block().nodes.back());
  });
  container->type = container_type(kind, items, hint);
  for (const ir::Node* store : stores) {
    for (Var* same : store->outputs) same->type = container->type;
  }
  return container;
}

void Emitter::emit_clauses(Exprs clauses, FunctionRef<void()> body) {
  if (clauses.empty()) return body();
  const Expr& clause = *clauses[0];
  const Nesting nesting = program_.deeper(clause.location);
  const auto rest = [&] { emit_clauses(clauses.drop_front(1), body); };
  if (clause.is(ExprKind::kForClause)) {
    return for_each(iterable(clause[1], true), [&](Var* item) {
      scope_.record(false, [&] {
        shadow(clause[0]);
        assign(clause[0], {item});
        rest();
      });
    });
  }
  const Condition test = emit_condition(clause);
  const auto refined = [&] { emit_refined(test.if_true, [&] { return (rest(), nullptr); }); };
  if (test.known == true) refined();
  if (!test.known) builder_.only_if(test.value, refined);
}

void Emitter::shadow(const Expr& target) {
  if (target.is(ExprKind::kName)) scope_.forget(scope_.slot(target.text));
  if (target.is(ExprKind::kTuple) || target.is(ExprKind::kList) || target.is(ExprKind::kStarred)) {
    for (const Expr* item : target.items) shadow(*item);
  }
}

Var* Emitter::emit_comprehension(const Expr& comprehension, const TypePtr& hint) {
  const bool is_list = comprehension.is(ExprKind::kListComprehension);
  const TypeKind kind = is_list ? TypeKind::kList : TypeKind::kDict;
  const TypePtr wanted = hinted(hint, kind);
  const Exprs entry = comprehension.items.first(is_list ? 1 : 2);
  if (entry[0]->is(ExprKind::kStarred)) fail_here("'*' cannot stand in a comprehension");
  return collect(kind, hint, [&](Collector add) {
    emit_clauses(comprehension.items.drop_front(entry.size()), [&] {
      add(emit_items(
          entry, [&](size_t position) { return wanted ? wanted->parts()[position] : nullptr; }));
    });
  });
}

Var* Emitter::list_of(const Iterable& items, const TypePtr& hint) {
  return collect(TypeKind::kList, hint,
                 [&](Collector add) { for_each(items, [&](Var* item) { add({item}); }); });
}

}  // namespace rl::frontend
