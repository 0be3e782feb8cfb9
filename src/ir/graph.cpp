#include "ir/graph.h"

namespace rl::ir {

Node* Graph::create(Kind kind, Span<Var*> inputs, Span<TypePtr> output_types, Location location) {
  Node& node = nodes_.emplace_back();
  node.kind = kind;
  node.location = location;
  node.inputs.append(inputs);
  for (const TypePtr& type : output_types) add_output(node, type);
  return &node;
}

Node* Graph::create_constant(Value value, TypePtr type, Location location) {
  Node* node = create(Kind::kConstant, {}, {std::move(type)}, location);
  node->constant = std::move(value);
  return node;
}

Var* Graph::create_var(TypePtr type, Node* producer) {
  vars_.push_back({std::move(type), producer, static_cast<uint32_t>(vars_.size())});
  return &vars_.back();
}

Var* Graph::add_output(Node& node, TypePtr type) {
  node.outputs.push_back(create_var(std::move(type), &node));
  return node.outputs.back();
}

Var* Graph::add_parameter(Block& block, TypePtr type) {
  block.parameters.push_back(create_var(std::move(type), nullptr));
  return block.parameters.back();
}

Block* Graph::add_block(Node& node) {
  node.blocks.push_back(&blocks_.emplace_back());
  return node.blocks.back();
}

}  // namespace rl::ir
