#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "passes/passes.h"
#include "passes/purity.h"

// What does not change from trip to trip is computed on the first, and carried to the others. It
// stays where it is, so that a loop with no trips does none of it, and an error comes in its turn.
namespace rl::passes {
namespace {

using ir::Kind;

/// Looking for a write takes a walk of the loop, for each node that reads something written.
constexpr size_t kLongestSearchedLoop = 2048;

class Hoister {
 public:
  Hoister(ir::Graph& graph, const Purity& purity, ir::Node& loop)
      : graph_(graph), purity_(purity), loop_(loop), body_(*loop.blocks[0]) {}

  void find() {
    size_t length = 0;
    ir::for_each_node(body_, [&](const ir::Node&) { ++length; });
    std::unordered_set<const ir::Var*> varying(body_.parameters.begin(), body_.parameters.end());
    for (const ir::Node* node : body_.nodes) {
      if (node->is(Kind::kConstant)) continue;
      if (std::ranges::none_of(node->inputs,
                               [&](const ir::Var* input) { return varying.contains(input); }) &&
          purity_.is_repeatable(*node) &&
          (length <= kLongestSearchedLoop ? purity_.is_unaffected_by(*node, loop_)
                                          : purity_.has_steady_inputs(*node))) {
        invariant_.insert(node);
      } else {
        varying.insert(node->outputs.begin(), node->outputs.end());
      }
    }
  }

  /// Returns the nodes that must come before the loop.
  std::vector<ir::Node*> rewrite() {
    if (invariant_.empty()) return {};
    ir::for_each_node(body_, [&](const ir::Node& node) {
      for (const ir::Var* input : node.inputs) ++uses_[input];
      for (const ir::Block* block : node.blocks) {
        for (const ir::Var* result : block->results) ++uses_[result];
      }
    });
    for (const ir::Var* result : body_.results) ++uses_[result];
    for (ir::Node* node : std::exchange(body_.nodes, {})) {
      if (invariant_.contains(node)) {
        run_.push_back(node);
        continue;
      }
      if (!node->is(Kind::kConstant)) end_run();
      body_.nodes.push_back(node);
    }
    end_run();
    return before_loop_;
  }

 private:
  ir::Var* append(ir::Node* node) {
    body_.nodes.push_back(node);
    return node->outputs.empty() ? nullptr : node->output();
  }

  ir::Var* is_first_trip() {
    if (is_first_trip_ == nullptr) {
      ir::Var* trip = body_.parameters[0];
      ir::Var* zero = append(graph_.create_constant(0, trip->type));
      const ops::Operator& equals = ops::find_operator("aten::eq.int");
      ir::Node* test = graph_.create(Kind::kOperator, {trip, zero}, {equals.schema.results[0].type},
                                     loop_.location);
      test->op = &equals;
      is_first_trip_ = append(test);
    }
    return is_first_trip_;
  }

  void end_run() {
    const std::vector<ir::Node*> run = std::exchange(run_, {});
    const auto makes_a_tensor = [](const ir::Node* node) {
      return node->is(Kind::kOperator) && (ir::kinds_in(*node->output()->type) & ir::kTensors) != 0;
    };
    if (std::ranges::none_of(run, makes_a_tensor)) {
      body_.nodes.insert(body_.nodes.end(), run.begin(), run.end());
      return;
    }
    ir::Node& branch = *graph_.create(Kind::kIf, {is_first_trip()}, {}, run[0]->location);
    ir::Block& first = *graph_.add_block(branch);
    ir::Block& later = *graph_.add_block(branch);
    first.nodes = run;
    for (const ir::Node* node : run) {
      for (const ir::Var* input : node->inputs) --uses_[input];
    }
    std::unordered_map<const ir::Var*, ir::Var*> inside;
    for (ir::Node* node : run) {
      for (ir::Var*& input : node->inputs) input = inside.contains(input) ? inside[input] : input;
      // The branch takes over the values that others use.
      for (ir::Var* output : std::exchange(node->outputs, {})) {
        ir::Var* own = inside[output] = graph_.add_output(*node, output->type);
        if (uses_[output] == 0) continue;
        output->producer = &branch;
        branch.outputs.push_back(output);
        first.results.push_back(own);
        later.results.push_back(carry(output));
      }
    }
    append(&branch);
  }

  /// Returns what `value` was on the trip before.
  ir::Var* carry(ir::Var* value) {
    before_loop_.push_back(graph_.create(Kind::kUninitialized, {}, {value->type}));
    loop_.inputs.push_back(before_loop_.back()->output());
    graph_.add_output(loop_, value->type);
    body_.results.push_back(value);
    return graph_.add_parameter(body_, value->type);
  }

  ir::Graph& graph_;
  const Purity& purity_;
  ir::Node& loop_;
  ir::Block& body_;
  std::unordered_set<const ir::Node*> invariant_;
  std::unordered_map<const ir::Var*, int> uses_;
  std::vector<ir::Node*> run_;
  std::vector<ir::Node*> before_loop_;
  ir::Var* is_first_trip_ = nullptr;
};

bool has_no_loop(const ir::Block& block) {
  return std::ranges::all_of(block.nodes, [](const ir::Node* node) {
    return !node->is(Kind::kLoop) && std::ranges::all_of(node->blocks, [](const ir::Block* inner) {
      return has_no_loop(*inner);
    });
  });
}

void hoist_in(ir::Graph& graph, const Purity& purity, ir::Block& block) {
  for (ir::Node* node : std::exchange(block.nodes, {})) {
    // The innermost loops make the most trips, and taking only them keeps the pass linear.
    if (node->is(Kind::kLoop) && has_no_loop(*node->blocks[0])) {
      Hoister hoister(graph, purity, *node);
      hoister.find();
      for (ir::Node* start : hoister.rewrite()) block.nodes.push_back(start);
    } else if (!node->is(Kind::kFused)) {
      for (ir::Block* inner : node->blocks) hoist_in(graph, purity, *inner);
    }
    block.nodes.push_back(node);
  }
}

}  // namespace

void hoist_invariants(ir::Graph& graph) { hoist_in(graph, Purity(graph), graph.body()); }

}  // namespace rl::passes
