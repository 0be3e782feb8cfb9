#include "base/limits.h"
#include "passes/passes.h"

namespace rl::passes {
namespace {

/// Calls of calls can multiply without bound. In a graph of this many parts, they stay calls.
constexpr size_t kPartBudget = 1'000'000;

/// Copies the blocks of one graph into another, and the callees' blocks in the place of calls.
class Copier {
 public:
  Copier(ir::Graph& target, const ir::Graph& source, const ir::CallSite* site, int depth)
      : target_(target), source_(source), site_(site), depth_(depth), copies_(source.var_count()) {}

  /// Appends the whole of the source to `block`, and returns its result.
  ir::Var* copy_body(Span<ir::Var*> arguments, ir::Block& block) {
    const ir::Block& body = source_.body();
    for (size_t i = 0; i < arguments.size(); ++i) copies_[body.parameters[i]->id] = arguments[i];
    for (const ir::Node* node : body.nodes) copy_node(*node, block);
    return copies_[body.results[0]->id];
  }

 private:
  ir::Vars copies_of(Span<ir::Var*> vars) const {
    ir::Vars copies;
    for (const ir::Var* var : vars) copies.push_back(copies_[var->id]);
    return copies;
  }

  void record(const ir::Var* original, ir::Var* copy) {
    copy->name = original->name;
    copies_[original->id] = copy;
  }

  void copy_block(const ir::Block& original, ir::Block& copy) {
    for (const ir::Var* parameter : original.parameters) {
      record(parameter, target_.add_parameter(copy, parameter->type));
    }
    ++depth_;
    for (const ir::Node* node : original.nodes) copy_node(*node, copy);
    --depth_;
    copy.results = copies_of(original.results);
  }

  void copy_node(const ir::Node& original, ir::Block& block) {
    if (original.is(ir::Kind::kCall) && target_.part_count() < kPartBudget &&
        depth_ < kMaxNesting) {
      const ir::CallSite* site =
          target_.add_call_site({original.function, original.location, site_});
      copies_[original.output()->id] = Copier(target_, original.function->graph, site, depth_ + 1)
                                           .copy_body(copies_of(original.inputs), block);
      return;
    }
    ir::Node& copy = *target_.create(original.kind, {}, {});
    copy = original;
    copy.inlined_at = site_;
    copy.inputs = copies_of(original.inputs);
    copy.outputs.clear();
    copy.blocks.clear();
    for (const ir::Block* inner : original.blocks) copy_block(*inner, *target_.add_block(copy));
    for (const ir::Var* output : original.outputs)
      record(output, target_.add_output(copy, output->type));
    block.nodes.push_back(&copy);
  }

  ir::Graph& target_;
  const ir::Graph& source_;
  const ir::CallSite* site_;
  int depth_;
  std::vector<ir::Var*> copies_;
};

bool accepts(const ir::Function& method, const ir::Node& call) {
  const std::vector<ops::Argument>& arguments = method.schema.arguments;
  if (arguments.size() != call.inputs.size()) return false;
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (!call.inputs[i]->type->is_subtype_of(*arguments[i].type)) return false;
  }
  return method.schema.results[0].type->is_subtype_of(*call.output()->type);
}

}  // namespace

std::shared_ptr<ir::Graph> inline_calls(const ir::Function& function) {
  auto graph = std::make_shared<ir::Graph>();
  ir::Block& body = graph->body();
  for (const ir::Var* parameter : function.graph.body().parameters) {
    graph->add_parameter(body, parameter->type)->name = parameter->name;
  }
  body.results.push_back(
      Copier(*graph, function.graph, nullptr, 0).copy_body(body.parameters, body));
  return graph;
}

bool inline_method_call(Rewriter& rewriter, ir::Node& node, const Type& receiver,
                        ir::Library& library) {
  ir::Graph& graph = rewriter.graph();
  const ir::Function* method = nullptr;
  try {
    method = library.find_method(receiver, node.name);
  } catch (const Error&) {
    // The error is the call's to give, if it is ever reached.
  }
  int depth = 0;
  for (const ir::CallSite* site = node.inlined_at; site != nullptr; site = site->caller) ++depth;
  if (method == nullptr || !accepts(*method, node) || graph.part_count() >= kPartBudget ||
      depth >= kMaxNesting) {
    return false;
  }
  ir::Block body;
  ir::Vars arguments = node.inputs;
  body.nodes.push_back(
      graph.create(ir::Kind::kCast, {arguments[0]}, {TypePtr(&receiver)}, node.location));
  arguments[0] = body.nodes[0]->output();
  const ir::CallSite* site = graph.add_call_site({method, node.location, node.inlined_at});
  body.results.push_back(Copier(graph, method->graph, site, depth).copy_body(arguments, body));
  rewriter.splice(body, node.outputs);
  return true;
}

}  // namespace rl::passes
