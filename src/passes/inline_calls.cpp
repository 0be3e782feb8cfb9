#include "ir/inlining.h"
#include "passes/passes.h"

namespace rl::passes {
namespace {

bool accepts(const ir::Function& method, const ir::Node& call) {
  const std::vector<ops::Argument>& arguments = method.schema.arguments;
  if (arguments.size() != call.inputs.size()) return false;
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (!call.inputs[i]->type->is_subtype_of(*arguments[i].type)) return false;
  }
  return method.schema.results[0].type->is_subtype_of(*call.output()->type);
}

}  // namespace

bool inline_method_call(Rewriter& rewriter, ir::Node& node, const Type& receiver,
                        ir::Library& library) {
  ir::Graph& graph = rewriter.graph();
  const ir::Function* method = nullptr;
  try {
    method = library.find_method(receiver, node.name);
  } catch (const Error&) {
    // The error is the call's to give, if it is ever reached.
  }
  if (method == nullptr || !accepts(*method, node)) return false;
  ir::Block body;
  ir::Vars arguments = node.inputs;
  body.nodes.push_back(
      graph.create(ir::Kind::kCast, {arguments[0]}, {TypePtr(&receiver)}, node.location));
  arguments[0] = body.nodes[0]->output();
  body.results.push_back(ir::inline_call(graph, body, node, *method, arguments));
  if (body.results[0] == nullptr) return false;
  rewriter.splice(body, node.outputs);
  return true;
}

}  // namespace rl::passes
