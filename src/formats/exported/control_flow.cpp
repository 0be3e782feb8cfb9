// The part of GraphWriter that writes the operators that hold graphs.

#include <algorithm>

#include "formats/exported/graph_writer.h"

namespace rl::exported {
namespace {

using ir::Var;
using ir::Vars;

Vars joined(Span<Span<Var*>> groups) {
  Vars all;
  for (const Span<Var*> group : groups) all.append(group);
  return all;
}

void check_alike(Span<Var*> a, Span<Var*> b) {
  RL_CHECK(std::ranges::equal(a, b, [](Var* x, Var* y) { return x->type->equals(*y->type); }),
           "the file is damaged: the values of a branch or a loop do not agree in their types");
}

/// Whether the first inputs are graphs, lists or constants where `form` has a g, an l or a c.
bool has_form(const Node& node, std::string_view form) {
  if (node.inputs.size() < form.size()) return false;
  for (size_t i = 0; i < form.size(); ++i) {
    const Argument& value = node.inputs[i].value;
    if (form[i] != '.' && !value.is(form[i] == 'g'   ? Argument::Kind::kGraph
                                    : form[i] == 'l' ? Argument::Kind::kList
                                                     : Argument::Kind::kConstant)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Vars GraphWriter::values_of(Span<Input> inputs) {
  Vars values;
  for (const Input& input : inputs) {
    const bool is_list = input.value.is(Argument::Kind::kList);
    for (const Argument& each :
         is_list ? Span<Argument>(input.value.items) : Span<Argument>(&input.value, 1)) {
      values.push_back(value_of(each));
    }
  }
  return values;
}

Var* GraphWriter::truth_of(Var* value) {
  return value->type->is(TypeKind::kBool) ? value : call("aten::Bool", {value});
}

Vars GraphWriter::branch(Var* condition, FunctionRef<Vars(bool)> side) {
  ir::Graph& graph = builder_.graph();
  ir::Node& node = builder_.create(ir::Kind::kIf, {condition});
  for (const bool holds : {true, false}) {
    ir::Block* block = graph.add_block(node);
    const auto within = builder_.inside(block);
    block->results = side(holds);
  }
  check_alike(node.blocks[0]->results, node.blocks[1]->results);
  for (const Var* result : node.blocks[0]->results) graph.add_output(node, result->type);
  return builder_.append(node).outputs;
}

Vars GraphWriter::loop(Var* trips, Span<Var*> start, FunctionRef<Vars(Var*, Span<Var*>)> body) {
  ir::Graph& graph = builder_.graph();
  ir::Node& node =
      builder_.create(ir::Kind::kLoop, joined({{trips, builder_.constant(true)}, start}));
  ir::Block* block = graph.add_block(node);
  graph.add_parameter(*block, int_type());
  for (const Var* value : start) {
    graph.add_parameter(*block, value->type);
    graph.add_output(node, value->type);
  }
  {
    const auto within = builder_.inside(block);
    block->results = body(block->parameters[0], Span<Var*>(block->parameters).drop_front(1));
  }
  check_alike(start, Span<Var*>(block->results).drop_front(1));
  return builder_.append(node).outputs;
}

Vars GraphWriter::write_while(const Graph& condition, const Graph& body, Span<Var*> start,
                              Span<Var*> shared) {
  return loop(builder_.constant(INT64_MAX), start, [&](Var*, Span<Var*> values) {
    const Vars inputs = joined({values, shared});
    const Vars tested = write(condition, inputs);
    RL_CHECK(tested.size() == 1, "the file is damaged: a loop's condition is not one value");
    Var* goes_on = truth_of(tested[0]);
    return joined({{goes_on}, branch(goes_on, [&](bool holds) {
                     return holds ? write(body, inputs) : joined({values});
                   })});
  });
}

Vars GraphWriter::write_scan(const Graph& body, Span<Var*> start, Span<Var*> sequences,
                             Span<Var*> shared) {
  RL_CHECK(!sequences.empty() && body.outputs.size() >= start.size(),
           "the file is damaged: a scan lacks its sequence or its state");
  Vars rows;
  while (start.size() + rows.size() < body.outputs.size())
    rows.push_back(builder_.list({}, tensor_type()));
  Var* const first = builder_.constant(0);
  Vars results =
      loop(call("aten::size.int", {sequences[0], first}), start, [&](Var* trip, Span<Var*> state) {
        Vars items;
        for (Var* sequence : sequences)
          items.push_back(call("aten::select.int", {sequence, first, trip}));
        const Vars outputs = write(body, joined({state, items, shared}));
        for (size_t i = 0; i < rows.size(); ++i)
          call("aten::append", {rows[i], outputs[start.size() + i]});
        return joined({{builder_.constant(true)}, Span<Var*>(outputs).first(start.size())});
      });
  for (Var* list : rows) results.push_back(call("aten::stack", {list}));
  return results;
}

GraphWriter::Results GraphWriter::write_higher_order(const Node& node) {
  const std::string_view name = node.target.substr(node.target.find('.') + 1);
  const Span<Input> inputs = node.inputs;
  const auto graph = [&](size_t i) -> const Graph& { return *inputs[i].value.graph; };
  const auto at = [&](size_t i) { return values_of({&inputs[i], 1}); };
  const auto from = [&](size_t i) { return values_of(inputs.drop_front(i)); };
  if (name == "cond" && has_form(node, ".gg")) {
    return branch(truth_of(value_of(inputs[0].value)),
                  [&](bool holds) { return write(graph(holds ? 1 : 2), from(3)); });
  }
  if (name == "while_loop" && has_form(node, "ggl"))
    return write_while(graph(0), graph(1), at(2), from(3));
  if (name == "map_impl" && has_form(node, "gl")) return write_scan(graph(0), {}, at(1), from(2));
  if (name == "scan" && has_form(node, "glll")) return write_scan(graph(0), at(1), at(2), from(3));
  if (name == "invoke_subgraph" && has_form(node, "gc")) return write(graph(0), from(2));
  if (name == "wrap_with_set_grad_enabled" && has_form(node, "cg")) {
    // What is computed from detached tensors has no history. A change of mode would stop the
    // optimizer.
    Vars values = from(2);
    for (Var*& value : values) {
      if (inputs[0].value.equals(false) && value->type->is(TypeKind::kTensor))
        value = call("aten::detach", {value});
    }
    return write(graph(1), values);
  }
  if (name == "wrap_with_autocast" && has_form(node, "ccccg")) {
    const Argument& named = inputs[1].value;
    const bool is_for_cpu = inputs[0].value.constant.as_string() == "cpu";
    const DType dtype = named.is_dtype ? dtype_from_code(named.constant.as_int())
                        : is_for_cpu   ? DType::kBFloat16
                                       : DType::kFloat16;
    const Override<std::optional<DType>> mode(
        autocast_, inputs[2].value.equals(true) ? std::optional(dtype) : std::nullopt);
    return write(graph(4), from(5));
  }
  return std::nullopt;
}

}  // namespace rl::exported
