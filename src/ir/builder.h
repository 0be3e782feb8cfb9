#pragma once

#include <array>
#include <utility>

#include "base/function_ref.h"
#include "base/override.h"
#include "ir/graph.h"

namespace rl::ir {

/// Appends nodes to a block of a graph. It knows the IR, and nothing of the language.
class Builder {
 public:
  Builder(Graph& graph, Location location)
      : graph_(graph), block_(&graph.body()), location_(location) {}

  Graph& graph() const { return graph_; }
  Block& block() const { return *block_; }
  /// What new nodes, and errors, point at.
  Location location() const { return location_; }
  [[nodiscard]] Override<Location> at(Location location) { return {location_, location}; }
  [[nodiscard]] Override<Block*> inside(Block* block) { return {block_, block}; }

  /// Constants go ahead of all other nodes, so that every block can use them.
  Var* constant(Value value, TypePtr type);
  Var* constant(Value value);
  Var* none() { return constant(Value()); }

  /// A node with blocks is created first and appended once it is whole.
  Node& create(Kind kind, Span<Var*> inputs, Span<TypePtr> output_types = {});
  Node& append(Node& node);
  Node& add(Kind kind, Span<Var*> inputs, Span<TypePtr> output_types = {}) {
    return append(create(kind, inputs, output_types));
  }
  Var* add_value(Kind kind, Span<Var*> inputs, TypePtr type);

  Var* cast(Var* value, const TypePtr& type);
  Var* uninitialized(TypePtr type) { return add_value(Kind::kUninitialized, {}, std::move(type)); }
  Var* list(Span<Var*> items, TypePtr element);
  Var* tuple(Span<Var*> items);
  Vars tuple_items(Var* tuple);
  Var* tuple_item(Var* tuple, size_t index);
  Var* attribute(Var* object, size_t index);
  void set_attribute(Var* object, size_t index, Var* value);
  /// A value with every list and dict in it made anew.
  Var* fresh(const Value& value, const TypePtr& type);

  /// A kIf that gives one of two values, as the type that `join` finds for them.
  Var* choose(Var* condition, FunctionRef<Var*()> if_true, FunctionRef<Var*()> if_false,
              FunctionRef<TypePtr(const TypePtr&, const TypePtr&)> join);
  Var* choose_bool(Var* condition, FunctionRef<Var*()> if_true, FunctionRef<Var*()> if_false);
  /// A kIf with no results.
  void only_if(Var* condition, FunctionRef<void()> body);
  /// A kLoop that carries no values.
  void repeat(Var* count, FunctionRef<void(Var* trip)> body);

  void finish(Var* result);

 private:
  Graph& graph_;
  Block* block_;
  Location location_;
  std::vector<Node*> constants_;
  /// None, False, True and the ints from -1 up, which most constants are.
  std::array<Var*, 8> common_constants_{};
};

}  // namespace rl::ir
