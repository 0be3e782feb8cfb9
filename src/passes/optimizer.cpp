#include "passes/optimizer.h"

#include <climits>
#include <cstdlib>

#include "base/numerals.h"
#include "ir/inlining.h"
#include "ir/verifier.h"
#include "passes/passes.h"
#include "prims/call_state.h"

namespace rl::passes {
namespace {

/// A round can remove a write or a branch that held the next one back. Real models settle in three.
constexpr int kMostRounds = 10;

void verify_in_debug_builds([[maybe_unused]] const ir::Graph& graph) {
#ifndef NDEBUG
  ir::verify(graph);
#endif
}

/// For finding the pass that is at fault.
int allowed_passes() {
  const char* setting = std::getenv("RUSHLIGHT_PASSES");
  if (setting == nullptr || *setting == '\0') return INT_MAX;
  const std::string_view text = setting;
  int count = 0;
  RL_CHECK(is_number(text, count) && count >= 0,
           "RUSHLIGHT_PASSES is '{}', but must be the number of passes to run", text);
  return count;
}

void specialize(ir::Graph& graph, ir::Library& library, const Value& self,
                Assumptions& assumptions) {
  Freezer freezer(graph, self, assumptions);
  for (int round = 0; round < kMostRounds; ++round) {
    const ir::AliasAnalysis aliases(graph);
    freezer.prepare(graph, aliases);
    Rewriter rewriter(graph);
    const bool changed = rewriter.run([&](ir::Node& node) {
      if (node.is(ir::Kind::kCallMethod)) {
        const Type* receiver = freezer.class_of(node.inputs[0]);
        return receiver != nullptr && inline_method_call(rewriter, node, *receiver, library);
      }
      return freezer.freeze(rewriter, node, aliases) || simplify(rewriter, node, aliases) ||
             fold_constants(rewriter, node, aliases, assumptions);
    });
    remove_dead_code(graph);
    verify_in_debug_builds(graph);
    if (!changed && !freezer.choose_knobs_to_freeze(graph)) break;
  }
}

}  // namespace

Optimized optimize(const ir::Function& function, ir::Library& library, const Value& self,
                   const ChangeHistory& changes) {
  // What is computed here is no part of the call that happens to come first.
  prims::CallState state = prims::call_state();
  state.observer = nullptr;
  state.recorder = nullptr;
  state.grad_enabled = true;
  state.precision = prims::Precision::kFloat32;
  const prims::CallScope scope(state);

  Optimized result{ir::inline_calls(function)};
  ir::Graph& graph = *result.graph;
  verify_in_debug_builds(graph);
  Assumptions assumptions(self, changes);
  int remaining = allowed_passes();
  const auto run = [&](const auto& pass) {
    if (remaining-- <= 0) return;
    pass(graph);
    verify_in_debug_builds(graph);
  };
  run([&](ir::Graph&) { specialize(graph, library, self, assumptions); });
  const ir::AliasAnalysis aliases(graph);
  result.writes_state = aliases.writes_attributes();

  run([&](ir::Graph&) {
    if (aliases.shapes_are_fixed()) share_rank_checks(graph);
    remove_dead_code(graph);
  });
  run(merge_common_code);
  run([&](ir::Graph&) { batch_frame_products(graph, assumptions); });
  run(hoist_invariants);
  run(fuse_attention);
  run(fuse_layer_norms);
  run([&](ir::Graph&) { fold_batch_norms(graph, assumptions); });
  ir::for_each_node(graph.body(), [&](const ir::Node& node) {
    if (node.is(ir::Kind::kConstant) && !assumptions.is_frozen(node.constant))
      result.loose_constants.insert(&node);
  });
  result.frozen = assumptions.finish(aliases.outside_writes());
  return result;
}

}  // namespace rl::passes
