// Whole functions: ordinary ones, closures, hooks, and expressions evaluated while compiling.

#include "frontend/autocast.h"
#include "frontend/emit/emitter.h"
#include "ir/verifier.h"
#include "values/compare.h"
#include "values/dict.h"

namespace rl::frontend {
namespace {

using ir::Kind;

/// A graph may grow only in step with its text, whatever unrolling and joining make of that.
constexpr size_t kSpareValues = size_t{1} << 17;
constexpr size_t kValuesPerByte = 2;

Value container_value(const ir::Node& node, Values items) {
  const TypePtr& type = node.output()->type;
  if (node.is(Kind::kList)) return make_ref<List>(type, std::move(items));
  if (node.is(Kind::kTuple)) {
    return make_ref<Tuple>(std::move(items), type->fields().empty() ? nullptr : type);
  }
  const Ref<Dict> dict = make_ref<Dict>(type);
  for (size_t i = 0; i < items.size(); i += 2) dict->set(items[i], items[i + 1]);
  return dict;
}

/// Runs a graph that has no control flow, calls or effects.
Value run(const ir::Graph& graph) {
  std::vector<Value> values(graph.var_count());
  for (const ir::Node* node : graph.body().nodes) {
    Values inputs;
    for (const Var* input : node->inputs) inputs.push_back(values[input->id]);
    Values results;
    if (node->is(Kind::kConstant)) {
      results.push_back(node->constant);
    } else if (node->is(Kind::kList) || node->is(Kind::kTuple) || node->is(Kind::kDict)) {
      results.push_back(container_value(*node, std::move(inputs)));
    } else if (node->is(Kind::kCast)) {
      results = std::move(inputs);
    } else if (node->is(Kind::kOperator) && node->outputs.size() == 1 &&
               !node->op->has(ops::kRandom | ops::kSideEffect | ops::kReadsState)) {
      results = node->op->call(inputs, node->output()->type.get());
    } else {
      fail_at(node->location, "only a constant expression can stand here");
    }
    values[node->output()->id] = std::move(results[0]);
  }
  return values[graph.body().results[0]->id];
}

/// Python lets a default of 1 stand for 1.0.
Value with_floats(const Value& value, const TypePtr& type) {
  const TypePtr wanted = without_none(type);
  if (value.is(Value::Tag::kInt) && wanted->is(TypeKind::kFloat)) {
    return static_cast<double>(value.as_int());
  }
  const bool is_list = value.is(Value::Tag::kList);
  if ((!is_list && !value.is(Value::Tag::kTuple)) ||
      !(wanted->is(TypeKind::kList) || wanted->is(TypeKind::kTuple)) || wanted->parts().empty()) {
    return value;
  }
  Values items = is_list ? value.as<List>().items : value.as<Tuple>().items;
  for (size_t i = 0; i < items.size(); ++i) {
    const TypePtr& part = wanted->parts()[i % wanted->parts().size()];
    items[i] = with_floats(items[i], part);
    if (!is_instance(items[i], *part)) return value;
  }
  if (wanted->is(TypeKind::kList)) return make_ref<List>(wanted, std::move(items));
  return make_ref<Tuple>(std::move(items), wanted->fields().empty() ? nullptr : wanted);
}

}  // namespace

Emitter::Emitter(Program& program, Site site, ir::Function& function, Location location,
                 Emitter* outer)
    : program_(program),
      site_(site),
      function_(function),
      outer_(outer),
      builder_(function.graph, location),
      most_values_(outer != nullptr ? outer->most_values_ : kSpareValues) {}

TypePtr Emitter::resolve_type(const Expr& annotation) {
  TypePtr type = program_.resolve_type(*site_.file, annotation);
  if (type->has_variables())
    fail_at(annotation.location, "a TypeVar can stand only in a signature");
  return type;
}

void Emitter::check_growth() const {
  if (builder_.graph().var_count() > most_values_) {
    fail_here("this function grows past the limit of {} values", most_values_);
  }
}

void Emitter::add_parameters() {
  for (const ops::Argument& argument : function_.schema.arguments) {
    Var* parameter = builder_.graph().add_parameter(builder_.block(), argument.type);
    assign_variable(argument.name, {parameter}, nullptr);
  }
  if (!function_.schema.results.empty()) result_type_ = function_.schema.results[0].type;
}

int Emitter::emit_function(Function& function, const Definition& definition) {
  most_values_ += kValuesPerByte * (definition.code.end - definition.code.begin);
  add_parameters();
  if (function.is_python_only) {
    if (!result_type_) result_type_ = tensor_type();
    raise("RuntimeError",
          builder_.constant(fmt::format(
              "'{}' is marked as unused or ignored, so it runs only in Python", function.name)));
    emit_body({});
    return 1;
  }
  if (function.role == Function::Role::kClassMethod) {
    assign_variable(definition.signature->parameters[0].name, {nullptr, function.owner}, nullptr);
  }
  if (function.role == Function::Role::kMethod && last_name(function.name) == "__init__") {
    growing_ = function.owner->growing;
  }
  Arena arena;
  emit_body(Parser(definition.code, site_.file->dialect, arena).statement().body);
  return deepest_call_ + 1;
}

void Emitter::emit_body(Stmts body) {
  const Stmt end{.kind = StmtKind::kReturn, .location = builder_.location()};
  emit_statements({body, &end});
  if (!result_type_) result_type_ = none_type();
  finish(control_.result != nullptr ? control_.result : builder_.uninitialized(result_type_));
}

void Emitter::finish(Var* result) {
  if (function_.schema.results.empty()) {
    function_.schema.results.push_back({"", result_type_ ? result_type_ : result->type});
  }
  builder_.finish(result);
  if (has_autocast_) apply_autocast(function_.graph);
#ifndef NDEBUG
  ir::verify(function_.graph);
#endif
}

Closure& Emitter::make_closure(std::string_view name, FunctionRef<void(Emitter&)> emit) {
  auto& closure = names().create<Closure>(fmt::format("{}.{}", function_.schema.name, name));
  closure.function->schema.name = closure.name;
  Emitter inner(program_, site_, *closure.function, builder_.location(), this);
  emit(inner);
  closure.captures = inner.captures_;
  deepest_call_ = std::max(deepest_call_, inner.deepest_call_ + 1);
  return closure;
}

Var* Emitter::capture(Var* outer_value) {
  Var*& parameter = captured_[outer_value];
  if (parameter != nullptr) return parameter;
  captures_.push_back(outer_value);
  function_.schema.arguments.push_back({outer_value->name, outer_value->type});
  parameter = builder_.graph().add_parameter(builder_.graph().body(), outer_value->type);
  parameter->name = outer_value->name;
  return parameter;
}

void Emitter::emit_hooked_forward(Class& module) {
  add_parameters();
  Vars arguments = builder_.block().parameters;
  Var* self = arguments[0];
  const auto hook = [&](const std::string& name, Span<Var*> values) {
    Var* result = try_method(name, values);
    if (result == nullptr) fail_here("the hook '{}' has no definition", name);
    return result->type->is(TypeKind::kNone) ? nullptr : result;
  };
  Var* inputs = builder_.tuple(Span<Var*>(arguments).drop_front(1));
  for (const std::string& name : module.pre_hooks) {
    if (Var* changed = hook(name, {self, inputs})) {
      inputs = changed->type->is(TypeKind::kTuple) ? changed : builder_.tuple({changed});
    }
  }
  arguments = {self};
  arguments.append(builder_.tuple_items(inputs));
  Var* output = try_method("forward", arguments);
  for (const std::string& name : module.post_hooks) {
    if (Var* changed = hook(name, {self, inputs, output})) output = changed;
  }
  finish(output);
}

void Emitter::emit_recipe(ir::GraphRecipe recipe) {
  for (const ops::Argument& argument : function_.schema.arguments) {
    builder_.graph().add_parameter(builder_.block(), argument.type)->name = argument.name;
  }
  const Vars parameters = builder_.block().parameters;
  finish(recipe(*this, parameters));
}

Value Emitter::evaluate(const Expr& expression, const TypePtr& type) {
  Value value;
  blame(expression.location, [&] {
    try {
      Var* result = emit_value(expression, type);
      Var* converted = type ? convert(result, type) : nullptr;
      builder_.finish(converted != nullptr ? converted : result);
    } catch (const Unsupported& missing) {
      fail_at(missing.location, "the operator {} is not supported", missing.name);
    }
    value = run(builder_.graph());
    if (type && !is_instance(value, *type)) value = with_floats(value, type);
  });
  if (type && !type->has_variables() && !is_instance(value, *type)) {
    fail_here("this must be {}, not {}", to_string(*type), to_string(*type_of(value)));
  }
  return value;
}

}  // namespace rl::frontend
