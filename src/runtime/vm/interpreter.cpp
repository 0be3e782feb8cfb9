#include "runtime/vm/interpreter.h"

#include "base/activity.h"
#include "base/deadline.h"
#include "base/limits.h"
#include "base/override.h"
#include "ops/audit.h"
#include "runtime/fused_nodes.h"
#include "runtime/replay/planner.h"
#include "runtime/vm/structure.h"
#include "runtime/vm/traceback.h"
#include "values/containers.h"

namespace rl::vm {
namespace {

struct Frame {
  const Program* program;
  Registers registers;
  /// Where the frame waits, while it calls another or after a failure.
  const Instruction* next;
};

/// A `with` block that is open.
struct OpenContext {
  Value object;
  const ir::Function* exit;
  size_t depth;
};

void release(const Instruction& instruction, Value* registers) {
  const uint32_t* number =
      instruction.operands + instruction.input_count + instruction.output_count;
  for (const uint32_t* end = number + instruction.release_count; number != end; ++number) {
    registers[*number] = Value();
  }
}

[[gnu::noinline]] void exchange(const ops::Call& call) {
  SmallVector<Value, 8> values;
  for (uint32_t i = 0; i < call.input_count; ++i) values.push_back(call.input(i));
  for (uint32_t i = 0; i < call.input_count; ++i) call.output(i) = std::move(values[i]);
}

bool run_operator(const ops::Operator& op, const ops::Call& call) {
#ifdef NDEBUG
  op(call);
#else
  ops::call_and_audit(op, call);
#endif
  return true;
}

/// At each trip of a loop and each call, since only those can make a program long.
template <bool kWatched>
void between_steps() {
  if constexpr (kWatched) Deadline::check();
  yield_to_halt();
  collect_cycles_if_due();
}

class Interpreter {
 public:
  Interpreter(Resolver& resolver, Tracer* tracer, runtime::Planner* planner)
      : resolver_(resolver), tracer_(tracer), planner_(planner) {}

  Value run(const Program& program, Span<Value> arguments) {
    push(program, arguments.size(), [&](size_t i) { return arguments[i]; });
    for (;;) {
      try {
        return execute_and_wind_up();
      } catch (LimitError& error) {
        explain(error);
        close_contexts(0);
        throw;
      } catch (Error& error) {
        explain(error);
        if (!hand_to_future()) throw;
      }
    }
  }

 private:
  Value execute_and_wind_up() {
    try {
      // Watching costs a little at every operator, so an unwatched call has a loop of its own.
      return tracer_ != nullptr || Deadline::is_set() ? execute<true>() : execute<false>();
    } catch (const Error&) {
      if (planner_ != nullptr) planner_->wind_up();
      throw;
    }
  }

  template <typename Arguments>
  void push(const Program& program, size_t count, const Arguments& argument) {
    RL_CHECK(frames_.size() <= kMaxCallDepth, "calls are nested past the limit of {}",
             kMaxCallDepth);
    RL_CHECK(count == program.parameters().size(), "{} takes {} arguments, but got {}",
             program.function().schema.name, program.parameters().size(), count);
    Frame frame{&program, program.borrow_registers(), program.code()};
    for (size_t i = 0; i < count; ++i) (*frame.registers)[program.parameters()[i]] = argument(i);
    frames_.push_back(std::move(frame));
  }

  /// Ends the call that the innermost frame waits on.
  void resume(Value result, std::exception_ptr failure = nullptr) {
    Frame& frame = frames_.back();
    const Instruction& call = *frame.next++;
    if (call.node->is(ir::Kind::kFork)) {
      Ref<Future> future = make_ref<Future>(call.node->output()->type);
      future->failure = std::move(failure);
      future->result = std::move(result);
      result = std::move(future);
    }
    (*frame.registers)[call.operands[call.input_count]] = std::move(result);
    release(call, frame.registers->data());
  }

  void run_structure(const Instruction& instruction, const ops::Call& call) {
    const ir::Node& node = *instruction.node;
    if (node.is(ir::Kind::kEnter)) {
      contexts_.push_back({call.input(0), node.function, frames_.size()});
    } else if (node.is(ir::Kind::kExit)) {
      contexts_.pop_back();
    } else {
      run_structure_node(node, call);
    }
  }

  template <bool kWatched, typename Work>
  auto watched(const Instruction& instruction, const Work& work) {
    if constexpr (kWatched) {
      Deadline::check();
      if (tracer_ != nullptr) tracer_->before(*instruction.node);
    }
    const uint32_t recorded =
        kWatched && planner_ != nullptr ? planner_->recorder().step_count() : 0;
    const bool done = work();
    if (kWatched && tracer_ != nullptr)
      tracer_->after(*instruction.node,
                     planner_ != nullptr && planner_->recorder().step_count() > recorded);
    return done;
  }

  /// Runs the innermost frame up to its next call or return, and gives that instruction.
  template <bool kWatched>
  const Instruction& run_frame(Frame& frame) {
    Value* const registers = frame.registers->data();
    const Instruction* const code = frame.program->code();
    runtime::Planner* const planner = frames_.size() == 1 ? planner_ : nullptr;
    for (const Instruction* next = frame.next;;) {
      if (planner != nullptr) next = planner->before(next, registers);
      const Instruction& instruction = *next;
      frame.next = next++;
      const ops::Call call{registers, instruction.operands, instruction.input_count,
                           instruction.result_type};
      switch (instruction.opcode) {
        case Opcode::kOperator:
          watched<kWatched>(instruction, [&] { return run_operator(*instruction.op, call); });
          break;
        case Opcode::kFused:
          if (watched<kWatched>(instruction, [&] {
                return runtime::try_fusion(*instruction.node->fusion, call);
              })) {
            next = code + instruction.target;
          }
          continue;
        case Opcode::kStructure: run_structure(instruction, call); break;
        case Opcode::kCopy:
          for (uint32_t i = 0; i < call.input_count; ++i) call.output(i) = call.input(i);
          break;
        case Opcode::kExchange: exchange(call); break;
        case Opcode::kRelease: break;
        case Opcode::kJump: next = code + instruction.target; continue;
        case Opcode::kJumpUnless:
          if (!call.input(0).as_bool()) next = code + instruction.target;
          continue;
        case Opcode::kLoopStart:
          call.output(0) = 0;
          if (!call.input(1).as_bool() || call.input(0).as_int() <= 0)
            next = code + instruction.target;
          continue;
        case Opcode::kLoopNext: {
          between_steps<kWatched>();
          const int64_t trip = call.output(0).as_int() + 1;
          call.output(0) = trip;
          if (call.input(1).as_bool() && trip < call.input(0).as_int())
            next = code + instruction.target;
          continue;
        }
        case Opcode::kCall:
        case Opcode::kReturn: return instruction;
      }
      if (instruction.release_count != 0) release(instruction, registers);
    }
  }

  template <bool kWatched>
  Value execute() {
    for (;;) {
      const Instruction& instruction = run_frame<kWatched>(frames_.back());
      Value* const registers = frames_.back().registers->data();
      const auto input = [&](size_t i) { return registers[instruction.operands[i]]; };
      if (instruction.opcode == Opcode::kCall) {
        between_steps<kWatched>();
        push(instruction.callee != nullptr
                 ? *instruction.callee
                 : resolver_.method(*input(0).template as<Object>().type, instruction.node->name),
             instruction.input_count, input);
        continue;
      }
      Value result = input(0);
      release(instruction, registers);
      frames_.back().program->return_registers(std::move(frames_.back().registers));
      frames_.pop_back();
      if (frames_.empty()) return result;
      resume(std::move(result));
    }
  }

  void explain(Error& error) {
    // The arguments of an operator whose kernel ran later are gone.
    const Instruction* const earlier =
        planner_ != nullptr ? planner_->failed_instruction() : nullptr;
    if (earlier != nullptr) frames_.back().next = earlier;
    std::vector<StackEntry> stack;
    for (size_t i = frames_.size(); i-- > 0;) {
      stack.push_back({&frames_[i].program->function(), frames_[i].next->node});
    }
    const Frame& frame = frames_.back();
    Values inputs;
    for (uint32_t i = 0; earlier == nullptr && i < frame.next->input_count; ++i)
      inputs.push_back((*frame.registers)[frame.next->operands[i]]);
    add_traceback(error, stack, inputs);
  }

  /// Calls `__exit__` for the `with` blocks of the frames past `depth`, which an error is leaving.
  void close_contexts(size_t depth) {
    for (; !contexts_.empty() && contexts_.back().depth > depth; contexts_.pop_back()) {
      const OpenContext& context = contexts_.back();
      Values arguments(context.exit->schema.arguments.size());
      arguments[0] = context.object;
      try {
        interpret(resolver_.program_for(*context.exit), arguments, resolver_, tracer_);
      } catch (const Error&) {
        // The first error is the one to report.
      }
    }
  }

  /// Unwinds to the innermost `fork`, whose future takes the current error. False if there is none.
  bool hand_to_future() {
    size_t depth = frames_.size() - 1;
    while (depth > 0 && !frames_[depth - 1].next->node->is(ir::Kind::kFork)) --depth;
    close_contexts(depth);
    if (depth == 0) return false;
    while (frames_.size() > depth) frames_.pop_back();
    resume({}, std::current_exception());
    return true;
  }

  Resolver& resolver_;
  Tracer* tracer_;
  runtime::Planner* planner_;
  SmallVector<Frame, 8> frames_;
  SmallVector<OpenContext, 2> contexts_;
};

}  // namespace

Value interpret(const Program& program, Span<Value> arguments, Resolver& resolver, Tracer* tracer,
                runtime::Planner* planner) {
  const Override<prims::Recorder*> recording(prims::call_state().recorder,
                                             planner != nullptr ? &planner->recorder() : nullptr);
  return Interpreter(resolver, tracer, planner).run(program, arguments);
}

}  // namespace rl::vm
