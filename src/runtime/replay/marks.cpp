#include "runtime/replay/marks.h"

#include <algorithm>

#include "ir/alias_analysis.h"
#include "ir/callees.h"

namespace rl::runtime {
namespace {

using ir::Kind;

bool acts_on_the_world(const ops::Operator& op) {
  return op.has(ops::kSideEffect | ops::kReadsState) && !op.has(ops::kReplayable);
}

/// As that of `no_grad` is. It need not run when a step inside its block fails.
bool is_idle_exit(const ir::Function& exit) {
  bool is_idle = true;
  ir::for_each_reachable_node(exit, [&](const ir::Node& node) {
    const bool sets_mode = node.is(Kind::kOperator) && node.op->has(ops::kReplayable);
    is_idle &= sets_mode || node.is(Kind::kCall) || !ir::has_effects(node);
  });
  return is_idle;
}

/// `all_may_be_seen` says that what the program makes may have been stored outside it.
bool is_private(const ir::Var* var, bool all_may_be_seen) {
  const ir::Node* maker = var->producer;
  return !all_may_be_seen && maker != nullptr &&
         (maker->is(Kind::kList) || maker->is(Kind::kDict) || maker->is(Kind::kCreateObject));
}

Mark mark_of_operator(const ir::Node& call, bool all_may_be_seen) {
  const ops::Operator& op = *call.op;
  if (acts_on_the_world(op)) return Mark::kBarrier;
  for (size_t i = 0; i < op.schema.arguments.size(); ++i) {
    if (!op.schema.arguments[i].aliasing.is_written || op.has(ops::kReplayable) ||
        is_private(call.inputs[i], all_may_be_seen))
      continue;
    const uint8_t kinds = ir::kinds_in(*call.inputs[i]->type);
    if (kinds != ir::kTensors || op.has(ops::kChangesMetadata)) return Mark::kEffect;
  }
  return Mark::kPlain;
}

Mark mark_of(const vm::Instruction& instruction, bool all_may_be_seen) {
  switch (instruction.opcode) {
    case vm::Opcode::kCall:
    case vm::Opcode::kReturn: return Mark::kBarrier;
    case vm::Opcode::kOperator: return mark_of_operator(*instruction.node, all_may_be_seen);
    case vm::Opcode::kStructure: break;
    default: return Mark::kPlain;
  }
  const ir::Node& node = *instruction.node;
  if (node.is(Kind::kEnter)) return is_idle_exit(*node.function) ? Mark::kPlain : Mark::kBarrier;
  if (node.is(Kind::kSetAttr))
    return is_private(node.inputs[0], all_may_be_seen) ? Mark::kPlain : Mark::kEffect;
  return node.is(Kind::kExit) ? Mark::kEffect : Mark::kPlain;
}

/// Whether it may put a list, a dict or an object where it outlives the call.
bool may_publish(const vm::Instruction& instruction) {
  if (instruction.opcode == vm::Opcode::kReturn || mark_of(instruction, false) == Mark::kPlain)
    return false;
  // A write has its target first.
  const Span<ir::Var*> inputs = instruction.node->inputs;
  const size_t first = instruction.opcode == vm::Opcode::kCall || inputs.empty() ? 0 : 1;
  return std::any_of(inputs.begin() + first, inputs.end(), [](const ir::Var* input) {
    return (ir::kinds_in(*input->type) & ~ir::kTensors) != 0;
  });
}

}  // namespace

std::vector<Mark> marks_of(const vm::Program& program) {
  const Span<vm::Instruction> code(program.code(), program.size());
  const bool publishes = std::any_of(code.begin(), code.end(), may_publish);
  std::vector<Mark> marks;
  marks.reserve(code.size());
  for (const vm::Instruction& instruction : code) marks.push_back(mark_of(instruction, publishes));
  return marks;
}

}  // namespace rl::runtime
