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

bool was_made_here(const ir::Var* var) {
  const ir::Node* maker = var->producer;
  return maker != nullptr &&
         (maker->is(Kind::kList) || maker->is(Kind::kDict) || maker->is(Kind::kCreateObject));
}

Mark mark_of_operator(const ir::Node& call) {
  const ops::Operator& op = *call.op;
  if (acts_on_the_world(op)) return Mark::kBarrier;
  for (size_t i = 0; i < op.schema.arguments.size(); ++i) {
    if (!op.schema.arguments[i].aliasing.is_written || op.has(ops::kReplayable) ||
        was_made_here(call.inputs[i]))
      continue;
    const uint8_t kinds = ir::kinds_in(*call.inputs[i]->type);
    if (kinds != ir::kTensors || op.has(ops::kChangesMetadata)) return Mark::kEffect;
  }
  return Mark::kPlain;
}

Mark mark_of(const vm::Instruction& instruction) {
  switch (instruction.opcode) {
    case vm::Opcode::kCall:
    case vm::Opcode::kReturn: return Mark::kBarrier;
    case vm::Opcode::kOperator: return mark_of_operator(*instruction.node);
    case vm::Opcode::kStructure: break;
    default: return Mark::kPlain;
  }
  const ir::Node& node = *instruction.node;
  if (node.is(Kind::kEnter)) return is_idle_exit(*node.function) ? Mark::kPlain : Mark::kBarrier;
  if (node.is(Kind::kSetAttr)) return was_made_here(node.inputs[0]) ? Mark::kPlain : Mark::kEffect;
  return node.is(Kind::kExit) ? Mark::kEffect : Mark::kPlain;
}

}  // namespace

std::vector<Mark> marks_of(const vm::Program& program) {
  std::vector<Mark> marks(program.size());
  std::transform(program.code(), program.code() + program.size(), marks.begin(), mark_of);
  return marks;
}

}  // namespace rl::runtime
