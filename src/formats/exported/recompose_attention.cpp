// Attention is decomposed as matmul(safe_softmax(matmul(q * s, transpose(k) * s) + mask), v).

#include <cmath>

#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

/// Follows first inputs back through calls of these operators, and gives the last. Null if it
/// cannot.
const Node* chain(const Editor& editor, const Argument& value, Span<std::string_view> targets) {
  const Node* node = nullptr;
  for (const std::string_view target : targets) {
    node = editor.maker(node != nullptr ? node->inputs[0].value : value, target);
    if (node == nullptr) break;
  }
  return node;
}

/// where(no score is above -inf, 0, softmax(scores))
void recompose_safe_softmax(Editor& editor, const Node& where) {
  const Node* softmax = editor.maker(where.inputs[2].value, "aten.softmax.int");
  const Node* any =
      chain(editor, where.inputs[0].value, {"aten.logical_not.default", "aten.any.dim"});
  if (!has_number(softmax, 1, -1) || !has_number(any, 1, -1) || any->inputs.size() != 3 ||
      !any->inputs[2].value.equals(true)) {
    return;
  }
  const Node* test =
      chain(editor, any->inputs[0].value, {"aten.logical_not.default", "aten.eq.Scalar"});
  const Node* zeros = editor.maker(where.inputs[1].value, "aten.full_like.default");
  if (has_number(test, 1, -INFINITY) &&
      test->inputs[0].value.name == softmax->inputs[0].value.name && has_number(zeros, 1, 0) &&
      zeros->inputs[0].value.name == where.inputs[2].value.name &&
      zeros->find("dtype") == nullptr && softmax->inputs.size() == 2) {
    editor.become("aten._safe_softmax.default", softmax->inputs);
  }
}

/// The bool mask from which an added one was made, or else the added one.
const Argument& original_mask(const Editor& editor, const Argument& added) {
  const Node* where = editor.maker(added, "aten.where.self", 3);
  const auto picks = [&](size_t index, double number) {
    return has_number(editor.maker(where->inputs[index].value, "aten.scalar_tensor.default"), 0,
                      number);
  };
  return where != nullptr && picks(1, 0) && picks(2, -INFINITY) ? where->inputs[0].value : added;
}

/// ones(rows, columns).tril(), which is decomposed as (column - row <= 0) & True.
bool is_causal(const Editor& editor, const Argument& mask, Span<Extent> scores) {
  const Node* both = editor.maker(mask, "aten.logical_and.default", 2);
  if (both == nullptr) return false;
  const Node* ones = editor.maker(both->inputs[1].value, "aten.full.default", 2);
  const Node* test = editor.maker(both->inputs[0].value, "aten.le.Scalar");
  const Node* gap =
      has_number(test, 1, 0) ? editor.maker(test->inputs[0].value, "aten.sub.Tensor") : nullptr;
  if (ones == nullptr || !ones->inputs[1].value.equals(true) || gap == nullptr ||
      gap->inputs.size() != 2)
    return false;
  const auto counts_along = [&](size_t index, int64_t new_dim) {
    const Node* spread = editor.maker(gap->inputs[index].value, "aten.unsqueeze.default");
    if (!has_number(spread, 1, static_cast<double>(new_dim))) return false;
    const Node* range = editor.maker(spread->inputs[0].value, "aten.arange.start_step");
    const Argument* step = range != nullptr ? range->find("step") : nullptr;
    return has_number(range, 0, 0) && (step == nullptr || is_number(*step, 1));
  };
  return counts_along(0, -2) && counts_along(1, -1) &&
         editor.sizes(gap->outputs[0]) == editor.sizes(mask) &&
         scores.last(2) == editor.sizes(mask);
}

/// The factor, if `value` is a tensor times a constant one.
std::optional<double> factor_of(const Editor& editor, const Argument& value) {
  const Node* product = editor.maker(value, "aten.mul.Scalar", 2);
  const bool is_constant =
      product != nullptr && product->inputs[1].value.constant.is(Value::Tag::kFloat);
  return is_constant ? std::optional(product->inputs[1].value.constant.as_float()) : std::nullopt;
}

void recompose_whole(Editor& editor, const Node& last) {
  const Node* softmax = editor.maker(last.inputs[0].value, "aten._safe_softmax.default");
  if (!has_number(softmax, 1, -1) || softmax->inputs.size() != 2) return;
  const Node* sum = editor.maker(softmax->inputs[0].value, "aten.add.Tensor");
  if (sum != nullptr && (sum->inputs.size() != 2 || !sum->inputs[1].value.is_tensor())) return;
  const Node* product =
      editor.maker((sum != nullptr ? sum : softmax)->inputs[0].value, "aten.matmul.default", 2);
  if (product == nullptr) return;
  const Editor::Sizes scores = editor.sizes(product->outputs[0]);
  const std::optional<double> left = factor_of(editor, product->inputs[0].value);
  const std::optional<double> right = factor_of(editor, product->inputs[1].value);
  if (!left || !right || scores.size() < 2 || scores != editor.sizes(softmax->inputs[0].value) ||
      editor.sizes(product->inputs[1].value).size() != scores.size() ||
      editor.graph().meta_of(product->outputs[0])->dtype !=
          editor.graph().meta_of(softmax->inputs[0].value)->dtype) {
    return;
  }
  const auto unscaled = [&](size_t index) {
    return editor.maker(product->inputs[index].value, "aten.mul.Scalar")->inputs[0].value;
  };
  std::vector<Argument> order;
  for (int64_t dim = 0; dim < std::ssize(scores); ++dim) order.push_back(Argument::of(dim));
  std::swap(order.back(), order[order.size() - 2]);
  const Argument keys =
      editor.insert("aten.permute.default",
                    {{"self", unscaled(1)}, {"dims", Argument::list_of(order, int_type())}});
  std::vector<Input> inputs{{"query", unscaled(0)},
                            {"key", keys},
                            {"value", last.inputs[1].value},
                            {"scale", Argument::of(*left * *right), true}};
  if (sum != nullptr) {
    const Argument& mask = original_mask(editor, sum->inputs[1].value);
    inputs.push_back(is_causal(editor, mask, scores) ? Input{"is_causal", Argument::of(true), true}
                                                     : Input{"attn_mask", mask, true});
  }
  // The product was contiguous. The copy goes again if nothing can tell.
  editor.become(
      "aten.clone.default",
      {{"self", editor.insert("aten.scaled_dot_product_attention.default", std::move(inputs))},
       {"memory_format", Argument::of(static_cast<int64_t>(MemoryFormat::kContiguous)), true}});
}

}  // namespace

void recompose_attention(Editor& editor, const Node& node) {
  const std::vector<Input>& in = node.inputs;
  if (node.target == "aten._softmax.default" && in.size() == 3 && in[2].value.equals(false)) {
    editor.become("aten.softmax.int", {in[0], in[1]});
  } else if (node.target == "aten.where.self" && in.size() == 3) {
    recompose_safe_softmax(editor, node);
  } else if (node.target == "aten.matmul.default" && in.size() == 2) {
    recompose_whole(editor, node);
  }
}

}  // namespace rl::exported
