// A direction of an LSTM layer is decomposed as one product for all of its inputs, a cell for each
// frame, and a `cat` of their results.

#include <algorithm>

#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

/// One step, as gates = linear(hidden) + frame, and what comes of them.
struct Cell {
  const Argument& old_hidden() const { return product->inputs[0].value; }

  const Node* product;
  const Node* frame;
  const Argument* old_state;
  const Argument* state;
  const Argument* hidden;
};

std::optional<Cell> cell_of(const Editor& editor, const Argument& hidden) {
  static const Argument nothing;
  const auto input = [](const Node* node, size_t index) -> const Argument& {
    return node != nullptr ? node->inputs[index].value : nothing;
  };
  const auto mul = [&](const Argument& value) {
    return editor.plain_maker(value, "aten.mul.Tensor", 2);
  };
  const auto add = [&](const Argument& value) {
    return editor.plain_maker(value, "aten.add.Tensor", 2);
  };
  const auto under = [&](std::string_view target, const Argument& value) -> const Argument& {
    return input(editor.maker(value, target), 0);
  };
  constexpr std::string_view kSigmoid = "aten.sigmoid.default";
  constexpr std::string_view kTanh = "aten.tanh.default";
  const Node* read = mul(hidden);
  const Argument& state = under(kTanh, input(read, 1));
  const Node* kept = mul(input(add(state), 0));
  const Node* written = mul(input(add(state), 1));
  const Argument* gates[] = {&under(kSigmoid, input(written, 0)), &under(kSigmoid, input(kept, 0)),
                             &under(kTanh, input(written, 1)), &under(kSigmoid, input(read, 0))};
  const Node* split = editor.plain_maker(*gates[0], "aten.split_with_sizes.default", 3);
  if (!has_number(split, 2, 2)) return std::nullopt;
  const Editor::Sizes sizes = editor.sizes(hidden);
  const auto is_gate = [&](const Argument& part, const Argument* gate) {
    return part.name == gate->name && editor.sizes(part) == sizes;
  };
  if (sizes.size() != 3 || !std::ranges::equal(split->outputs[0].items, gates, is_gate)) {
    return std::nullopt;
  }
  const Node* sum = add(input(split, 0));
  const Cell cell{editor.maker(input(sum, 0), "aten.linear.default", 2),
                  editor.plain_maker(input(sum, 1), "aten.select.int", 3), &input(kept, 1), &state,
                  &hidden};
  const bool is_whole = cell.product != nullptr && has_number(cell.frame, 1, 0) &&
                        editor.sizes(cell.old_hidden()) == sizes &&
                        editor.sizes(*cell.old_state) == sizes;
  return is_whole ? std::optional(cell) : std::nullopt;
}

/// Whether each cell goes on from the last, with the same weights, on the next frame.
bool is_sequence(Span<Cell> cells) {
  const auto name_of = [](const Input& input) { return input.value.name; };
  const auto weights = [](const Cell& cell) {
    return Span<Input>(cell.product->inputs).drop_front(1);
  };
  for (size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    if (!has_number(cell.frame, 2, static_cast<double>(i)) ||
        name_of(cell.frame->inputs[0]) != name_of(cells[0].frame->inputs[0]) ||
        !std::ranges::equal(weights(cell), weights(cells[0]), {}, name_of, name_of) ||
        (i > 0 && (cell.old_hidden().name != cells[i - 1].hidden->name ||
                   cell.old_state->name != cells[i - 1].state->name))) {
      return false;
    }
  }
  return true;
}

Argument flipped(Editor& editor, const Argument& sequence) {
  return editor.insert(
      "aten.flip.default",
      {{"self", sequence}, {"dims", Argument::list_of({Argument::of(0)}, int_type())}});
}

}  // namespace

void recompose_lstm(Editor& editor, const Node& node) {
  if (node.target != "aten.cat.default" || node.inputs.size() != 1 ||
      node.inputs[0].value.items.size() < 2)
    return;
  const std::vector<Argument>& results = node.inputs[0].value.items;
  std::vector<Cell> cells;
  for (const Argument& hidden : results) {
    const std::optional<Cell> cell = cell_of(editor, hidden);
    if (!cell) return;
    cells.push_back(*cell);
  }
  const Argument& frames = cells[0].frame->inputs[0].value;
  const Node* flip = editor.plain_maker(frames, "aten.flip.default", 2);
  const bool is_reversed = flip != nullptr && is_ints(flip->inputs[1].value, {0});
  if (is_reversed) std::ranges::reverse(cells);
  const Node* inputs =
      editor.maker(is_reversed ? flip->inputs[0].value : frames, "aten.linear.default", 2);
  const Editor::Sizes hidden = editor.sizes(results[0]);
  const Editor::Sizes all = editor.sizes(frames);
  if (inputs == nullptr || inputs->inputs.size() != cells[0].product->inputs.size() ||
      !is_sequence(cells) || all.size() != 3 || !all[0].is_fixed() ||
      all[0].value != std::ssize(cells) || all[1] != hidden[1] || !hidden[0].is_fixed() ||
      hidden[0].value != 1) {
    return;
  }
  std::vector<Argument> weights;
  for (size_t i = 1; i < inputs->inputs.size(); ++i) {
    weights.insert(weights.end(), {inputs->inputs[i].value, cells[0].product->inputs[i].value});
  }
  if (!std::ranges::all_of(weights, &Argument::is_tensor)) return;
  const Argument& sequence = inputs->inputs[0].value;
  const std::vector<Argument> layer = editor.insert(
      "aten.lstm.input",
      {{"input", is_reversed ? flipped(editor, sequence) : sequence},
       {"hx", Argument::list_of({cells[0].old_hidden(), *cells[0].old_state}, tensor_type())},
       {"params", Argument::list_of(weights, tensor_type())},
       {"has_biases", Argument::of(weights.size() == 4)},
       {"num_layers", Argument::of(1)},
       {"dropout", Argument::of(0.0)},
       {"train", Argument::of(false)},
       {"bidirectional", Argument::of(false)},
       {"batch_first", Argument::of(false)}},
      3);
  editor.forward(*cells.back().hidden, layer[1]);
  editor.forward(*cells.back().state, layer[2]);
  editor.become("aten.contiguous.default",
                {{"self", is_reversed ? flipped(editor, layer[0]) : layer[0]}});
}

}  // namespace rl::exported
