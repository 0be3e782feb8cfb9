// Conditions, and what they reveal about types.

#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

using enum TypeKind;
using Refinements = std::vector<std::pair<Scope::Slot, TypePtr>>;

/// The functions whose answer a condition can build on. Those after the fifth are false in script.
constexpr std::string_view kTests[] = {"isinstance",
                                       "torch.jit.isinstance",
                                       "torch.is_tensor",
                                       "hasattr",
                                       "torch.jit.is_scripting",
                                       "torch.jit.is_tracing",
                                       "torch._C._is_tracing",
                                       "torch._C._get_tracing_state",
                                       "torch.onnx.is_in_onnx_export",
                                       "torch.compiler.is_compiling",
                                       "torch.compiler.is_dynamo_compiling",
                                       "torch.compiler.is_exporting",
                                       "torch._dynamo.is_compiling",
                                       "torch.overrides.has_torch_function",
                                       "torch.overrides.has_torch_function_unary",
                                       "torch.overrides.has_torch_function_variadic"};

/// What holds where both hold. The second has the last word, as it was tested under the first.
Refinements both(Refinements first, const Refinements& second) {
  for (const auto& refinement : second) {
    std::erase_if(first, [&](const auto& earlier) { return earlier.first == refinement.first; });
    first.push_back(refinement);
  }
  return first;
}

/// What holds where at least one holds.
Refinements either(const Refinements& first, const Refinements& second) {
  Refinements common;
  for (const auto& a : first) {
    for (const auto& b : second) {
      if (a.first == b.first) common.emplace_back(a.first, Type::union_of({a.second, b.second}));
    }
  }
  return common;
}

/// A bare `list`, `tuple` or `dict` is tested as one whose parts are variables.
bool passes(const Type& type, const Type& tested) {
  return tested.has_variables() ? type.kind() == tested.kind() : type.is_subtype_of(tested);
}

}  // namespace

Emitter::Condition Emitter::known(bool truth) { return {builder_.constant(truth), truth}; }

Emitter::Condition Emitter::negated(Condition condition) {
  std::swap(condition.if_true, condition.if_false);
  if (condition.known) condition.known = !*condition.known;
  condition.value = condition.known ? builder_.constant(*condition.known)
                                    : call_operator("aten::__not__", {condition.value});
  return condition;
}

Emitter::Condition Emitter::emit_condition(const Expr& expression) {
  const auto here = builder_.at(expression.location);
  const Nesting nesting = program_.deeper(expression.location);
  if (expression.is(ExprKind::kNot)) return negated(emit_condition(expression[0]));
  if (expression.is(ExprKind::kAnd) || expression.is(ExprKind::kOr))
    return short_circuit(expression);
  if (expression.is(ExprKind::kBinary) && expression.text.starts_with("is")) {
    return identity_test(expression);
  }
  if (expression.is(ExprKind::kCall)) {
    if (std::optional<Condition> test = call_condition(expression)) return std::move(*test);
  }
  Var* value = truth_of(emit_value(expression));
  // A variable that happens to hold a constant still has both its branches checked.
  const bool is_local = expression.is(ExprKind::kName) && scope_.find(expression.text) != nullptr;
  const Value* constant = is_local ? nullptr : ir::constant_of(value);
  return constant != nullptr ? known(constant->as_bool()) : Condition{value};
}

Emitter::Condition Emitter::short_circuit(const Expr& expression) {
  // `a or b` is worked out as `a and b` with true and false exchanged.
  const bool is_and = expression.is(ExprKind::kAnd);
  const auto onward = is_and ? &Condition::if_true : &Condition::if_false;
  const auto decided = is_and ? &Condition::if_false : &Condition::if_true;
  Condition left = emit_condition(expression[0]);
  if (left.known == !is_and) return left;
  Condition right{};
  const auto test_right = [&] {
    return emit_refined(left.*onward,
                        [&] { return (right = emit_condition(expression[1])).value; });
  };
  const auto skip = [&] { return builder_.constant(!is_and); };
  Condition whole{left.known ? test_right()
                  : is_and   ? builder_.choose_bool(left.value, test_right, skip)
                             : builder_.choose_bool(left.value, skip, test_right)};
  if (left.known || right.known == !is_and) whole.known = right.known;
  whole.*onward = both(left.*onward, right.*onward);
  whole.*decided = left.known    ? right.*decided
                   : right.known ? (whole.known ? Refinements() : left.*decided)
                                 : either(left.*decided, right.*decided);
  return whole;
}

Emitter::Condition Emitter::identity_test(const Expr& comparison) {
  const Vars operands{emit_value(comparison[0]), emit_value(comparison[1])};
  const bool is_negated = comparison.text != "is";
  const size_t side = operands[0]->type->is(kNone) ? 1 : 0;
  const TypePtr& type = operands[side]->type;
  const bool tests_none = operands[1 - side]->type->is(kNone);
  if (tests_none && (type->is(kNone) || !none_type()->is_subtype_of(*type))) {
    return known(type->is(kNone) != is_negated);
  }
  Condition test{call_operator(is_negated ? "aten::__isnot__" : "aten::__is__", operands)};
  const Expr& subject = comparison[side];
  if (tests_none && type->is_optional() && subject.is(ExprKind::kName) &&
      is_variable(subject.text)) {
    (is_negated ? test.if_true : test.if_false)
        .emplace_back(scope_.slot(subject.text), without_none(type));
  }
  return test;
}

bool Emitter::is_variable(std::string_view name) const {
  const Binding* binding = scope_.find(name);
  return binding != nullptr && binding->symbol.is_value();
}

void Emitter::tested_types(const Expr& expression, std::vector<TypePtr>& types) {
  if (expression.is(ExprKind::kTuple)) {
    for (const Expr* item : expression.items) tested_types(*item, types);
    return;
  }
  const Entity* entity = names().resolve(site_, expression);
  const std::string_view name = entity != nullptr ? entity->name : std::string_view();
  const TypePtr any = Type::variable("...");
  if (name == "list" || name == "List") {
    types.push_back(Type::list(any));
  } else if (name == "tuple" || name == "Tuple") {
    types.push_back(Type::tuple({any}));
  } else if (name == "dict" || name == "Dict") {
    types.push_back(Type::dict(any, any));
  } else {
    const TypePtr type = resolve_type(expression);
    for (const TypePtr& alternative : alternatives_of(type)) types.push_back(alternative);
  }
}

Emitter::Condition Emitter::instance_test(const Expr& subject, Span<TypePtr> types) {
  Var* value = emit_value(subject);
  program_.settle_interfaces();
  std::vector<TypePtr> passing;
  std::vector<TypePtr> failing;
  for (const TypePtr& held : alternatives_of(value->type)) {
    if (std::any_of(types.begin(), types.end(),
                    [&](const TypePtr& type) { return passes(*held, *type); })) {
      passing.push_back(held);
      continue;
    }
    failing.push_back(held);
    for (const TypePtr& type : types) {
      if (type->is_subtype_of(*held)) passing.push_back(type);
    }
  }
  if (passing.empty() || failing.empty()) return known(failing.empty());
  ir::Node& node = builder_.add(ir::Kind::kIsInstance, {value}, {bool_type()});
  node.tested_type = Type::union_of(passing);
  Condition test{node.output()};
  if (subject.is(ExprKind::kName) && is_variable(subject.text)) {
    const Scope::Slot slot = scope_.slot(subject.text);
    if (!node.tested_type->has_variables()) test.if_true.emplace_back(slot, node.tested_type);
    test.if_false.emplace_back(slot, Type::union_of(failing));
  }
  return test;
}

bool Emitter::is_test(std::string_view path) {
  return std::find(std::begin(kTests), std::end(kTests), path) != std::end(kTests);
}

std::optional<Emitter::Condition> Emitter::call_condition(const Expr& call) {
  const std::string_view callee = callee_path(call);
  if (!is_test(callee)) return std::nullopt;
  if (callee == "isinstance" || callee == "torch.jit.isinstance") {
    expect_arguments(call, 2, 2);
    std::vector<TypePtr> types;
    tested_types(call[2], types);
    return instance_test(call[1], types);
  }
  if (callee == "torch.is_tensor") {
    expect_arguments(call, 1, 1);
    return instance_test(call[1], {tensor_type()});
  }
  if (callee == "hasattr") {
    expect_arguments(call, 2, 2);
    Var* object = emit_value(call[1]);
    // Whatever the lookup emits is not wanted.
    ir::Block unused;
    const auto within = builder_.inside(&unused);
    return known(find_attribute(object, constant_name(call[2])).has_value());
  }
  return known(callee == "torch.jit.is_scripting");
}

Var* Emitter::truth_of(Var* value) {
  const Type& type = *value->type;
  if (type.is(kBool)) return value;
  if (type.is(kNone)) return builder_.constant(false);
  if (type.is(kTuple)) return builder_.constant(!type.parts().empty());
  if (type.is(kTensor) || type.is(kInt) || type.is(kFloat) || type.is(kNumber)) {
    return call_operator("aten::Bool", {value});
  }
  if (type.is(kList) || type.is(kDict) || type.is(kString)) {
    return truth_of(call_operator("aten::len", {value}));
  }
  for (const std::string_view method : {"__bool__", "__len__"}) {
    Var* answer = try_method(method, {value});
    if (answer != nullptr && !answer->type->is(kClass)) return truth_of(answer);
  }
  fail_here("{} cannot be used as a condition{}", to_string(type),
            type.is_optional() ? "; test it with 'is not None'" : "");
}

Var* Emitter::emit_refined(const Refinements& refinements, FunctionRef<Var*()> emit) {
  Var* result = nullptr;
  scope_.record(false, [&] {
    refine(refinements);
    result = emit();
  });
  return result;
}

Var* Emitter::emit_conditional(const Expr& expression, const TypePtr& hint) {
  const Condition test = emit_condition(expression[0]);
  const auto if_true = [&] {
    return emit_refined(test.if_true, [&] { return emit_value(expression[1], hint); });
  };
  const auto if_false = [&] {
    return emit_refined(test.if_false, [&] { return emit_value(expression[2], hint); });
  };
  if (test.known) return *test.known ? if_true() : if_false();
  return builder_.choose(test.value, if_true, if_false, [&](const TypePtr& a, const TypePtr& b) {
    if (TypePtr type = unify(a, b)) return type;
    if (!hint || !a->is_subtype_of(*hint) || !b->is_subtype_of(*hint)) {
      fail_here("this is {} if the condition holds, but {} if it does not", to_string(*a),
                to_string(*b));
    }
    return hint;
  });
}

}  // namespace rl::frontend
