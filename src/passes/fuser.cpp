#include "passes/fuser.h"

#include <algorithm>

namespace rl::passes {
namespace {

using ir::Kind;
using ir::Node;

/// Bounds the search between two nodes, and so keeps the passes linear.
constexpr size_t kFarthestMove = 256;

/// Whether a node, apart from its blocks, may change the grad mode, or do something else that
/// nothing may move past.
bool is_barrier(const Node& node) {
  if (node.is(Kind::kOperator)) return node.op->has(ops::kSideEffect);
  return node.is(Kind::kEnter) || node.is(Kind::kExit) || node.is(Kind::kCall) ||
         node.is(Kind::kFork) || node.is(Kind::kCallMethod) || node.is(Kind::kLoop);
}

}  // namespace

Fuser::Fuser(ir::Graph& graph) : graph_(graph), aliases_(graph), users_(graph.var_count()) {
  index(graph.body());
}

bool Fuser::index(ir::Block& block) {
  blocks_.push_back(&block);
  size_t stage = 0;
  for (size_t i = 0; i < block.nodes.size(); ++i) {
    Node* node = block.nodes[i];
    if (node->is(Kind::kConstant)) continue;
    places_.emplace(node, Place{&block, i, stage});
    for (const ir::Var* input : node->inputs) users_[input->id].push_back(node);
    if (node->is(Kind::kFused)) continue;
    bool ends_stage = is_barrier(*node);
    for (ir::Block* inner : node->blocks) ends_stage |= index(*inner);
    if (ends_stage) ++stage;
  }
  for (const ir::Var* result : block.results) users_[result->id].push_back(nullptr);
  return stage > 0;
}

bool Fuser::in_one_stage(const Node& a, const Node& b) const {
  const Place& first = places_.at(&a);
  const Place& second = places_.at(&b);
  return first.block == second.block && first.stage == second.stage;
}

void Fuser::for_each_call(FunctionRef<void(Node&)> visit) {
  for (ir::Block* block : blocks_) {
    for (Node* node : block->nodes) {
      if (node != nullptr && node->is(Kind::kOperator)) visit(*node);
    }
  }
  for (ir::Block* block : blocks_) std::erase(block->nodes, nullptr);
}

bool Fuser::is_available(const Node* node, const Node& other) const {
  if (node == nullptr || !node->is(Kind::kOperator)) return false;
  const Place& place = places_.at(node);
  return !place.is_fused && place.block == places_.at(&other).block;
}

bool Fuser::is_new_tensor(const ir::Var* var, const Node& user) const {
  for (size_t step = 0; step < kFarthestMove; ++step) {
    // Under another grad mode, a tensor written in place keeps what a new one would not get.
    const Node* maker = var->producer;
    if (maker == nullptr || maker->is(Kind::kConstant) || users(var).size() != 1 ||
        !in_one_stage(*maker, user)) {
      return false;
    }
    if (maker->is(Kind::kFused)) return true;
    if (!maker->is(Kind::kOperator) || maker->outputs.size() != 1) return false;
    const ops::Argument& result = maker->op->schema.results[0];
    if (result.aliasing.sets == 0)
      return !result.aliasing.is_contained && !result.type->has_variables();
    if (!maker->op->has(ops::kPointwise) || maker->op->has(ops::kChangesMetadata)) return false;
    var = maker->inputs[0];
  }
  return false;
}

bool Fuser::is_pure_pointwise(const Node& node) const {
  const ops::Operator& op = *node.op;
  if (!op.has(ops::kPointwise) || op.has(ops::kChangesMetadata | ops::kRandom | ops::kSideEffect))
    return false;
  const ops::Aliasing& result = op.schema.results[0].aliasing;
  return result.sets == 0 || (result.is_written && is_new_tensor(node.inputs[0], node));
}

bool Fuser::can_sink(const Node& member, const Node& last, Span<Node*> members) const {
  const Place& from = places_.at(&member);
  const size_t to = position(last);
  if (to - from.index > kFarthestMove || !in_one_stage(member, last)) return false;
  for (size_t i = from.index + 1; i < to; ++i) {
    const Node* between = from.block->nodes[i];
    if (between == nullptr || between->is(Kind::kConstant) ||
        std::count(members.begin(), members.end(), between) > 0) {
      continue;
    }
    const auto is_changed = [&](const ir::Var* input) {
      return aliases_.may_change(*between, input);
    };
    // If the member fails, what follows it must not have happened. A fused node writes no argument.
    if (std::any_of(member.inputs.begin(), member.inputs.end(), is_changed) ||
        (!between->is(Kind::kFused) && aliases_.may_write_outside(*between))) {
      return false;
    }
  }
  return true;
}

void Fuser::fuse(Span<Node*> members, Span<ir::Var*> inputs, ir::Fusion fusion) {
  Node& last = *members.back();
  Node& fused = *graph_.create(Kind::kFused, inputs, {}, members[0]->location);
  fused.inlined_at = members[0]->inlined_at;
  fused.fusion = std::make_shared<ir::Fusion>(std::move(fusion));
  // The fused node takes over the value that others use, and the last member gets a new one.
  fused.outputs = std::exchange(last.outputs, {});
  fused.output()->producer = &fused;
  ir::Block& block = *graph_.add_block(fused);
  block.nodes.assign(members.begin(), members.end());
  block.results.push_back(graph_.add_output(last, fused.output()->type));

  const Place place = places_.at(&last);
  for (const Node* member : members) {
    places_.at(member).is_fused = true;
    place.block->nodes[position(*member)] = nullptr;
  }
  place.block->nodes[place.index] = &fused;
  places_.emplace(&fused, place);
}

std::string operator_list(Span<Node*> calls) {
  std::string text;
  for (const Node* call : calls) {
    const std::string& name = call->op->schema.name;
    text += (text.empty() ? "" : ", ") + name.substr(name.find("::") + 2);
  }
  return text;
}

}  // namespace rl::passes
