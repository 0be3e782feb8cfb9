// Activations that have loops of their own, and are decomposed as several elementwise operators.

#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

/// A narrower dtype would round at each step.
bool is_wide_float(const Editor& editor, const Argument& value) {
  const std::optional<TensorMeta> meta = editor.graph().meta_of(value);
  return meta && (meta->dtype == DType::kFloat32 || meta->dtype == DType::kFloat64);
}

/// The x of clamp(clamp(x + 3, 0), None, 6), or null.
const Argument* ramp_input(const Editor& editor, const Argument& value) {
  const Node* upper = editor.plain_maker(value, "aten.clamp.default", 3);
  if (!has_number(upper, 2, 6) || !upper->inputs[1].value.equals({})) return nullptr;
  const Node* lower = editor.plain_maker(upper->inputs[0].value, "aten.clamp.default", 2);
  if (!has_number(lower, 1, 0) || lower->inputs[1].name != "min") return nullptr;
  const Node* shift = editor.plain_maker(lower->inputs[0].value, "aten.add.Tensor", 2);
  return has_number(shift, 1, 3) ? &shift->inputs[0].value : nullptr;
}

/// The x of x * 1 or x / 1, or else the value itself.
const Argument& without_unit(const Editor& editor, const Argument& value, std::string_view target) {
  const Node* node = editor.plain_maker(value, target, 2);
  return has_number(node, 1, 1) ? node->inputs[0].value : value;
}

/// The x of first(second(x)), or null. `second` may be empty.
const Argument* operand_of(const Editor& editor, const Argument& value, std::string_view first,
                           std::string_view second = {}) {
  const Node* node = editor.maker(value, first);
  if (node == nullptr || editor.uses(value) != 1) return nullptr;
  return second.empty() ? &node->inputs[0].value
                        : operand_of(editor, node->inputs[0].value, second);
}

}  // namespace

void recompose_activations(Editor& editor, const Node& node) {
  const auto become = [&](std::string_view target, const Argument& input, const Argument* again) {
    if (again != nullptr && input.is_tensor() && again->name == input.name &&
        is_wide_float(editor, input)) {
      editor.become(target, {{"self", input}});
    }
  };
  const std::vector<Input>& in = node.inputs;
  if (node.target == "aten.mul.Tensor" && in.size() == 2) {
    become("aten.silu.default", in[0].value,
           operand_of(editor, in[1].value, "aten.sigmoid.default"));
  } else if (node.target == "aten.div.Tensor" && has_number(&node, 1, 6)) {
    if (const Node* product = editor.plain_maker(in[0].value, "aten.mul.Tensor", 2)) {
      become("aten.hardswish.default", product->inputs[0].value,
             ramp_input(editor, product->inputs[1].value));
    } else if (const Argument* input = ramp_input(editor, in[0].value)) {
      become("aten.hardsigmoid.default", *input, input);
    }
  } else if (node.target == "aten.where.self" && in.size() == 3) {
    const Node* test = editor.maker(in[0].value, "aten.gt.Scalar");
    const Argument* exponent =
        operand_of(editor, without_unit(editor, in[2].value, "aten.div.Tensor"),
                   "aten.log1p.default", "aten.exp.default");
    if (has_number(test, 1, 20) && exponent != nullptr &&
        test->inputs[0].value.name == exponent->name) {
      become("aten.softplus.default", in[1].value,
             &without_unit(editor, *exponent, "aten.mul.Tensor"));
    }
  }
}

}  // namespace rl::exported
