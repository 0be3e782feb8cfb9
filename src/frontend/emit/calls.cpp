// Calls of script functions, constructors and operators.

#include "base/limits.h"
#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

using enum TypeKind;
using ir::Kind;

constexpr Conversions kPasses[] = {Conversions::kExact, Conversions::kImplicit};

/// The operators whose meaning has changed, and the version of the archives that first had the new.
constexpr std::pair<std::string_view, int> kChangedOperators[] = {{"aten::div", 4},
                                                                  {"aten::div_", 4},
                                                                  {"aten::full", 5},
                                                                  {"aten::linspace", 8},
                                                                  {"aten::logspace", 9}};

using Candidates = SmallVector<Candidate, 16>;

/// Whether an overload is for plain numbers, as `aten::sin(float)` is. It must not take a tensor
/// implicitly just because the overload for tensors is missing.
bool is_for_numbers(const ops::Schema& schema) {
  const auto is_plain = [](const ops::Argument& each) {
    return each.type->is(kBool) || each.type->is_subtype_of(*Type::of(kNumber));
  };

  return !schema.results.empty() && is_plain(schema.results[0]) &&
         std::all_of(schema.arguments.begin(), schema.arguments.end(), is_plain);
}

bool has_tensor(const Arguments& arguments) {
  return std::any_of(arguments.operands.begin(), arguments.operands.end(),
                     [](const Operand& operand) { return operand.value->type->is(kTensor); });
}

bool has_tensor_first(const Arguments& arguments) {
  return !arguments.operands.empty() && arguments.operands[0].value->type->is(kTensor);
}

/// A dtype is an int, so `x.view(6)` could mean either. As in PyTorch, it means a size.
bool mistakes_size(const ops::Schema& schema, const Arguments& arguments) {
  return schema.overload == "dtype" && schema.name == "aten::view" &&
         (arguments.operands.empty() || arguments.operands.back().keyword != "dtype");
}

Candidates candidates_for(Span<const ops::Operator*> overloads, const Arguments& arguments) {
  const bool needs_tensors = !arguments.are_numbers && has_tensor(arguments);
  Candidates candidates;
  for (const ops::Operator* op : overloads) {
    if ((needs_tensors && is_for_numbers(op->schema)) || mistakes_size(op->schema, arguments))
      continue;
    candidates.push_back({&op->schema, op});
  }
  return candidates;
}

bool is_ordered_by_script(const TypePtr& type) {
  const Span<TypePtr> parts = type->parts();
  return type->is(kClass) ||
         (type->is(kTuple) && std::any_of(parts.begin(), parts.end(), is_ordered_by_script));
}

bool is_list_of_objects(const Type& type) {
  return type.is(kList) && is_ordered_by_script(type.element());
}

bool is_nested_list_of_numbers(const Type& type) {
  if (type.is(kList)) return is_nested_list_of_numbers(*type.element());
  return type.is(kInt) || type.is(kFloat) || type.is(kBool) || type.is(kComplex);
}

}  // namespace

Var* Emitter::emit_call(const Expr& call_expression, const TypePtr& hint) {
  const Symbol callee = emit_symbol(call_expression[0]);
  if (const External* external =
          callee.value == nullptr ? callee.entity->as<External>() : nullptr) {
    if (const Intrinsic intrinsic = find_intrinsic(external->name)) {
      return (this->*intrinsic)(call_expression, hint);
    }
    // A misspelt name is the first fault, whatever its arguments are.
    if (!external->constant) check_callable(*external);
  }
  return call(callee, emit_arguments(call_expression.items.drop_front(1), callee), hint);
}

Arguments Emitter::emit_arguments(Exprs written, Symbol callee) {
  // A function with one signature says what it hopes for.
  Span<ops::Argument> formals;
  if (Function* function = callee.entity != nullptr ? callee.entity->as<Function>() : nullptr;
      function != nullptr && function->definitions.size() == 1 && !is_saved()) {
    formals = program_.declare(*function, function->definitions.front()).schema.arguments;
    if (callee.value != nullptr && !formals.empty()) formals = formals.drop_front(1);
  }
  Arguments arguments;
  for (const Expr* item : written) {
    if (item->is(ExprKind::kStarred)) {
      for (Var* part : emit_items({item}, [](size_t) { return nullptr; })) {
        arguments.operands.push_back({part, item->location});
      }
      continue;
    }
    const std::string_view keyword = item->is(ExprKind::kKeyword) ? item->text : "";
    const Expr& expression = keyword.empty() ? *item : (*item)[0];
    const ops::Argument* formal =
        keyword.empty()
            ? formals.begin() + std::min(arguments.operands.size(), formals.size())
            : std::find_if(formals.begin(), formals.end(),
                           [&](const ops::Argument& each) { return each.name == keyword; });
    const bool has_hint = formal != formals.end() && !formal->type->has_variables();
    arguments.operands.push_back(
        {emit_value(expression, has_hint ? formal->type : nullptr), item->location, keyword,
         expression.is(ExprKind::kList) || expression.is(ExprKind::kDict)});
  }
  return arguments;
}

Arguments Emitter::positional(Span<Var*> values) const {
  Arguments arguments;
  for (Var* value : values) arguments.operands.push_back({value, builder_.location()});
  return arguments;
}

Var* Emitter::call(Symbol callee, Arguments arguments, const TypePtr& hint) {
  if (callee.is_value()) {
    const Type& type = *callee.value->type;
    callee.entity = program_.find_method(
        type, type.is_module() || type.is(kInterface) ? "forward" : "__call__");
    if (callee.entity == nullptr) fail_here("{} cannot be called", to_string(type));
  }
  if (callee.value != nullptr) {
    arguments.operands.insert_at(0, {callee.value, builder_.location()});
    arguments.has_receiver = true;
  }
  if (Function* function = callee.entity->as<Function>())
    return call_function(*function, arguments);
  if (Class* owner = callee.entity->as<Class>()) return construct(*owner, arguments);
  if (External* external = callee.entity->as<External>();
      external != nullptr && !external->constant) {
    return call_external(*external, std::move(arguments), hint);
  }
  const Closure* closure = callee.entity->as<Closure>();
  if (closure == nullptr) return call({value_of(callee)}, std::move(arguments));
  if (!arguments.operands.empty()) fail_here("a nested function takes no arguments");
  ir::Node& node =
      builder_.add(Kind::kCall, closure->captures, {closure->function->schema.results[0].type});
  node.function = closure->function.get();
  return node.output();
}

Var* Emitter::call_external(External& callee, Arguments arguments, const TypePtr& hint) {
  const std::string& name = callee.operator_name;
  arguments.are_numbers = !callee.name.starts_with("torch.");
  if (is_saved() && !name.empty()) {
    if (Var* result = try_saved_meaning(name, arguments)) return result;
  }
  check_callable(callee);
  return call_operator(name, arguments, hint);
}

void Emitter::check_callable(const External& callee) {
  const std::string& name = callee.operator_name;
  if (!name.empty() && (defers_missing() || has_operator(name))) return;
  const std::string correction = names().correction_of(callee.name);
  if (name.empty()) {
    fail_here("'{}' is not a function that TorchScript can call{}", callee.name, correction);
  }
  fail_here("'{}' has no function '{}' that is supported{}",
            callee.name.substr(0, callee.name.rfind('.')), last_name(callee.name), correction);
}

Var* Emitter::try_saved_meaning(std::string_view name, Arguments& arguments) {
  // Tracing saves a Python number as a tensor, which would promote differently.
  auto& operands = arguments.operands;
  const bool is_arithmetic = name == "aten::add" || name == "aten::sub" || name == "aten::mul" ||
                             (name == "aten::div" && operands.size() == 2);
  if (is_arithmetic && operands.size() > 1 && operands[0].value->type->is(kTensor) &&
      operands.back().keyword != "out") {
    const Value* constant = ir::constant_of(operands[1].value);
    const Tensor* tensor =
        constant != nullptr && constant->is_tensor() ? &constant->as_tensor() : nullptr;
    if (tensor != nullptr && tensor->dim() == 0 && tensor->device().is_cpu() &&
        tensor->has_data() && tensor->dtype() != DType::kBool && !is_quantized(tensor->dtype())) {
      operands[1].value =
          builder_.constant(Scalar::load(tensor->dtype(), tensor->data<std::byte>()));
    }
  }
  for (const auto& [changed, version] : kChangedOperators) {
    if (name != changed || names().archive_version() >= version || names().archive_version() == 0)
      continue;
    for (const Conversions allowed : kPasses) {
      if (Var* result = try_function(*stand_in(kOldMeanings, name), arguments, allowed)) {
        return result;
      }
    }
  }
  return nullptr;
}

std::vector<Candidate> Emitter::candidates_of(Function& function) {
  std::vector<Candidate> candidates;
  for (Definition& definition : function.definitions) {
    program_.declare(function, definition);
    candidates.push_back({&definition.schema, nullptr, definition.literals});
  }
  return candidates;
}

Var* Emitter::call_function(Function& function, const Arguments& arguments) {
  for (const Conversions allowed : kPasses) {
    if (Var* result = try_function(function, arguments, allowed)) return result;
    program_.settle_interfaces();
  }
  fail_to_match(function.name, candidates_of(function), arguments, builder_.location());
}

Var* Emitter::try_function(Function& function, const Arguments& arguments, Conversions allowed) {
  const std::vector<Candidate> candidates = candidates_of(function);
  Match match;
  if (!find_match(candidates, arguments, allowed, match)) return nullptr;
  Definition& definition = *std::next(function.definitions.begin(), match.candidate);
  const Vars inputs = supply(candidates[match.candidate], match, arguments);
  if (function.owner != nullptr && function.owner->form == Class::Form::kInterface) {
    if (definition.schema.results.empty() || function.role == Function::Role::kFunction) {
      fail_here("'{}' must be a method with a result type", function.name);
    }
    ir::Node& node = builder_.add(Kind::kCallMethod, inputs, {definition.schema.results[0].type});
    node.name = last_name(function.name);
    return node.output();
  }
  std::vector<TypePtr> types;
  for (size_t i = 0; i < inputs.size(); ++i) {
    types.push_back(match.supplies[i].type->has_variables() ? inputs[i]->type
                                                            : match.supplies[i].type);
  }
  const Definition::Instance* instance = nullptr;
  try {
    instance = &program_.compile(function, definition, types);
  } catch (CompileError& error) {
    error.add_note(builder_.location(), fmt::format("'{}' is called here", function.name));
    throw;
  }
  if (instance->call_depth >= kMaxCallDepth)
    fail_here("calls are nested past the limit of {} levels", kMaxCallDepth);
  deepest_call_ = std::max(deepest_call_, instance->call_depth);
  ir::Node& node = builder_.add(Kind::kCall, inputs, {instance->function.schema.results[0].type});
  node.function = &instance->function;
  return node.output();
}

Var* Emitter::try_method(std::string_view name, Span<Var*> receiver_and_arguments) {
  Function* method = program_.find_method(*receiver_and_arguments[0]->type, name);
  return method != nullptr ? call_function(*method, positional(receiver_and_arguments)) : nullptr;
}

Var* Emitter::construct(Class& owner, const Arguments& arguments) {
  const TypePtr type = program_.type_of(owner);
  if (type->is(kEnum) || type->is(kInterface) || type->is_module()) {
    fail_here("'{}' cannot be constructed in TorchScript", owner.name);
  }
  if (Function* initializer =
          type->is(kClass) ? program_.find_method(*type, "__init__") : nullptr) {
    Var* object = builder_.add_value(Kind::kCreateObject, {}, type);
    call({object, initializer}, arguments);
    return object;
  }
  owner.constructor.name = owner.name;
  const Candidate candidate{&owner.constructor};
  Match match;
  program_.settle_interfaces();
  if (!find_match({candidate}, arguments, Conversions::kImplicit, match)) {
    fail_to_match(owner.name, {candidate}, arguments, builder_.location());
  }
  const Vars fields = supply(candidate, match, arguments);
  if (type->is(kTuple)) return builder_.add_value(Kind::kTuple, fields, type);
  Var* object = builder_.add_value(Kind::kCreateObject, {}, type);
  for (size_t i = 0; i < fields.size(); ++i) builder_.set_attribute(object, i, fields[i]);
  try_method("__post_init__", {object});
  return object;
}

Function* Emitter::stand_in(std::string_view module, std::string_view operator_name) {
  constexpr std::string_view kSpace = "aten::";
  if (operator_name.starts_with(kSpace)) operator_name.remove_prefix(kSpace.size());
  Entity* entity = names().find_in_prelude(module, operator_name);
  return entity != nullptr ? entity->as<Function>() : nullptr;
}

Var* Emitter::call_operator(std::string_view name, Span<Var*> values) {
  return call_operator(name, positional(values));
}

Var* Emitter::call_operator(std::string_view name, const Arguments& arguments,
                            const TypePtr& hint) {
  // Only script can call the `__lt__` of a class.
  if ((name == "aten::sort" || name == "aten::sorted") && !arguments.operands.empty() &&
      is_list_of_objects(*arguments.operands[0].value->type)) {
    return call_function(*stand_in(kSupport, name), arguments);
  }
  if (name == "aten::einsum" && has_tensor_first(arguments))
    return call_einsum_with_lists(arguments);
  if (Var* result = try_overloads(name, arguments, hint)) return result;
  if (Var* result = try_writing_out(name, arguments)) return result;
  if (is_saved() || (defers_missing() && !has_operator(name))) {
    throw Unsupported{std::string(name) + (has_operator(name) ? to_string(arguments) : ""),
                      builder_.location()};
  }
  Candidates candidates = candidates_for(native_overloads(names(), name), arguments);
  Function* written = written_overloads(names(), name);
  if (written != nullptr && candidates.empty()) candidates.append(candidates_of(*written));
  if (candidates.empty())
    fail_here("the operator {} is not supported for {}", name, to_string(arguments));
  fail_to_match(name, candidates, arguments, builder_.location());
}

/// Each tensor is followed by its subscripts, and those of the result may come last.
Var* Emitter::call_einsum_with_lists(const Arguments& arguments) {
  Vars tensors;
  Vars subscripts;
  for (const Operand& operand : arguments.operands) {
    const bool is_tensor =
        tensors.size() == subscripts.size() && &operand != &arguments.operands.back();
    Var* value = convert(operand.value, is_tensor ? tensor_type() : int_list_type());
    if (value == nullptr || !operand.keyword.empty()) {
      fail_at(operand.location,
              "einsum takes an equation first, or a list of ints after each tensor");
    }
    (is_tensor ? tensors : subscripts).push_back(value);
  }
  return call_function(*stand_in(kSupport, "einsum"),
                       positional({builder_.list(tensors, tensor_type()),
                                   builder_.list(subscripts, int_list_type())}));
}

/// For an operator that has no form with `out=` of its own.
Var* Emitter::try_writing_out(std::string_view name, Arguments arguments) {
  auto& operands = arguments.operands;
  if (operands.empty() || operands.back().keyword != "out") return nullptr;
  Var* out = operands.back().value;
  operands.pop_back();
  Var* result = out->type->is(kTensor) ? try_overloads(name, arguments, nullptr) : nullptr;
  if (result == nullptr || !result->type->is(kTensor)) return nullptr;
  return call_function(*stand_in(kSupport, "write_out"), positional({out, result}));
}

Var* Emitter::try_overloads(std::string_view name, const Arguments& arguments, const TypePtr& hint,
                            std::optional<std::string_view> overload) {
  const Span<const ops::Operator*> native = native_overloads(names(), name);
  const auto try_native = [&](Span<Candidate> candidates, Conversions allowed) -> Var* {
    Match match;
    if (!find_match(candidates, arguments, allowed, match)) return nullptr;
    return add_operator(*candidates[match.candidate].op, match, arguments, hint);
  };
  for (const ops::Operator* op : overload ? native : Span<const ops::Operator*>()) {
    if (op->schema.overload != *overload) continue;
    if (Var* result = try_native({{&op->schema, op}}, Conversions::kExact)) return result;
  }
  const Candidates candidates = candidates_for(native, arguments);
  for (const Conversions allowed : kPasses) {
    if (Var* result = try_native(candidates, allowed)) return result;
    program_.settle_interfaces();
    Function* written = written_overloads(names(), name);
    if (Var* result = written != nullptr ? try_function(*written, arguments, allowed) : nullptr) {
      result->producer->name = name;
      return result;
    }
  }
  return nullptr;
}

Var* Emitter::try_operator(std::string_view name, Span<Argument> given) {
  Arguments arguments;
  for (const auto& [value, keyword] : given) {
    const bool is_display = value->producer != nullptr && value->producer->is(Kind::kList);
    arguments.operands.push_back({value, builder_.location(), keyword, is_display});
  }
  const size_t dot = name.find('.');
  return try_overloads(name.substr(0, dot), arguments, nullptr,
                       dot == name.npos ? std::string_view() : name.substr(dot + 1));
}

Var* Emitter::add_operator(const ops::Operator& op, const Match& match, const Arguments& arguments,
                           const TypePtr& hint) {
  const std::vector<ops::Argument>& results = op.schema.results;
  SmallVector<TypePtr, 3> types;
  for (const ops::Argument& result : results) {
    types.push_back(match.bindings.apply(result.type));
    // What the arguments leave open, as in `tolist`, only an annotation can say.
    if (!types.back() && hint && is_nested_list_of_numbers(*without_none(hint)))
      types.back() = without_none(hint);
    if (!types.back()) {
      fail_here(
          "the type of this result is not known; annotate it, as in 'values: List[int] = ...'");
    }
  }
  ir::Node& node =
      builder_.add(Kind::kOperator, supply({&op.schema, &op}, match, arguments), types);
  node.op = &op;
  if (results.size() <= 1) return results.empty() ? builder_.none() : node.output();
  std::vector<std::string> fields;
  for (const ops::Argument& result : results) fields.push_back(result.name);
  if (is_saved() || fields[0].empty()) return builder_.tuple(node.outputs);
  const std::string name =
      "torch.return_types." + op.schema.name.substr(op.schema.name.rfind(':') + 1);
  return builder_.add_value(Kind::kTuple, node.outputs,
                            Type::named_tuple(name, std::move(fields), types));
}

}  // namespace rl::frontend
