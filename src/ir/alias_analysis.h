#pragma once

#include <map>

#include "ir/graph.h"

namespace rl::ir {

/// The kinds of things that can be written, as bits.
inline constexpr uint8_t kTensors = 1;
inline constexpr uint8_t kLists = 2;
inline constexpr uint8_t kDicts = 4;
inline constexpr uint8_t kObjects = 8;

/// Which values may share memory, and which of those may be written, from the schemas' annotations.
/// It ignores the order of the nodes. A container and its contents share a set, so a write is
/// recorded with the kind of thing that it changes: appending to a list leaves its tensors alone.
///
/// Values that come from outside the call (arguments, attributes, constants) may alias each other
/// in ways that no graph shows. The queries say whether they allow for that.
class AliasAnalysis {
 public:
  explicit AliasAnalysis(const Graph& graph);

  /// Whether the graph writes to this value through something that it derived from it, or stores it
  /// where such a write could reach it. True for a value newer than the analysis.
  bool is_written(const Var* var) const;
  /// Whether the value may be returned, put in an attribute or in another container, or carried to
  /// a loop's next trip.
  bool escapes(const Var* var) const;
  /// Whether the value may be, or hold, something that the call did not make.
  bool is_outside(const Var* var) const;
  /// Whether the graph shows that the two may share memory, or one may hold the other.
  bool may_alias(const Var* a, const Var* b) const { return root(a->id) == root(b->id); }
  /// Whether running `node` may change what `var` holds, allowing for aliases from outside.
  bool may_change(const Node& node, const Var* var) const;
  /// Whether running `node` may change something that outlives the call.
  bool may_write_outside(const Node& node) const;

  /// Whether any attribute number `index` of class `type` may be assigned.
  bool is_assigned(const Type& type, size_t index) const;
  /// The kinds of things from outside the call that may be written.
  uint8_t outside_writes() const { return outside_writes_; }
  /// Whether the call may change an attribute, or anything that one holds.
  bool writes_attributes() const;
  /// Whether the sizes and strides of every tensor stay as they were made.
  bool shapes_are_fixed() const { return !changes_metadata_; }

 private:
  using Attribute = std::pair<const Type*, size_t>;

  struct Set {
    uint32_t parent = 0;
    uint8_t writes = 0;
    bool is_outside = false;
    bool is_attribute = false;
    bool escapes = false;
  };

  uint32_t root(uint32_t index) const;
  Set& set_of(const Var* var) const { return sets_[root(var->id)]; }
  void join(uint32_t a, uint32_t b);
  void join(Span<Var*> as, Span<Var*> bs);
  void join_all(Span<Var*> first, Span<Var*> second);
  uint32_t attribute_set(const Node& node);
  void analyze(const Node& node);
  void analyze_operator(const Node& node);
  void analyze_unknown_call(const Node& node);
  void record_gradient_writes(const Graph& graph);

  /// One for each value, then one for each attribute.
  mutable std::vector<Set> sets_;
  size_t var_count_;
  std::map<Attribute, uint32_t> attribute_sets_;
  std::map<Attribute, std::vector<const Var*>> assigned_;
  uint8_t outside_writes_ = 0;
  bool assigns_anything_ = false;
  bool changes_metadata_ = false;
};

/// The kinds of things that a value of `type` may be or hold.
uint8_t kinds_in(const Type& type);
/// Whether values of this type can be written, or hold any that can.
bool is_mutable(const Type& type);

/// Whether the writes and randomness that an operator declares apply to this call of it.
bool is_active(const Node& call);
/// Whether an operator call writes to any of its arguments.
bool writes_arguments(const Node& call);
/// Whether a node, apart from its blocks, does anything besides giving results or failing.
bool has_effects(const Node& node);

}  // namespace rl::ir
