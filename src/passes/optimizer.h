#pragma once

#include "ir/graph.h"
#include "passes/assumptions.h"

namespace rl::passes {

struct Optimized {
  std::shared_ptr<ir::Graph> graph;
  /// The graph may stand for its function only while this stays as it is.
  Frozen frozen = {};
  /// The kConstant nodes whose values may change all the same.
  std::unordered_set<const ir::Node*> loose_constants = {};
  /// Whether it may change an attribute of the module, or anything that one holds.
  bool writes_state = false;
};

/// Optimizes a function for every shape at once. If `self` is an object, it is the first argument
/// and its attributes are frozen, except for those that `changes` has seen change too often.
Optimized optimize(const ir::Function& function, ir::Library& library, const Value& self,
                   const ChangeHistory& changes);

}  // namespace rl::passes
