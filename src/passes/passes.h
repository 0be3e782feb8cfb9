#pragma once

#include <set>

#include "ir/alias_analysis.h"
#include "passes/assumptions.h"
#include "passes/rewriter.h"

// The passes, each in the file of its name. Those that take a Rewriter are rules for one node: they
// return true once they have replaced it, and run together in one walk so that each sees the
// others' results.
namespace rl::passes {

/// Inlines a call through an interface whose object has a known class.
bool inline_method_call(Rewriter& rewriter, ir::Node& node, const Type& receiver,
                        ir::Library& library);

/// Turns attributes that the graph leaves alone into constants.
class Freezer {
 public:
  Freezer(const ir::Graph& graph, const Value& self, Assumptions& assumptions);

  /// Before each walk.
  void prepare(const ir::Graph& graph, const ir::AliasAnalysis& aliases);
  bool freeze(Rewriter& rewriter, ir::Node& node, const ir::AliasAnalysis& aliases);
  /// Numbers of the model's own modules are knobs, which a host may turn without cost, and are not
  /// frozen at first. Chooses those of them that keep weights from being folded or packed, and says
  /// whether there are any.
  bool choose_knobs_to_freeze(const ir::Graph& graph);
  /// The class of the object that `var` is known to be, or null.
  const Type* class_of(const ir::Var* var) const;

 private:
  /// The object that a kGetAttr node reads, if it is known to be one of the module's.
  std::optional<Assumptions::Owner> owner_of(const ir::Var* var) const;

  bool is_knob(const ir::Node& read) const;

  Assumptions& assumptions_;
  std::unordered_map<const ir::Var*, Assumptions::Owner> objects_;
  std::set<std::pair<Assumptions::Owner, size_t>> frozen_knobs_;
  bool freezes_mutable_values_ = false;
  bool compares_identities_ = false;
};

/// Those of `knobs`, which read attributes, whose being constant would let weights be folded or
/// packed, a table be made once, or a call that was not inlined be dropped.
std::vector<const ir::Node*> knobs_worth_freezing(const ir::Graph& graph,
                                                  Span<const ir::Node*> knobs);

/// Computes what depends on constants alone, and takes the branches that they decide.
bool fold_constants(Rewriter& rewriter, ir::Node& node, const ir::AliasAnalysis& aliases,
                    Assumptions& assumptions);
/// Identities that need no constants.
bool simplify(Rewriter& rewriter, ir::Node& node, const ir::AliasAnalysis& aliases);

/// Asks for each rank once, of the earliest tensor that has it, and drops repeated checks of it.
/// The results in between are then free to be fused away.
void share_rank_checks(ir::Graph& graph);

void remove_dead_code(ir::Graph& graph);

/// Computes once what is computed twice.
void merge_common_code(ir::Graph& graph);
/// Computes on a loop's first trip what is the same on all.
void hoist_invariants(ir::Graph& graph);
/// Multiplies all the frames of a sequence by a constant weight before the loop that takes each.
void batch_frame_products(ir::Graph& graph, const Assumptions& assumptions);

/// These two know the operator when a program writes it out.
void fuse_attention(ir::Graph& graph);
void fuse_layer_norms(ir::Graph& graph);
/// Makes a factor and a term for each channel of a batch norm with frozen statistics, and gives
/// them to the linear layer or convolution before it.
void fold_batch_norms(ir::Graph& graph, const Assumptions& assumptions);

}  // namespace rl::passes
