#pragma once

#include <unordered_set>

#include "formats/exported/program.h"

namespace rl::exported {

/// Goes through the nodes of a graph that writes no tensor, for rules that rewrite each in terms of
/// what came before it.
class Editor {
 public:
  using Sizes = std::vector<Extent>;

  explicit Editor(Graph& graph) : graph_(graph) {}

  /// Afterwards removes what the rules have left unused.
  void run(FunctionRef<void(Node&)> rule);

  /// The node that gave `value`. Null for an input of the graph.
  const Node* maker(const Argument& value) const;
  /// The same, if it has this target and at least so many inputs.
  const Node* maker(const Argument& value, std::string_view target, size_t inputs = 1) const;
  /// The same, with no more inputs than that either.
  const Node* plain_maker(const Argument& value, std::string_view target, size_t inputs) const;
  /// In the graph as it was when the run began.
  size_t uses(const Argument& value) const;
  /// Empty if they are not known.
  Sizes sizes(const Argument& value) const;
  const Graph& graph() const { return graph_; }

  /// Adds a node with one tensor for its result, before the current one.
  Argument insert(std::string_view target, std::vector<Input> inputs);
  /// The same with several.
  std::vector<Argument> insert(std::string_view target, std::vector<Input> inputs, size_t results);
  /// Has the current node call another operator, which gives the first of its results.
  void become(std::string_view target, std::vector<Input> inputs);
  /// Later uses of the current node's result get `other`.
  void forward(const Argument& other) { forward(current_->outputs[0], other); }
  void forward(const Argument& value, const Argument& other);

 private:
  void redirect(Argument& argument) const;
  std::unordered_map<std::string_view, size_t> count_uses() const;
  void remove_unused();

  Graph& graph_;
  std::list<Node>::iterator current_;
  std::unordered_map<std::string_view, const Node*> makers_;
  std::unordered_map<std::string_view, size_t> uses_;
  std::unordered_map<std::string_view, std::string_view> forwarded_;
};

/// Whether a result may be an input, or a view of one. True if that is not known.
bool may_return_its_input(const Node& node);

using Names = std::unordered_set<std::string_view>;

/// The values that lead to `results`, or to a node that `ends` holds for, through nodes that
/// `reaches` holds for.
Names sources(const Graph& graph, Span<Argument> results, FunctionRef<bool(const Node&)> reaches,
              FunctionRef<bool(const Node&)> ends);
/// The tensors whose memory `results` may share.
Names viewed_by(const Graph& graph, Span<Argument> results);

/// Whether it is a list of these constant ints.
bool is_ints(const Argument& argument, Ints wanted);
/// Whether it is this constant, as an int or a float.
bool is_number(const Argument& argument, double wanted);
/// Whether there is a node, and its input at `index` is this number.
bool has_number(const Node* node, size_t index, double wanted);

}  // namespace rl::exported
