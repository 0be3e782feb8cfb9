#pragma once

#include "formats/exported/listing.h"
#include "ir/writer.h"

namespace rl::exported {

/// Writes an exported graph, and those that it holds, as IR.
class GraphWriter {
 public:
  /// `home`, if given, stands in for the CPU wherever the graph names that.
  GraphWriter(ir::Writer& writer, Listing& listing, std::optional<Device> home)
      : writer_(writer), builder_(writer.builder()), listing_(listing), home_(home) {}

  /// Gives the graph's outputs.
  ir::Vars write(const Graph& graph, Span<ir::Var*> inputs);
  /// For an operator that is known to take these.
  ir::Var* call(std::string_view name, Span<ir::Var*> arguments);

 private:
  using Results = std::optional<ir::Vars>;

  struct Scope {
    const Graph* graph = nullptr;
    std::unordered_map<std::string_view, ir::Var*> values = {};
  };

  /// The overloads that may serve a target, the one that it names first.
  struct Overloads {
    std::string name;
    std::vector<const ops::Schema*> schemas;
  };

  // graph_writer.cpp
  void write(const Node& node);
  /// Makes the conversions that Python would for a parameter of type `wanted`, which may be null.
  ir::Var* value_of(const Argument& argument, const Type* wanted = nullptr);
  ir::Var* converted(ir::Var* value, const Type& wanted);
  void bind(const Argument& output, ir::Var* value);
  void write_unsupported(const Node& node);

  // calls.cpp. Each gives nothing if the node is not supported.
  Results write_operator(const Node& node);
  Results write_arithmetic(const Node& node);
  const Overloads& overloads_for(const Node& node);
  ir::Var* try_schema(const Node& node, std::string_view name, const ops::Schema& schema,
                      bool wraps_numbers);
  ir::Var* autocast(const Node& node, const Argument& argument, ir::Var* value);

  // control_flow.cpp
  Results write_higher_order(const Node& node);
  ir::Vars values_of(Span<Input> inputs);
  ir::Var* truth_of(ir::Var* value);
  ir::Vars branch(ir::Var* condition, FunctionRef<ir::Vars(bool)> side);
  /// `body` gets the trip and the values. It gives whether to go on, and the next values.
  ir::Vars loop(ir::Var* trips, Span<ir::Var*> start,
                FunctionRef<ir::Vars(ir::Var*, Span<ir::Var*>)> body);
  ir::Vars write_while(const Graph& condition, const Graph& body, Span<ir::Var*> start,
                       Span<ir::Var*> shared);
  ir::Vars write_scan(const Graph& body, Span<ir::Var*> start, Span<ir::Var*> sequences,
                      Span<ir::Var*> shared);

  ir::Writer& writer_;
  ir::Builder& builder_;
  Listing& listing_;
  std::optional<Device> home_;
  Scope scope_;
  size_t depth_ = 0;
  /// The narrow dtype, inside a region where autocast is on.
  std::optional<DType> autocast_;
  std::unordered_map<std::string_view, Overloads> overloads_;
};

}  // namespace rl::exported
