// A product of tensors with batches is decomposed as views that flatten them, a product of
// matrices, and a view that gives the batch back.

#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

constexpr std::string_view kView = "aten.view.default";

/// What `flat` is a view of, if that has the batch of `result`, and the last `kept` sizes of
/// `flat`.
const Argument* unflattened(const Editor& editor, const Argument& flat, const Editor::Sizes& result,
                            size_t kept) {
  const Node* view = editor.maker(flat, kView);
  if (view == nullptr) return nullptr;
  const Argument* source = &view->inputs[0].value;
  const Editor::Sizes sizes = editor.sizes(*source);
  const Editor::Sizes flat_sizes = editor.sizes(flat);
  const bool fits = sizes.size() == result.size() && sizes.size() > kept &&
                    flat_sizes.size() == kept + 1 &&
                    Span<Extent>(sizes).drop_back(kept) == Span<Extent>(result).drop_back(kept) &&
                    Span<Extent>(sizes).last(kept) == Span<Extent>(flat_sizes).last(kept);
  if (!fits) return nullptr;
  const Node* copy = editor.maker(*source, "aten.clone.default");
  return copy != nullptr ? &copy->inputs[0].value : source;
}

/// Whether the view leaves alone the last `kept` sizes of the product.
bool keeps_sizes(const Editor& editor, const Argument& product, const Editor::Sizes& result,
                 size_t kept) {
  const Editor::Sizes sizes = editor.sizes(product);
  return sizes.size() > kept && result.size() > kept &&
         Span<Extent>(sizes).last(kept) == Span<Extent>(result).last(kept);
}

Argument transposed(Editor& editor, const Argument& matrix) {
  const Node* turn = editor.maker(matrix, "aten.permute.default", 2);
  if (turn != nullptr && is_ints(turn->inputs[1].value, {1, 0})) return turn->inputs[0].value;
  return editor.insert("aten.t.default", {{"self", matrix}});
}

void recompose_linear(Editor& editor, const Node& product, const Editor::Sizes& result) {
  const Argument* input = unflattened(editor, product.inputs[0].value, result, 1);
  if (input == nullptr || !keeps_sizes(editor, product.outputs[0], result, 1)) return;
  std::vector<Input> inputs = product.inputs;
  inputs[0].value = *input;
  editor.become(product.target, std::move(inputs));
}

void become_linear(Editor& editor, const Argument& input, const Argument& matrix,
                   const Argument* bias = nullptr) {
  std::vector<Input> inputs{{"input", input}, {"weight", transposed(editor, matrix)}};
  if (bias != nullptr) inputs.push_back({"bias", *bias});
  editor.become("aten.linear.default", std::move(inputs));
}

/// With a matrix that was expanded to a batch, it is a linear layer.
void become_product(Editor& editor, const Argument& left, const Argument& right) {
  const Node* expand = editor.maker(right, "aten.expand.default");
  const Editor::Sizes own =
      expand != nullptr ? editor.sizes(expand->inputs[0].value) : Editor::Sizes();
  const Editor::Sizes wide = editor.sizes(right);
  if (own.size() == 2 && wide.size() > 2 && Span<Extent>(wide).last(2) == own)
    return become_linear(editor, left, expand->inputs[0].value);
  editor.become("aten.matmul.default", {{"self", left}, {"other", right}});
}

/// Whether `term` is a vector that suits the last dimension of `sum`, and has its dtype.
bool is_bias(const Editor& editor, const Argument& term, const Argument& sum) {
  const std::optional<TensorMeta> vector = editor.graph().meta_of(term);
  const std::optional<TensorMeta> whole = editor.graph().meta_of(sum);
  return vector && whole && vector->sizes.size() == 1 && !whole->sizes.empty() &&
         vector->sizes[0] == whole->sizes.back() && vector->dtype == whole->dtype;
}

void take_bias(Editor& editor, const Argument& product, const Argument& term) {
  const Node* layer = editor.plain_maker(product, "aten.linear.default", 2);
  if (layer == nullptr || editor.uses(product) > 1 || !is_bias(editor, term, product)) return;
  // A narrower product is rounded before the sum.
  if (item_size(editor.graph().meta_of(product)->dtype) < sizeof(float)) return;
  editor.become(layer->target, {layer->inputs[0], layer->inputs[1], {"bias", term}});
}

void recompose_batches(Editor& editor, const Node& product, const Editor::Sizes& result) {
  const Argument* left = unflattened(editor, product.inputs[0].value, result, 2);
  const Argument* right = unflattened(editor, product.inputs[1].value, result, 2);
  if (left == nullptr || right == nullptr || !keeps_sizes(editor, product.outputs[0], result, 2))
    return;
  become_product(editor, *left, *right);
}

}  // namespace

void recompose_products(Editor& editor, const Node& node) {
  const std::vector<Input>& in = node.inputs;
  if (in.size() == 2) {
    if (node.target == "aten.bmm.default") return become_product(editor, in[0].value, in[1].value);
    if (node.target == "aten.mm.default") return become_linear(editor, in[0].value, in[1].value);
    if (node.target == "aten.add.Tensor") return take_bias(editor, in[0].value, in[1].value);
  }
  if (node.target == "aten.addmm.default" && in.size() == 3 &&
      is_bias(editor, in[0].value, node.outputs[0])) {
    return become_linear(editor, in[1].value, in[2].value, &in[0].value);
  }
  const Argument& flat = node.inputs[0].value;
  if ((node.target != kView && node.target != "aten._unsafe_view.default") ||
      editor.uses(flat) != 1)
    return;
  if (const Node* layer = editor.maker(flat, "aten.linear.default", 2)) {
    const bool has_plain_bias =
        layer->inputs.size() == 2 || editor.sizes(layer->inputs[2].value).size() <= 1;
    if (has_plain_bias) recompose_linear(editor, *layer, editor.sizes(node.outputs[0]));
  } else if (const Node* batched = editor.plain_maker(flat, "aten.matmul.default", 2)) {
    recompose_batches(editor, *batched, editor.sizes(node.outputs[0]));
  }
}

}  // namespace rl::exported
