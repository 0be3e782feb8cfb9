#pragma once

#include "formats/exported/editor.h"

// `run_decompositions()` takes operators apart that have kernels of their own here. These put them
// together again, before the graph becomes IR: only the file knows which sizes are equal.
namespace rl::exported {

void recompose(Graph& graph);
/// Comes after it, since it adds writes. A buffer that it has written is its own new value.
void write_in_place(Program& program);
/// Has the layers of a quantized program work on its codes, and give channels-last results.
void recompose_quantized(Graph& graph);

/// The rules, each for the editor's current node.
void recompose_activations(Editor& editor, const Node& node);
void recompose_lstm(Editor& editor, const Node& node);
void recompose_products(Editor& editor, const Node& node);
void recompose_attention(Editor& editor, const Node& node);

}  // namespace rl::exported
