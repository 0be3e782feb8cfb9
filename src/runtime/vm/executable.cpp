#include "runtime/vm/executable.h"

#include <mutex>
#include <set>
#include <unordered_map>

#include "base/large_stack.h"
#include "base/spares.h"
#include "ir/callees.h"
#include "passes/optimizer.h"
#include "runtime/guards.h"
#include "runtime/replay/planner.h"
#include "runtime/vm/interpreter.h"

namespace rl::vm {

using runtime::Verdict;

/// A function as it was optimized for one module.
struct Specialization final : RefCounted {
  Specialization(const ir::Function& function, passes::Optimized result, Program::Linker link)
      : optimized(std::move(result)),
        program(function, *optimized.graph, link, optimized.loose_constants),
        marks(runtime::marks_of(program)) {}

  const passes::Optimized optimized;
  const Program program;
  const std::vector<runtime::Mark> marks;
};

/// All that a call changes, other than its values. Each call borrows one.
struct Context {
  Context(Ref<Specialization> given, plan::Recorder::Listener* listener)
      : code(std::move(given)),
        guards(code->optimized.frozen),
        planner(code->program, code->marks, listener) {}

  const Ref<Specialization> code;
  runtime::Guards guards;
  runtime::Planner planner;
  Verdict verdict = Verdict::kChanged;
  bool has_run = false;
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

  /// Whether the context is of the current optimization, and that suits the module.
  bool suits(Context& context, Span<Value> arguments) const {
    return context.code.get() == current.load(std::memory_order_acquire) &&
           (context.verdict = context.guards.check(arguments)) != Verdict::kChanged;
  }

  std::unique_ptr<Context> borrow(Span<Value> arguments) {
    std::unique_ptr<Context> context = contexts.take();
    if (context && suits(*context, arguments)) [[likely]] {
      return context;
    }
    context = nullptr;
    return new_context(arguments, nullptr);
  }

  void give_back(std::unique_ptr<Context> context) {
    // An outdated one would keep old weights alive.
    if (context->code.get() == current.load(std::memory_order_relaxed))
      contexts.give_back(std::move(context));
  }

  std::unique_ptr<Context> new_context(Span<Value> arguments, plan::Recorder::Listener* listener) {
    std::unique_lock lock(optimizer_mutex);
    for (;;) {
      if (!specialization) optimize(arguments);
      auto context = std::make_unique<Context>(specialization, listener);
      lock.unlock();
      if (suits(*context, arguments)) return context;
      lock.lock();
      if (specialization.get() == context->code.get()) {
        context->guards.check(arguments, &changes);
        current = nullptr;
        specialization = nullptr;
        contexts.clear();
      }
    }
  }

  Value call(Context& context, Span<Value> arguments, Tracer* tracer, bool plans) {
    if (context.verdict == Verdict::kAliased)
      return interpret(program_for(function), arguments, *this, tracer);
    const WarmScope scope(std::exchange(context.has_run, true));
    return interpret(context.code->program, arguments, *this, tracer,
                     plans ? &context.planner : nullptr);
  }

  /// A context that an error has passed through is dropped, with its plans.
  template <typename Work>
  auto with_context(Span<Value> arguments, const Work& work) {
    std::unique_ptr<Context> context = borrow(arguments);
    auto result = work(*context);
    give_back(std::move(context));
    return result;
  }

  void optimize(Span<Value> arguments) {
    const bool is_method = !arguments.empty() && !function.schema.arguments.empty() &&
                           function.schema.arguments[0].type->is_module() &&
                           function.schema.arguments[0].type->is(TypeKind::kClass);
    run_on_large_stack([&] {
      specialization = make_ref<Specialization>(
          function,
          passes::optimize(function, library, is_method ? arguments[0] : Value(), changes),
          [this](const ir::Function& callee) -> auto& { return program_for(callee); });
    });
    current = specialization.get();
  }

  const ir::Function& function;
  ir::Library& library;
  const Options options;

  std::recursive_mutex programs_mutex;
  std::unordered_map<const ir::Function*, std::unique_ptr<Program>> programs;
  std::mutex optimizer_mutex;
  Ref<Specialization> specialization;
  passes::ChangeHistory changes;
  /// The same specialization, to be compared without the lock.
  std::atomic<const Specialization*> current{nullptr};
  Spares<Context> contexts;
};

Executable::Executable(const ir::Function& function, ir::Library& library, Options options)
    : state_(std::make_unique<State>(function, library, options)) {}

Executable::~Executable() = default;

const ir::Node& PlanTracer::node_of(plan::Origin origin) {
  return *static_cast<const Instruction*>(origin)->node;
}

Value Executable::call(Span<Value> arguments, Tracer* tracer) const {
  State& state = *state_;
  if (!state.options.optimize)
    return interpret(state.program_for(state.function), arguments, state, tracer);
  auto* const plan_tracer = dynamic_cast<PlanTracer*>(tracer);
  if (plan_tracer == nullptr) [[likely]] {
    return state.with_context(arguments, [&](Context& context) {
      return state.call(context, arguments, tracer, tracer == nullptr);
    });
  }
  std::shared_ptr<void>& own = plan_tracer->context_;
  if (!own || !state.suits(*static_cast<Context*>(own.get()), arguments))
    own = state.new_context(arguments, plan_tracer);
  return state.call(*static_cast<Context*>(own.get()), arguments, tracer, true);
}

std::shared_ptr<const ir::Graph> Executable::graph(const Value& self) const {
  if (!state_->options.optimize) return {std::shared_ptr<void>(), &state_->function.graph};
  return state_->with_context({self},
                              [](const Context& context) { return context.code->optimized.graph; });
}

bool Executable::may_write_state(const Value& self) const {
  if (!self.is(Value::Tag::kObject)) return false;
  return !state_->options.optimize || state_->with_context({self}, [](const Context& context) {
    return context.code->optimized.writes_state;
  });
}

std::vector<std::string> unsupported_operators(const ir::Function& function) {
  std::set<std::string> names;
  ir::for_each_reachable_node(function, [&](const ir::Node& node) {
    if (node.is(ir::Kind::kUnsupported)) names.insert(node.name);
  });
  return {names.begin(), names.end()};
}

}  // namespace rl::vm
