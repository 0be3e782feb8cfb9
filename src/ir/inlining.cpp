#include "ir/inlining.h"

#include <map>

#include "base/limits.h"

namespace rl::ir {
namespace {

/// Calls of calls can multiply without bound. In a graph of this many parts, they stay calls.
constexpr size_t kPartBudget = 1'000'000;

bool has_room(const Graph& graph, int depth) {
  return graph.part_count() < kPartBudget && depth < kMaxNesting;
}

/// Copies the blocks of one graph into another, and the callees' blocks in the place of calls.
class Copier {
 public:
  Copier(Graph& target, const Graph& source, const CallSite* site, int depth, CallFilter takes)
      : target_(target),
        source_(source),
        site_(site),
        depth_(depth),
        takes_(takes),
        copies_(source.var_count()) {}

  /// Appends the whole of the source to `block`, and returns its result.
  Var* copy_body(Span<Var*> arguments, Block& block) {
    const Block& body = source_.body();
    for (size_t i = 0; i < arguments.size(); ++i) copies_[body.parameters[i]->id] = arguments[i];
    for (const Node* node : body.nodes) copy_node(*node, block);
    return copies_[body.results[0]->id];
  }

 private:
  Vars copies_of(Span<Var*> vars) const {
    Vars copies;
    for (const Var* var : vars) copies.push_back(copies_[var->id]);
    return copies;
  }

  /// The source may have calls inlined in it already.
  const CallSite* site_within(const CallSite* inner) {
    if (inner == nullptr) return site_;
    const CallSite*& copy = sites_[inner];
    if (copy == nullptr) {
      copy = target_.add_call_site({inner->callee, inner->location, site_within(inner->caller)});
    }
    return copy;
  }

  void record(const Var* original, Var* copy) {
    copy->name = original->name;
    copies_[original->id] = copy;
  }

  void copy_block(const Block& original, Block& copy) {
    for (const Var* parameter : original.parameters) {
      record(parameter, target_.add_parameter(copy, parameter->type));
    }
    ++depth_;
    for (const Node* node : original.nodes) copy_node(*node, copy);
    --depth_;
    copy.results = copies_of(original.results);
  }

  void copy_node(const Node& original, Block& block) {
    if (original.is(Kind::kCall) && has_room(target_, depth_) && takes_(original)) {
      const CallSite* site = target_.add_call_site(
          {original.function, original.location, site_within(original.inlined_at)});
      copies_[original.output()->id] =
          Copier(target_, original.function->graph, site, depth_ + 1, takes_)
              .copy_body(copies_of(original.inputs), block);
      return;
    }
    Node& copy = *target_.create(original.kind, {}, {});
    copy = original;
    copy.inlined_at = site_within(original.inlined_at);
    copy.inputs = copies_of(original.inputs);
    copy.outputs.clear();
    copy.blocks.clear();
    for (const Block* inner : original.blocks) copy_block(*inner, *target_.add_block(copy));
    for (const Var* output : original.outputs)
      record(output, target_.add_output(copy, output->type));
    block.nodes.push_back(&copy);
  }

  Graph& target_;
  const Graph& source_;
  const CallSite* site_;
  int depth_;
  CallFilter takes_;
  std::vector<Var*> copies_;
  std::map<const CallSite*, const CallSite*> sites_;
};

}  // namespace

void copy_inlined(const Graph& source, Graph& target, CallFilter takes) {
  Block& body = target.body();
  for (const Var* parameter : source.body().parameters) {
    target.add_parameter(body, parameter->type)->name = parameter->name;
  }
  body.results.push_back(
      Copier(target, source, nullptr, 0, takes).copy_body(body.parameters, body));
}

std::shared_ptr<Graph> inline_calls(const Function& function) {
  auto graph = std::make_shared<Graph>();
  copy_inlined(function.graph, *graph, [](const Node&) { return true; });
  return graph;
}

Var* inline_call(Graph& graph, Block& block, const Node& call, const Function& callee,
                 Span<Var*> arguments) {
  int depth = 0;
  for (const CallSite* site = call.inlined_at; site != nullptr; site = site->caller) ++depth;
  if (!has_room(graph, depth)) return nullptr;
  const CallSite* site = graph.add_call_site({&callee, call.location, call.inlined_at});
  const auto all = [](const Node&) { return true; };
  return Copier(graph, callee.graph, site, depth, all).copy_body(arguments, block);
}

}  // namespace rl::ir
