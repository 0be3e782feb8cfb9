#pragma once

#include "base/function_ref.h"
#include "ir/graph.h"

namespace rl::ir {

using CallFilter = FunctionRef<bool(const Node& call)>;

/// Fills an empty graph with a copy of `source` in which the calls that `takes` are inlined, as far
/// as a budget allows.
void copy_inlined(const Graph& source, Graph& target, CallFilter takes);
/// The same for all of a function's calls.
std::shared_ptr<Graph> inline_calls(const Function& function);

/// Appends to `block` what `callee` does in the place of `call`, and returns the result. Null if
/// the budget is spent.
Var* inline_call(Graph& graph, Block& block, const Node& call, const Function& callee,
                 Span<Var*> arguments);

}  // namespace rl::ir
