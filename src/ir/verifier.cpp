#include "ir/verifier.h"

#include "ir/printer.h"

namespace rl::ir {
namespace {

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : states_(graph.var_count(), State::kUnseen) {
    check_block(graph.body());
    require(graph.body().results.size() == 1, "a graph has one result");
  }

 private:
  enum class State : uint8_t { kUnseen, kVisible, kEnded };

  void require(bool holds, std::string_view rule) const {
    RL_CHECK(holds, "internal error: invalid graph at {}: {}",
             node_ != nullptr ? label(*node_) : "its ends", rule);
  }

  void define(Span<Var*> vars, const Node* producer) {
    for (const Var* var : vars) {
      require(states_[var->id] == State::kUnseen, "a value is defined once");
      require(var->producer == producer, "a value knows its producer");
      require(var->type && !var->type->has_variables(), "a value has a concrete type");
      states_[var->id] = State::kVisible;
    }
  }

  void use(Span<Var*> vars) const {
    for (const Var* var : vars) {
      require(states_[var->id] == State::kVisible, "a value is used only where it is defined");
    }
  }

  void check_block(const Block& block) {
    define(block.parameters, nullptr);
    for (const Node* node : block.nodes) {
      for (const Block* inner : node->blocks) check_block(*inner);
      node_ = node;
      use(node->inputs);
      check_node(*node);
      define(node->outputs, node);
    }
    use(block.results);
    for (const Var* var : block.parameters) states_[var->id] = State::kEnded;
    for (const Node* node : block.nodes) {
      for (const Var* var : node->outputs) states_[var->id] = State::kEnded;
    }
  }

  void flows(const Var* var, const Type& type) const {
    // A bool is a number to an operator, though not to the type checker.
    const bool is_number = var->type->is(TypeKind::kBool) && int_type()->is_subtype_of(type) &&
                           float_type()->is_subtype_of(type);
    if (type.has_variables() || is_number || var->type->is_subtype_of(type)) return;
    require(false, fmt::format("{} is not {}", to_string(*var->type), to_string(type)));
  }

  void flow(Span<Var*> from, Span<Var*> to) const {
    require(from.size() == to.size(), "values flow to as many values");
    for (size_t i = 0; i < from.size(); ++i) flows(from[i], *to[i]->type);
  }

  void shape(const Node& node, size_t inputs, size_t outputs, size_t blocks = 0) const {
    require(node.inputs.size() == inputs, "the number of inputs suits the kind");
    require(node.outputs.size() == outputs, "the number of outputs suits the kind");
    require(node.blocks.size() == blocks, "the number of blocks suits the kind");
  }

  void check_call(const Node& node, const ops::Schema& schema) const {
    const size_t declared = schema.arguments.size();
    shape(node, schema.is_variadic ? std::max(declared, node.inputs.size()) : declared,
          schema.results.size());
    for (size_t i = 0; i < declared; ++i) flows(node.inputs[i], *schema.arguments[i].type);
  }

  void check_loop(const Node& node) const {
    shape(node, node.outputs.size() + 2, node.outputs.size(), 1);
    const Block& body = *node.blocks[0];
    require(body.parameters.size() == node.outputs.size() + 1 && !body.results.empty(),
            "a loop's block takes the trip and the carried values");
    flows(node.inputs[0], *int_type());
    flows(node.inputs[1], *bool_type());
    flows(body.results[0], *bool_type());
    const Span<Var*> carried = Span<Var*>(body.parameters).drop_front(1);
    flow(Span<Var*>(node.inputs).drop_front(2), carried);
    flow(Span<Var*>(body.results).drop_front(1), carried);
    flow(carried, node.outputs);
  }

  const Type& attribute_type(const Node& node) const {
    const Type& owner = *node.inputs[0]->type;
    require(owner.is(TypeKind::kClass) && node.index < owner.parts().size(),
            "an attribute belongs to the object's class");
    return *owner.parts()[node.index];
  }

  void check_container(const Node& node, TypeKind kind) const {
    shape(node, node.inputs.size(), 1);
    const Type& type = *node.output()->type;
    require(type.is(kind), "a container has its own kind of type");
    const size_t period = type.parts().size();
    require(
        kind == TypeKind::kTuple ? node.inputs.size() == period : node.inputs.size() % period == 0,
        "a container has the items that its type calls for");
    for (size_t i = 0; i < node.inputs.size(); ++i)
      flows(node.inputs[i], *type.parts()[i % period]);
  }

  void check_node(const Node& node) const {
    switch (node.kind) {
      case Kind::kConstant:
      case Kind::kUninitialized:
      case Kind::kCreateObject: return shape(node, 0, 1);
      case Kind::kOperator: return check_call(node, node.op->schema);
      case Kind::kCall:
      case Kind::kFork: return check_call(node, node.function->schema);
      case Kind::kCallMethod: return shape(node, std::max<size_t>(node.inputs.size(), 1), 1);
      case Kind::kIf:
        shape(node, 1, node.outputs.size(), 2);
        flows(node.inputs[0], *bool_type());
        for (const Block* branch : node.blocks) flow(branch->results, node.outputs);
        return;
      case Kind::kLoop: return check_loop(node);
      case Kind::kRaise: shape(node, 1, 0); return flows(node.inputs[0], *string_type());
      case Kind::kUnsupported:
      case Kind::kExit: return shape(node, 0, 0);
      case Kind::kEnter: return shape(node, 1, 0);
      case Kind::kGetAttr:
        shape(node, 1, 1);
        return require(attribute_type(node).is_subtype_of(*node.output()->type),
                       "an attribute keeps its type");
      case Kind::kSetAttr: shape(node, 2, 0); return flows(node.inputs[1], attribute_type(node));
      case Kind::kList: return check_container(node, TypeKind::kList);
      case Kind::kTuple: return check_container(node, TypeKind::kTuple);
      case Kind::kDict: return check_container(node, TypeKind::kDict);
      case Kind::kUnpack: return shape(node, 1, node.outputs.size());
      case Kind::kTupleIndex: shape(node, 2, 1); return flows(node.inputs[1], *int_type());
      case Kind::kIsInstance:
      case Kind::kCast: return shape(node, 1, 1);
      case Kind::kFused:
        shape(node, node.inputs.size(), node.outputs.size(), 1);
        return flow(node.blocks[0]->results, node.outputs);
    }
  }

  std::vector<State> states_;
  const Node* node_ = nullptr;
};

}  // namespace

void verify(const Graph& graph) { const Verifier verifier(graph); }

}  // namespace rl::ir
