// The functions that no schema can describe: they take types, or their own types vary.

#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

using enum TypeKind;
using ir::Kind;

struct ScalarCast {
  std::string_view name;
  TypeKind kind;
  std::string_view op;
};

constexpr ScalarCast kScalarCasts[] = {{"int", kInt, "aten::Int"},
                                       {"float", kFloat, "aten::Float"},
                                       {"complex", kComplex, "aten::Complex"},
                                       {"str", kString, "aten::str"},
                                       {"bool", kBool, "aten::Bool"}};

/// For a constructor such as "torch.LongTensor".
std::optional<DType> legacy_dtype(std::string_view path) {
  if (!path.ends_with("Tensor")) return std::nullopt;
  for (const DType dtype : kAllDTypes) {
    const bool has_one = dtype <= DType::kFloat64 || dtype == DType::kBool;
    if (has_one && path == fmt::format("torch.{}Tensor", scalar_type_name(dtype))) return dtype;
  }
  return std::nullopt;
}

/// Its items would be taken for tensors.
bool is_empty_list(const Expr& expression) {
  return expression.is(ExprKind::kList) && expression.items.empty();
}

}  // namespace

Emitter::Intrinsic Emitter::find_intrinsic(std::string_view path) {
  static constexpr std::pair<std::string_view, Intrinsic> kIntrinsics[] = {
      {"torch.jit.annotate", &Emitter::emit_annotate},
      {"unchecked_cast", &Emitter::emit_unchecked_cast},
      {"uninitialized", &Emitter::emit_uninitialized},
      {"torch.ops.prim.RaiseException", &Emitter::emit_raise_exception},
      {"torch.jit.fork", &Emitter::emit_fork},
      {"torch.jit._fork", &Emitter::emit_fork},
      {"torch.jit._awaitable", &Emitter::emit_awaitable},
      {"torch.jit._awaitable_nowait", &Emitter::emit_awaitable_nowait},
      {"torch.ops.prim.awaitable_nowait", &Emitter::emit_awaitable_nowait},
      {"torch.jit._awaitable_wait", &Emitter::emit_awaitable_wait},
      {"torch.ops.prim.awaitable_wait", &Emitter::emit_awaitable_wait},
      {"getattr", &Emitter::emit_getattr},
      {"object.__new__", &Emitter::emit_new},
      {"len", &Emitter::emit_len},
      {"int", &Emitter::emit_scalar_cast},
      {"float", &Emitter::emit_scalar_cast},
      {"complex", &Emitter::emit_scalar_cast},
      {"str", &Emitter::emit_scalar_cast},
      {"bool", &Emitter::emit_scalar_cast},
      {"range", &Emitter::emit_iterator},
      {"zip", &Emitter::emit_iterator},
      {"enumerate", &Emitter::emit_iterator},
      {"reversed", &Emitter::emit_iterator},
      {"list", &Emitter::emit_list_call},
      {"torch.Size", &Emitter::emit_list_call},
      {"tuple", &Emitter::emit_tuple_call},
      {"dict", &Emitter::emit_dict_call},
      {"collections.OrderedDict", &Emitter::emit_dict_call},
      {"warnings.warn", &Emitter::emit_warning}};
  for (const auto& [name, intrinsic] : kIntrinsics) {
    if (path == name) return intrinsic;
  }
  if (legacy_dtype(path)) return &Emitter::emit_legacy_constructor;
  return is_test(path) ? &Emitter::emit_test : nullptr;
}

std::string_view Emitter::callee_path(const Expr& call) {
  const Expr* root = call.items[0];
  while (root->is(ExprKind::kAttribute)) root = root->items[0];
  if (!root->is(ExprKind::kName)) return {};
  Entity* entity = nullptr;
  if (const Binding* local = scope_.find(root->text);
      local != nullptr && !local->symbol.is_empty()) {
    if (root == call.items[0] && local->symbol.value == nullptr) entity = local->symbol.entity;
  } else {
    entity = names().resolve(site_, call[0]);
  }
  return entity != nullptr && entity->as<External>() != nullptr ? entity->name : std::string_view();
}

void Emitter::expect_arguments(const Expr& call, size_t least, size_t most) const {
  const std::string_view name = text_at(call[0].location);
  const Exprs arguments = call.items.drop_front(1);
  for (const Expr* argument : arguments) {
    if (argument->is(ExprKind::kKeyword) || argument->is(ExprKind::kStarred)) {
      fail_at(argument->location, "'{}' takes only plain positional arguments", name);
    }
  }
  if (arguments.size() < least || arguments.size() > most) {
    const bool is_short = arguments.size() < least;
    fail_here("'{}' takes {}{}, but got {}", name,
              least == most ? ""
              : is_short    ? "at least "
                            : "at most ",
              counted(is_short ? least : most, "argument"), arguments.size());
  }
}

std::string_view Emitter::constant_name(const Expr& expression) {
  const Value* name = ir::constant_of(emit_value(expression));
  if (name == nullptr || !name->is(Value::Tag::kString)) {
    fail_at(expression.location, "this must be a string literal");
  }
  return name->as_string();
}

Var* Emitter::emit_annotate(const Expr& call, const TypePtr&) {
  expect_arguments(call, 2, 2);
  const TypePtr type = resolve_type(call[1]);
  Var* value = emit_value(call[2], type);
  Var* converted = convert(value, type);
  if (converted == nullptr) {
    fail_at(call[2].location, "this is annotated as {}, but is {}{}", to_string(*type),
            to_string(*value->type), why_not(*value->type, *type));
  }
  return builder_.cast(converted, type);
}

Var* Emitter::emit_unchecked_cast(const Expr& call, const TypePtr&) {
  expect_arguments(call, 2, 2);
  const TypePtr type = resolve_type(call[1]);
  return builder_.cast(emit_value(call[2]), type);
}

Var* Emitter::emit_uninitialized(const Expr& call, const TypePtr&) {
  expect_arguments(call, 1, 1);
  return builder_.uninitialized(resolve_type(call[1]));
}

Var* Emitter::emit_raise_exception(const Expr& call, const TypePtr&) {
  expect_arguments(call, 1, 2);
  Var* message = emit_value(call[1]);
  const Value* name = call.items.size() > 2 ? ir::constant_of(emit_value(call[2])) : nullptr;
  const bool has_name = name != nullptr && name->is(Value::Tag::kString);
  // Only a whole statement can end its block.
  const Control before = control_;
  raise(has_name ? last_name(name->as_string()) : "", message);
  if (&call != bare_expression_) control_ = before;
  return builder_.none();
}

Var* Emitter::emit_legacy_constructor(const Expr& call, const TypePtr&) {
  Arguments arguments = emit_arguments(call.items.drop_front(1));
  auto& operands = arguments.operands;
  if (operands.empty() || !operands[0].keyword.empty()) {
    operands.insert_at(0, {builder_.constant(0), builder_.location()});
  }
  const Type& first = *operands[0].value->type;
  const bool has_values = first.is(kList) || first.is(kTuple);
  operands.push_back(
      {builder_.constant(*legacy_dtype(callee_path(call))), builder_.location(), "dtype"});
  return call_operator(has_values ? "aten::tensor" : "aten::empty", arguments);
}

Var* Emitter::emit_getattr(const Expr& call, const TypePtr& hint) {
  expect_arguments(call, 2, 3);
  const Symbol object = emit_symbol(call[1]);
  const std::string_view name = constant_name(call[2]);
  if (call.items.size() == 3) return value_of(attribute(object, name));
  Var* fallback = emit_value(call[3], hint);
  const std::optional<Symbol> found = find_attribute(value_of(object), name);
  return found ? value_of(*found) : fallback;
}

Var* Emitter::emit_new(const Expr& call, const TypePtr&) {
  expect_arguments(call, 1, 1);
  const TypePtr type = resolve_type(call[1]);
  if (!type->is(kClass)) fail_here("{} is not a class", to_string(*type));
  return builder_.add_value(Kind::kCreateObject, {}, type);
}

Var* Emitter::emit_test(const Expr& call, const TypePtr&) {
  const std::optional<Condition> test = call_condition(call);
  if (!test) fail_here("this function must be called by its own name");
  return test->value;
}

Var* Emitter::emit_len(const Expr& call, const TypePtr&) {
  expect_arguments(call, 1, 1);
  const Symbol symbol = emit_symbol(call[1]);
  Class* owner = symbol.value == nullptr ? symbol.entity->as<Class>() : nullptr;
  Var* value = owner != nullptr && program_.type_of(*owner)->is(kEnum) ? nullptr : value_of(symbol);
  if (value == nullptr || value->type->is(kTuple)) {
    return builder_.constant(
        static_cast<int64_t>((value != nullptr ? value->type : owner->type)->parts().size()));
  }
  Var* length = try_method("__len__", {value});
  return length != nullptr ? length : call_operator("aten::len", {value});
}

Var* Emitter::emit_scalar_cast(const Expr& call, const TypePtr&) {
  const std::string_view name = callee_path(call);
  const ScalarCast* cast = std::find_if(std::begin(kScalarCasts), std::end(kScalarCasts) - 1,
                                        [&](const ScalarCast& each) { return each.name == name; });
  if (cast->kind == kComplex && call.items.size() == 3) {
    return call_operator(cast->op, emit_arguments(call.items.drop_front(1)));
  }
  expect_arguments(call, 1, 1);
  Var* value = emit_value(call[1]);
  if (value->type->is(cast->kind)) return value;
  if (cast->kind == kBool) return truth_of(value);
  if (Var* result = try_method(fmt::format("__{}__", name), {value})) return result;
  if (cast->kind == kComplex) return call_operator(cast->op, {value, builder_.constant(0)});
  return call_operator(cast->op, {value});
}

Var* Emitter::emit_iterator(const Expr& call, const TypePtr& hint) {
  return list_of(iterable(call, true), hint);
}

Var* Emitter::emit_list_call(const Expr& call, const TypePtr& hint) {
  expect_arguments(call, 0, 1);
  const TypePtr& wanted = callee_path(call) == "torch.Size" ? int_list_type() : hint;
  if (call.items.size() == 1 || is_empty_list(call[1]))
    return collect(kList, wanted, [](Collector) {});
  const Iterable items = iterable(call[1], true);
  const bool is_list = items.form == Iterable::Form::kIndexed && items.source->type->is(kList);
  if (is_list && (!wanted || items.source->type->is_subtype_of(*wanted))) {
    return call_operator("aten::list", {items.source});
  }
  return list_of(items, wanted);
}

Var* Emitter::emit_tuple_call(const Expr& call, const TypePtr&) {
  expect_arguments(call, 0, 1);
  if (call.items.size() == 1) return builder_.tuple({});
  const Iterable items = iterable(call[1], true);
  if (!items.is_unrolled)
    fail_here("the length of a tuple must be known when compiling; use a list");
  Vars values;
  for_each(items, [&](Var* item) { values.push_back(item); });
  return builder_.tuple(values);
}

Var* Emitter::emit_dict_call(const Expr& call, const TypePtr& hint) {
  Exprs arguments = call.items.drop_front(1);
  if (arguments.size() == 1 && is_empty_list(*arguments[0])) arguments = {};
  return collect(kDict, hint, [&](Collector add) {
    if (!arguments.empty() && !arguments[0]->is(ExprKind::kKeyword)) {
      Var* source = emit_value(*arguments[0]);
      if (source->type->is(kDict)) source = call_operator("aten::items", {source});
      for_each(iterable_of(source, true), [&](Var* pair) {
        if (!pair->type->is(kTuple) || pair->type->parts().size() != 2) {
          fail_here("a dict is made from pairs, not from {}", to_string(*pair->type));
        }
        add(builder_.tuple_items(pair));
      });
      arguments = arguments.drop_front(1);
    }
    for (const Expr* entry : arguments) {
      if (!entry->is(ExprKind::kKeyword))
        fail_at(entry->location, "'dict' takes at most 1 positional argument");
      add({builder_.constant(std::string(entry->text)), emit_value((*entry)[0])});
    }
  });
}

Var* Emitter::emit_warning(const Expr& call, const TypePtr&) {
  if (call.items.size() < 2) fail_here("'warn' needs a message");
  // A category and a stack level mean nothing without Python.
  return call_operator("aten::warn",
                       {emit_value(call[1].is(ExprKind::kKeyword) ? call[1][0] : call[1])});
}

}  // namespace rl::frontend
