// Code that names an operator which the registry lacks. It fails only if it is reached.

#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

/// The name, and what to do where no release of rushlight could have the operator.
std::string with_advice(const std::string& name) {
  if (name != "prim::ConstantMKLDNNTensor") return name;
  return name +
         " (optimize_for_inference saves such a model without its weights: use torch.jit.freeze)";
}

}  // namespace

void Emitter::emit_unsupported(const Unsupported& first, const Stmt& statement, Stmts rest) {
  builder_.add(ir::Kind::kUnsupported, {}).name = with_advice(first.name);
  builder_.block().nodes.back()->location = first.location;
  // The rest has no types to go by, but its names still show what else is missing.
  MissingOperators others;
  find_missing({&statement}, others);
  find_missing(rest, others);
  others.erase(first.name);
  for (const auto& [name, location] : others) {
    const auto here = builder_.at(location);
    builder_.add(ir::Kind::kUnsupported, {}).name = with_advice(name);
  }
  control_ = {.outcomes = 0};
}

void Emitter::find_missing(Stmts statements, MissingOperators& missing) {
  const Nesting nesting = program_.deeper(builder_.location());
  for (const Stmt* statement : statements) {
    if (statement->value != nullptr) find_missing(*statement->value, missing);
    if (!statement->body.empty()) find_missing(statement->body, missing);
    if (!statement->otherwise.empty()) find_missing(statement->otherwise, missing);
  }
}

void Emitter::find_missing(const Expr& expression, MissingOperators& missing) {
  const Nesting nesting = program_.deeper(expression.location);
  Entity* entity =
      expression.is(ExprKind::kAttribute) ? names().resolve(site_, expression) : nullptr;
  if (entity == nullptr) {
    // Its links share operands, which would each be walked twice. Saved code has no chains.
    if (expression.is(ExprKind::kChain)) return;
    for (const Expr* item : expression.items) find_missing(*item, missing);
  } else if (const External* external = entity->as<External>()) {
    const std::string& name = external->operator_name;
    if (!name.empty() && find_intrinsic(external->name) == nullptr && !has_operator(name)) {
      missing.emplace(name, expression.location);
    }
  } else if (Function* function = is_saved() ? entity->as<Function>() : nullptr) {
    if (!function->missing_operators) {
      Arena arena;
      const Stmt& code = Parser(function->location, Dialect::kSaved, arena).statement();
      find_missing(code.body, function->missing_operators.emplace());
    }
    missing.insert(function->missing_operators->begin(), function->missing_operators->end());
  }
}

}  // namespace rl::frontend
