#include "frontend/program.h"

#include <unordered_set>

#include "base/limits.h"
#include "frontend/emit/emitter.h"
#include "values/compare.h"
#include "values/containers.h"

namespace rl::frontend {
namespace {

/// Room for the longest chain of calls, with a few levels in each function.
constexpr int kMaxTotalNesting = kMaxNesting + 5 * kMaxCallDepth;

bool has_types(const ir::Function& function, Span<TypePtr> types) {
  const std::vector<ops::Argument>& arguments = function.schema.arguments;
  return std::equal(types.begin(), types.end(), arguments.begin(),
                    [](const TypePtr& type, const ops::Argument& argument) {
                      return type->equals(*argument.type);
                    });
}

}  // namespace

Nesting Program::deeper(Location location) {
  return {depth_, kMaxTotalNesting, location, "calls, blocks and expressions together are"};
}

ops::Argument Program::declare_argument(const Function& function, const Parameter& parameter,
                                        std::optional<Value>& literal) {
  const Site site{function.file,
                  (function.owner != nullptr ? function.owner->location : function.location).begin};
  ops::Argument argument{.name = std::string(parameter.name),
                         .type = tensor_type(),
                         .keyword_only = parameter.keyword_only};
  if (const Expr* annotation = parameter.annotation) {
    argument.type = resolve_type(*function.file, *annotation);
    // These two say more than a type can. Either may stand inside Optional.
    while (annotation->is(ExprKind::kSubscript)) {
      const Entity* head = names_.resolve({function.file}, (*annotation)[0]);
      const std::string_view name = last_name(head->name);
      if (name.starts_with("BroadcastingList")) argument.fixed_length = name.back() - '0';
      if (name == "Literal") literal = evaluate(site, (*annotation)[1], nullptr);
      if (name != "Optional") break;
      annotation = annotation->items[1];
    }
  }
  if (const Expr* written = parameter.default_value) {
    TypePtr type = argument.type;
    const bool is_number = written->is(ExprKind::kNumber) || written->is(ExprKind::kUnary);
    if (argument.fixed_length > 0 && is_number) {
      type = without_none(type);
      const Values items(argument.fixed_length, evaluate(site, *written, type->element()));
      argument.default_value = make_ref<List>(type, items);
    } else if (parameter.annotation != nullptr) {
      argument.default_value = evaluate(site, *written, type);
    } else {
      argument.default_value = evaluate(site, *written, nullptr);
      argument.type = argument.default_value->is_none() ? Type::optional(type)
                                                        : rl::type_of(*argument.default_value);
    }
  }
  return argument;
}

Definition& Program::declare(Function& function, Definition& definition) {
  // This may compile `__init__`, and so declare the very definition.
  const TypePtr self = function.owner != nullptr ? type_of(*function.owner) : nullptr;
  if (definition.signature != nullptr) return definition;
  const Signature& signature = names_.parser(*function.file, definition.header).function_header();
  Span<Parameter> parameters = signature.parameters;
  ops::Schema schema{.name = function.name};
  if (function.role != Function::Role::kFunction) {
    if (parameters.empty()) fail_at(signature.location, "a method needs a parameter for 'self'");
    if (function.role != Function::Role::kClassMethod) {
      schema.arguments.push_back({std::string(parameters[0].name), self});
    }
    parameters = parameters.drop_front(1);
  }
  std::vector<std::optional<Value>> literals(schema.arguments.size());
  std::unordered_set<std::string_view> seen;
  for (const Parameter& parameter : parameters) {
    if (!seen.insert(parameter.name).second) {
      fail_at(parameter.location, "there are two parameters named '{}'", parameter.name);
    }
    schema.arguments.push_back(declare_argument(function, parameter, literals.emplace_back()));
  }
  if (signature.result != nullptr) {
    schema.results.push_back({"", resolve_type(*function.file, *signature.result)});
  }
  definition.signature = &signature;
  definition.schema = std::move(schema);
  definition.literals = std::move(literals);
  return definition;
}

const Definition::Instance& Program::compile(Function& function, Definition& definition,
                                             Span<TypePtr> argument_types) {
  const ops::Schema& schema = declare(function, definition).schema;
  const Location name = definition.signature->location;
  const bool is_generic =
      std::any_of(schema.arguments.begin(), schema.arguments.end(),
                  [](const ops::Argument& argument) { return argument.type->has_variables(); });
  if (is_generic && argument_types.empty()) {
    fail_at(name, "'{}' is generic, so only other code can call it", function.name);
  }
  for (const Definition::Instance& instance : definition.instances) {
    if (!instance.is_finished) {
      fail_at(name, "'{}' calls itself: recursion is not supported in TorchScript", function.name);
    }
    if (!is_generic || has_types(instance.function, argument_types)) return instance;
  }

  const Nesting nesting = deeper(name);
  ops::Schema concrete = schema;
  if (is_generic) {
    TypeBindings bindings;
    for (size_t i = 0; i < argument_types.size(); ++i) {
      bindings.infer(*schema.arguments[i].type, argument_types[i]);
      concrete.arguments[i].type = argument_types[i];
    }
    for (ops::Argument& result : concrete.results) result.type = bindings.apply(result.type);
    std::erase_if(concrete.results, [](const ops::Argument& result) { return !result.type; });
  }
  Definition::Instance& instance = definition.instances.emplace_back();
  instance.function.schema = std::move(concrete);
  try {
    instance.call_depth = Emitter(*this, {function.file}, instance.function, name)
                              .emit_function(function, definition);
  } catch (...) {
    definition.instances.pop_back();
    throw;
  }
  instance.is_finished = true;
  return instance;
}

const ir::Function* Program::hooked_forward(Class& module) {
  Function* forward = find_method(*module.type, "forward");
  if (forward == nullptr) return nullptr;
  const ir::Function& plain = compile(*forward, forward->definitions.front()).function;
  if (module.pre_hooks.empty() && module.post_hooks.empty()) return &plain;
  if (!module.entry) {
    auto entry = std::make_unique<ir::Function>();
    entry->schema = {.name = module.name + ".__call__", .arguments = plain.schema.arguments};
    Emitter(*this, {module.file}, *entry, forward->definitions.front().signature->location)
        .emit_hooked_forward(module);
    module.entry = std::move(entry);
  }
  return module.entry.get();
}

const Value& Program::constant_of(Variable& variable) {
  if (!variable.constant) {
    const Nesting nesting = deeper(variable.location);
    const Stmt& statement = names_.statement_of(variable);
    const Busy busy(variable);
    const Expr* annotation = statement.annotation;
    const bool has_type = annotation != nullptr && last_name(annotation->text) != "Final";
    variable.constant = evaluate({variable.file, variable.location.begin}, *statement.value,
                                 has_type ? resolve_type(*variable.file, *annotation) : nullptr);
  }
  return *variable.constant;
}

Value Program::evaluate(Site site, const Expr& expression, const TypePtr& type) {
  ir::Function scratch;
  return Emitter(*this, site, scratch, expression.location).evaluate(expression, type);
}

}  // namespace rl::frontend
