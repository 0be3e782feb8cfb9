// Reading and assigning names.

#include "frontend/emit/emitter.h"
#include "values/compare.h"
#include "values/containers.h"

namespace rl::frontend {
namespace {

using Absence = Binding::Absence;

std::string absence_of(const Binding& binding) {
  switch (binding.absence) {
    case Absence::kDeleted: return "has been deleted";
    case Absence::kOneBranch: return "is not defined in every branch that leads here";
    case Absence::kOnlyInLoop: return "is defined only inside a loop, which might not run";
    default:
      if (!binding.type) return "stands for different things in the branches that lead here";
      return fmt::format("is {} in one branch and {} in another",
                         to_string(*binding.type->parts()[0]),
                         to_string(*binding.type->parts()[1]));
  }
}

bool is_mutable(const Type& type) {
  const Span<TypePtr> parts = type.parts();
  return type.is(TypeKind::kList) || type.is(TypeKind::kDict) || type.is(TypeKind::kTensor) ||
         std::any_of(parts.begin(), parts.end(),
                     [](const TypePtr& part) { return is_mutable(*part); });
}

}  // namespace

Symbol Emitter::find_local(std::string_view name) {
  if (const Binding* binding = scope_.find(name);
      binding != nullptr && !binding->symbol.is_empty()) {
    if (!binding->symbol.is_value()) return binding->symbol;
    Var* value = builder_.cast(binding->symbol.value, binding->type);
    if (value->name.empty()) value->name = name;
    return {value};
  }
  Symbol symbol = outer_ != nullptr ? outer_->find_local(name) : Symbol();
  if (symbol.entity != nullptr && symbol.entity->as<Closure>() != nullptr) {
    fail_here("one nested function cannot use another");
  }
  if (symbol.value != nullptr) symbol.value = capture(symbol.value);
  return symbol;
}

Symbol Emitter::look_up(std::string_view name) {
  if (const Symbol local = find_local(name); !local.is_empty()) return local;
  const Binding* binding = scope_.find(name);
  const bool was_local = binding != nullptr && binding->absence != Absence::kUnassigned;
  Entity* global = names().find(site_, name);
  // A local hides the file's own constant even where it has no value.
  if (global != nullptr && !(was_local && global->as<Variable>() != nullptr)) {
    return {nullptr, global};
  }
  if (was_local) fail_here("'{}' {}", name, absence_of(*binding));
  std::vector<std::string> known = scope_.names();
  for (std::string& other : names().names_in(*site_.file)) known.push_back(std::move(other));
  fail_here("undefined name '{}'{}", name, suggestion(name, known));
}

Var* Emitter::constant_of(Entity& entity) {
  if (const External* external = entity.as<External>()) {
    return external->constant ? builder_.constant(*external->constant) : nullptr;
  }
  auto* variable = entity.as<Variable>();
  if (variable == nullptr) return nullptr;
  const Value& value = program_.constant_of(*variable);
  const TypePtr type = type_of(value);
  if (!is_saved() && is_mutable(*type)) {
    fail_here("'{}' is a global of type {}, which Python could change; pass it as an argument",
              entity.name, to_string(*type));
  }
  return builder_.fresh(value, type);
}

Var* Emitter::value_of(Symbol symbol) {
  if (symbol.is_value()) return symbol.value;
  if (symbol.value != nullptr) {
    fail_here("the method '{}' is not a value; call it", last_name(symbol.entity->name));
  }
  if (Var* constant = constant_of(*symbol.entity)) return constant;
  const Entity::Kind kind = symbol.entity->kind;
  fail_here("{}'{}' cannot be used as a value{}",
            kind == Entity::Kind::kClass      ? "the class "
            : kind == Entity::Kind::kExternal ? ""
                                              : "the function ",
            symbol.entity->name,
            kind == Entity::Kind::kExternal ? names().correction_of(symbol.entity->name) : "");
}

TypePtr Emitter::expected_type(const Expr& target) {
  if (target.is(ExprKind::kName)) return scope_.required_type(scope_.slot(target.text));
  if (!target.is(ExprKind::kAttribute) && !target.is(ExprKind::kSubscript)) return nullptr;
  const Binding* base = target[0].is(ExprKind::kName) ? scope_.find(target[0].text) : nullptr;
  const TypePtr whole = base != nullptr && base->symbol.is_value() ? base->type
                        : base == nullptr && !target[0].is(ExprKind::kName)
                            ? expected_type(target[0])
                            : nullptr;
  if (!whole) return nullptr;
  if (target.is(ExprKind::kSubscript)) {
    return whole->is(TypeKind::kList) || whole->is(TypeKind::kDict) ? whole->parts().back()
                                                                    : nullptr;
  }
  const std::optional<size_t> field = whole->find_field(target.text);
  return field ? whole->parts()[*field] : nullptr;
}

void Emitter::assign(const Expr& target, Symbol symbol, const TypePtr& annotation) {
  const auto here = builder_.at(target.location);
  if (target.is(ExprKind::kName)) return assign_variable(target.text, symbol, annotation);
  Var* value = value_of(symbol);
  if (annotation) value = builder_.cast(value, annotation);
  switch (target.kind) {
    case ExprKind::kAttribute: return set_attribute(emit_value(target[0]), target.text, value);
    case ExprKind::kSubscript: return store(element(emit_value(target[0]), target[1]), value);
    case ExprKind::kTuple:
    case ExprKind::kList: return assign_items(target.items, value);
    default: fail_here("this cannot be assigned to");
  }
}

void Emitter::assign_variable(std::string_view name, Symbol symbol, const TypePtr& annotation) {
  const Scope::Slot slot = scope_.slot(name);
  if (symbol.value == nullptr) {
    if (Var* constant = constant_of(*symbol.entity)) symbol = {constant};
  }
  const TypePtr& required = scope_.required_type(slot);
  if (!symbol.is_value()) {
    if (required) value_of(symbol);
    return scope_.bind(slot, {symbol});
  }
  if (required) {
    Var* converted = convert(symbol.value, required);
    if (converted == nullptr || (annotation && !annotation->is_subtype_of(*required))) {
      const TypePtr& given = annotation ? annotation : symbol.value->type;
      const bool needs_optional = required->is(TypeKind::kNone) || given->is(TypeKind::kNone);
      fail_here("'{}' is {} outside this block, so it cannot become {} here{}", name,
                to_string(*required), to_string(*given),
                needs_optional ? "; annotate it as Optional where it is first assigned"
                               : why_not(*given, *required));
    }
    symbol.value = converted;
  }
  if (symbol.value->name.empty()) symbol.value->name = name;
  const bool keeps_annotation = annotation && symbol.value->type->is_subtype_of(*annotation);
  scope_.bind(slot, {symbol, keeps_annotation ? annotation : symbol.value->type});
}

void Emitter::assign_items(Exprs targets, Var* value) {
  const auto is_starred = [](const Expr* target) { return target->is(ExprKind::kStarred); };
  const size_t stars = std::count_if(targets.begin(), targets.end(), is_starred);
  if (stars > 1) fail_here("only one target can be starred");
  const Type& type = *value->type;
  Vars items;
  if (type.is(TypeKind::kList) && stars == 0) {
    const std::vector<TypePtr> types(targets.size(), type.element());
    items = builder_.add(ir::Kind::kUnpack, {value}, types).outputs;
  } else if (type.is(TypeKind::kTuple)) {
    items = builder_.tuple_items(value);
  } else {
    fail_here("cannot unpack {}{}", to_string(type), stars > 0 ? " into a starred target" : "");
  }
  if (stars == 0 ? items.size() != targets.size() : items.size() + 1 < targets.size()) {
    fail_here("cannot unpack a tuple of {} into {}", counted(items.size(), "item"),
              counted(targets.size() - stars, "target"));
  }
  Span<Var*> rest = items;
  for (const Expr* target : targets) {
    const size_t count = is_starred(target) ? items.size() + 1 - targets.size() : 1;
    if (is_starred(target)) {
      assign((*target)[0], {builder_.tuple(rest.first(count))});
    } else {
      assign(*target, {rest[0]});
    }
    rest = rest.drop_front(count);
  }
}

void Emitter::refine(const Refinements& refinements) {
  for (const auto& [slot, type] : refinements) scope_.bind(slot, {scope_[slot].symbol, type});
}

}  // namespace rl::frontend
