#pragma once

#include "ir/graph.h"

namespace rl::ir {

/// What a node does, without its operands: "aten::add.Tensor", "get_attr[weight]".
std::string label(const Node& node);

/// The graph as text. Constants stand where they are used.
std::string to_string(const Graph& graph);

/// The graph in Graphviz's DOT language.
std::string to_dot(const Graph& graph);

}  // namespace rl::ir
