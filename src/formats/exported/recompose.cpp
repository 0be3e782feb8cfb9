#include "formats/exported/recompose.h"

#include <algorithm>
#include <unordered_set>

namespace rl::exported {
namespace {

bool is_among(std::string_view name, Span<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// A view that changes nothing, as decompositions make for each operand.
void skip_idle_view(Editor& editor, const Node& node) {
  const Argument& source = node.inputs[0].value;
  if (node.target == "aten.alias.default") return editor.forward(source);
  if (!is_among(node.target, {"aten.view.default", "aten.expand.default"})) return;
  const Editor::Sizes sizes = editor.sizes(source);
  if (!sizes.empty() && sizes == editor.sizes(node.outputs[0])) editor.forward(source);
}

/// For the operators that also give what only a backward pass wants.
void drop_unused_results(Editor& editor, const Node& node) {
  const auto is_used = [&](const Argument& output) { return editor.uses(output) > 0; };
  if (std::ranges::any_of(Span<Argument>(node.outputs).drop_front(1), is_used)) return;
  const std::vector<Input>& in = node.inputs;
  if (node.target == "aten.native_layer_norm.default") {
    editor.become("aten.layer_norm.default", in);
  } else if (node.target == "aten.max_pool2d_with_indices.default") {
    editor.become("aten.max_pool2d.default", in);
  } else if (node.target == "aten.native_group_norm.default" && in.size() == 8) {
    editor.become("aten.group_norm.default",
                  {in[0], {"num_groups", in[6].value}, in[1], in[2], in[7]});
  }
}

/// `unbind` is decomposed as a slice and a squeeze for each item.
void recompose_select(Editor& editor, const Node& node) {
  if (node.target != "aten.squeeze.dims" || node.inputs.size() != 2) return;
  const Node* slice = editor.plain_maker(node.inputs[0].value, "aten.slice.Tensor", 4);
  if (slice == nullptr || !slice->inputs[2].value.constant.is(Value::Tag::kInt)) return;
  const int64_t start = slice->inputs[2].value.constant.as_int();
  const Editor::Sizes sizes = editor.sizes(slice->inputs[0].value);
  for (int64_t dim = 0; dim < std::ssize(sizes); ++dim) {
    if (slice->inputs[1].value.equals(dim) && is_ints(node.inputs[1].value, {dim}) &&
        sizes[dim].is_fixed() && start >= 0 && start < sizes[dim].value &&
        slice->inputs[3].value.equals(start + 1)) {
      return editor.become("aten.select.int",
                           {slice->inputs[0], slice->inputs[1], {"index", slice->inputs[2].value}});
    }
  }
}

void recompose_pooling(Editor& editor, const Node& node) {
  const std::vector<Input>& in = node.inputs;
  if (node.target == "aten.mean.dim" && in.size() == 3 && is_ints(in[1].value, {-1, -2}) &&
      in[2].value.equals(true) && editor.sizes(in[0].value).size() == 4 &&
      is_floating(editor.graph().meta_of(in[0].value)->dtype)) {
    editor.become(
        "aten.adaptive_avg_pool2d.default",
        {in[0],
         {"output_size", Argument::list_of({Argument::of(1), Argument::of(1)}, int_type())}});
  }
}

/// Decompositions copy for an inactive dropout, and to give `view` a layout that it can take.
void skip_copies(Graph& graph, bool reads_strides) {
  const auto only_reshapes = [](const Node& node) {
    return node.target != "aten.view.dtype" &&
           is_among(node.family(), {"aten.view", "aten._unsafe_view", "aten.permute",
                                    "aten.transpose", "aten.t", "aten.expand", "aten.clone"});
  };
  const auto minds_layout = [&](const Node& node) {
    return !only_reshapes(node) &&
           !is_among(node.family(), {"aten.linear", "aten.matmul", "aten.addmm", "aten.mm",
                                     "aten.bmm", "aten.sym_size"});
  };
  const Names laid_out = sources(graph, graph.outputs, only_reshapes, minds_layout);
  const Names returned = viewed_by(graph, graph.outputs);
  Editor editor(graph);
  editor.run([&](const Node& node) {
    if (node.target != "aten.clone.default") return;
    const std::string_view name = node.outputs[0].name;
    const std::optional<TensorMeta> source = graph.meta_of(node.inputs[0].value);
    const std::optional<TensorMeta> copy = graph.meta_of(node.outputs[0]);
    const bool keeps_layout =
        node.inputs.size() == 1 && source && copy && source->strides == copy->strides;
    if (!laid_out.contains(name) || (keeps_layout && !reads_strides && !returned.contains(name))) {
      editor.forward(node.inputs[0].value);
    }
  });
}

/// Empty unless the node is a `permute` by constant dimensions that count from the front.
std::optional<Dims> order_of(const Node* permute) {
  if (permute == nullptr || permute->target != "aten.permute.default" ||
      permute->inputs.size() != 2)
    return std::nullopt;
  Dims order;
  for (const Argument& item : permute->inputs[1].value.items) {
    if (!item.constant.is(Value::Tag::kInt)) return std::nullopt;
    order.push_back(item.constant.as_int());
  }
  const auto is_dimension = [&](int64_t dim) { return dim >= 0 && dim < std::ssize(order); };
  return std::ranges::all_of(order, is_dimension) ? std::optional(order) : std::nullopt;
}

/// What is left where a copy between two permutations has gone.
void skip_permutations_that_cancel(Graph& graph) {
  Editor editor(graph);
  editor.run([&](const Node& node) {
    const Node* earlier = editor.maker(node.inputs[0].value);
    const std::optional<Dims> first = order_of(earlier);
    const std::optional<Dims> second = order_of(&node);
    if (!first || !second || first->size() != second->size()) return;
    for (int64_t dim = 0; dim < std::ssize(*second); ++dim) {
      if ((*first)[(*second)[dim]] != dim) return;
    }
    editor.forward(earlier->inputs[0].value);
  });
}

void for_each_graph(Graph& graph, FunctionRef<void(Graph&)> visit) {
  for (Node& node : graph.nodes) {
    for (Input& input : node.inputs) {
      if (input.value.graph) for_each_graph(*input.value.graph, visit);
    }
  }
  visit(graph);
}

/// `torch.tensor(...)` ends in a `detach_` of its new tensor, which would count as a write.
void detach_literals(Graph& graph) {
  std::unordered_set<std::string_view> literals;
  for (Node& node : graph.nodes) {
    if (node.inputs.empty() || node.outputs.empty()) continue;
    const bool takes_literal = literals.contains(node.inputs[0].value.name);
    if (node.family() == "aten.lift_fresh_copy" || (node.family() == "aten.to" && takes_literal)) {
      literals.insert(node.outputs[0].name);
    } else if (node.family() == "aten.detach_" && takes_literal) {
      node.target = "aten.detach.default";
    }
  }
}

/// An activation or a sum that is written over a tensor which nothing else sees.
void avoid_writes(Graph& graph) {
  constexpr std::pair<std::string_view, std::string_view> kPlainForms[] = {
      {"aten.relu_.default", "aten.relu.default"},
      {"aten.hardtanh_.default", "aten.hardtanh.default"},
      {"aten.hardswish_.default", "aten.hardswish.default"},
      {"aten.hardsigmoid_.default", "aten.hardsigmoid.default"},
      {"aten.silu_.default", "aten.silu.default"},
      {"aten.add_.Tensor", "aten.add.Tensor"}};
  Editor editor(graph);
  editor.run([&](const Node& node) {
    const auto* form = std::ranges::find_if(
        kPlainForms, [&](const auto& each) { return each.first == node.target; });
    const Argument& written = node.inputs[0].value;
    const Node* maker = editor.maker(written);
    if (form == std::end(kPlainForms) || maker == nullptr || editor.uses(written) != 1 ||
        (may_return_its_input(*maker) &&
         !maker->target.starts_with("quantized_decomposed.dequantize"))) {
      return;
    }
    const auto is_float32 = [&](const Input& input) {
      const std::optional<TensorMeta> meta = graph.meta_of(input.value);
      return !input.value.is_tensor() || (meta && meta->dtype == DType::kFloat32);
    };
    if (std::ranges::all_of(node.inputs, is_float32)) editor.become(form->second, node.inputs);
  });
}

bool is_quantized_program(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [](const Node& node) {
    return node.target.starts_with("quantized_decomposed.");
  });
}

}  // namespace

void recompose(Graph& graph) {
  const bool is_quantized = is_quantized_program(graph);
  if (is_quantized) avoid_writes(graph);
  for_each_graph(graph, &detach_literals);
  bool must_stay = false;
  bool reads_strides = false;
  for_each_node(graph, [&](const Node& node) {
    // Autocast's casts are told from the dtypes that the file has for each node.
    const bool casts = node.target == "higher_order.wrap_with_autocast" && node.inputs.size() > 2 &&
                       !node.inputs[2].value.equals(false);
    must_stay |= casts || writes_in_place(node);
    for (const std::string_view word :
         {"stride", "storage_offset", "resize", "view.dtype", "view_as_complex"}) {
      reads_strides |= node.target.find(word) != std::string_view::npos;
    }
  });
  if (must_stay) return;
  for_each_graph(graph, [&](Graph& each) {
    Editor editor(each);
    editor.run([&](const Node& node) {
      skip_idle_view(editor, node);
      drop_unused_results(editor, node);
      recompose_pooling(editor, node);
      recompose_select(editor, node);
      recompose_activations(editor, node);
      recompose_lstm(editor, node);
      recompose_products(editor, node);
      recompose_attention(editor, node);
    });
    if (is_quantized && !reads_strides) recompose_quantized(each);
    skip_copies(each, reads_strides);
    skip_permutations_that_cancel(each);
    // With no writes a copy is as good as a view, and it takes any layout that an input has.
    for (Node& node : each.nodes) {
      if (is_among(node.target, {"aten.view.default", "aten._unsafe_view.default"}))
        node.target = "aten.reshape.default";
    }
  });
}

}  // namespace rl::exported
