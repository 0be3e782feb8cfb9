#include "runtime/vm/executable.h"

#include <set>
#include <unordered_map>

#include "base/large_stack.h"
#include "ir/callees.h"
#include "passes/optimizer.h"
#include "runtime/vm/interpreter.h"

namespace rl::vm {

using Verdict = passes::Assumptions::Verdict;

struct Plan final : RefCounted {
  Plan(const ir::Function& function, passes::Optimized result, Program::Linker link)
      : optimized(std::move(result)), program(function, *optimized.graph, link) {}

  const passes::Optimized optimized;
  const Program program;
};

struct Executable::State final : Resolver {
  State(const ir::Function& function, ir::Library& library, Options options)
      : function(function), library(library), options(options) {}

  /// The unoptimized program of any function.
  const Program& program_for(const ir::Function& wanted) override {
    const std::lock_guard lock(programs_mutex);
    std::unique_ptr<Program>& program = programs[&wanted];
    if (!program) {
      run_on_large_stack([&] {
        program = std::make_unique<Program>(
            wanted, wanted.graph, [this](const ir::Function& callee) -> auto& {
              return program_for(callee);
            });
      });
    }
    return *program;
  }

  const Program& method(const Type& type, std::string_view name) override {
    const ir::Function* found = library.find_method(type, name);
    RL_CHECK(found != nullptr, "the class {} has no method '{}'", type.name(), name);
    return program_for(*found);
  }

  /// A plan whose assumptions about the module hold, and what they say of these arguments.
  std::pair<Ref<Plan>, Verdict> plan_for(Span<Value> arguments) {
    std::unique_lock lock(plan_mutex);
    for (;;) {
      if (!plan) optimize(arguments);
      Ref<Plan> current = plan;
      lock.unlock();
      const Verdict verdict = current->optimized.assumptions.check(arguments);
      if (verdict != Verdict::kChanged) return {std::move(current), verdict};
      lock.lock();
      if (plan.get() == current.get()) {
        plan->optimized.assumptions.check(arguments, &changes);
        plan = nullptr;
      }
    }
  }

  void optimize(Span<Value> arguments) {
    const bool is_method = !arguments.empty() && !function.schema.arguments.empty() &&
                           function.schema.arguments[0].type->is_module() &&
                           function.schema.arguments[0].type->is(TypeKind::kClass);
    run_on_large_stack([&] {
      plan = make_ref<Plan>(
          function,
          passes::optimize(function, library, is_method ? arguments[0] : Value(), changes),
          [this](const ir::Function& callee) -> auto& { return program_for(callee); });
    });
  }

  const ir::Function& function;
  ir::Library& library;
  const Options options;

  std::recursive_mutex programs_mutex;
  std::unordered_map<const ir::Function*, std::unique_ptr<Program>> programs;
  std::mutex plan_mutex;
  Ref<Plan> plan;
  passes::ChangeHistory changes;
};

Executable::Executable(const ir::Function& function, ir::Library& library, Options options)
    : state_(std::make_unique<State>(function, library, options)) {}

Executable::~Executable() = default;

Value Executable::call(Span<Value> arguments, Tracer* tracer) const {
  if (state_->options.optimize) {
    const auto [plan, verdict] = state_->plan_for(arguments);
    if (verdict == Verdict::kHold) return interpret(plan->program, arguments, *state_, tracer);
  }
  return interpret(state_->program_for(state_->function), arguments, *state_, tracer);
}

std::shared_ptr<const ir::Graph> Executable::graph(const Value& self) const {
  if (state_->options.optimize) return state_->plan_for({self}).first->optimized.graph;
  return {std::shared_ptr<void>(), &state_->function.graph};
}

bool Executable::may_write_state(const Value& self) const {
  if (!self.is(Value::Tag::kObject)) return false;
  return !state_->options.optimize || state_->plan_for({self}).first->optimized.writes_state;
}

std::vector<std::string> unsupported_operators(const ir::Function& function) {
  std::set<std::string> names;
  ir::for_each_reachable_node(function, [&](const ir::Node& node) {
    if (node.is(ir::Kind::kUnsupported)) names.insert(node.name);
  });
  return {names.begin(), names.end()};
}

}  // namespace rl::vm
