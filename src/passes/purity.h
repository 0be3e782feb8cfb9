#pragma once

#include "ir/alias_analysis.h"

namespace rl::passes {

/// Whether the node could tell two tensors or containers apart though they hold the same.
bool compares_identities(const ir::Node& node);

/// Which computations may be done once in the place of several times.
class Purity {
 public:
  explicit Purity(const ir::Graph& graph);

  const ir::AliasAnalysis& aliases() const { return aliases_; }
  /// Whether the node's results depend on its inputs alone, and nothing could tell them from those
  /// of another run on the same inputs.
  bool is_repeatable(const ir::Node& node) const;
  /// Whether the node reads nothing that is ever written.
  bool has_steady_inputs(const ir::Node& node) const;
  /// Whether the node reads nothing that `other` may write.
  bool is_unaffected_by(const ir::Node& node, const ir::Node& other) const;

 private:
  bool reads_fixed_shapes(const ir::Node& node) const;

  ir::AliasAnalysis aliases_;
  /// Through `is`, or by asking for a gradient with respect to one.
  bool tells_objects_apart_ = false;
};

}  // namespace rl::passes
