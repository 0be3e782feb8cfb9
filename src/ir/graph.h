#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "ir/source.h"
#include "ops/operator.h"

// A typed SSA graph with structured control flow.
namespace rl::ir {

struct Block;
struct Function;
struct Fusion;
struct Node;

/// An SSA value: a result of a node, or a parameter of a block.
struct Var {
  TypePtr type;
  /// Null for a parameter.
  Node* producer = nullptr;
  /// Dense within the graph, for side tables.
  uint32_t id = 0;
  /// The name in the source, if any. For printing only.
  std::string name = {};
};

using Vars = SmallVector<Var*, 3>;

enum class Kind : uint8_t {
  /// -> `constant`. A list or dict in it is shared by every run, so it must never be written.
  kConstant,
  /// -> a value of any type that no run reads.
  kUninitialized,
  /// Every argument of `op`, defaults filled in -> its results.
  kOperator,
  /// Every argument of `function` -> its one result. If it is an operator, `name` says which.
  kCall,
  /// The same, but -> a Future, which also holds any error.
  kFork,
  /// An object, then every further argument -> the result of the method `name` of its run-time
  /// class.
  kCallMethod,
  /// A bool -> the results of the first block if it is true, else of the second.
  kIf,
  /// The most trips, whether to start, initial values -> final values.
  /// The block takes the trip number and the values; it gives whether to go on, and new values.
  kLoop,
  /// A str message. `name` is the exception's class. The code after it is valid but never runs.
  kRaise,
  /// Fails: the operator `name` is not supported. As with kRaise, nothing after it runs.
  kUnsupported,
  /// An object whose `__enter__` has run. Until the matching kExit, an error that leaves the graph
  /// first calls `function`, its `__exit__`, with None for all further arguments.
  kEnter,
  /// Closes the innermost kEnter. The ordinary call of `__exit__` follows as a node of its own.
  kExit,
  /// -> an object of the result's class, with every attribute None.
  kCreateObject,
  /// An object -> its attribute number `index`.
  kGetAttr,
  /// An object, and the new value of its attribute number `index`.
  kSetAttr,
  /// Items -> a new list of the result's type.
  kList,
  /// Items -> a tuple, named if the result's type is.
  kTuple,
  /// Keys and values in turn -> a new dict of the result's type.
  kDict,
  /// A tuple, or a list that must have this many items -> the items.
  kUnpack,
  /// A tuple, an int that may count from the end -> that item.
  kTupleIndex,
  /// A value -> whether it is an instance of `tested_type`.
  kIsInstance,
  /// A value -> the same value under another static type.
  kCast,
  /// What `fusion` reads -> its result if its kernel takes the inputs, else that of the block,
  /// which holds the nodes that it stands for.
  kFused,
};

/// A call that was inlined, for tracebacks.
struct CallSite {
  const Function* callee;
  Location location;
  /// The inlined call that this one lay in, if any.
  const CallSite* caller;
};

/// Which of the fields below `blocks` count depends on the kind.
struct Node {
  Var* output() const { return outputs[0]; }
  bool is(Kind wanted) const { return kind == wanted; }
  /// Whether this calls an overload of "aten::add".
  bool calls(std::string_view operator_name) const {
    return kind == Kind::kOperator && op->schema.name == operator_name;
  }

  Kind kind = Kind::kConstant;
  Location location;
  const CallSite* inlined_at = nullptr;
  Vars inputs;
  Vars outputs;
  SmallVector<Block*, 2> blocks;

  Value constant;
  const ops::Operator* op = nullptr;
  const Function* function = nullptr;
  size_t index = 0;
  std::string name;
  TypePtr tested_type;
  std::shared_ptr<const Fusion> fusion;
};

/// Nodes in the order they run. They may use the values of enclosing blocks.
struct Block {
  Vars parameters;
  std::vector<Node*> nodes;
  Vars results;
};

/// Owns its blocks, nodes and values, which stay in place until it dies. A node is part of the
/// program while a block lists it.
class Graph {
 public:
  Graph() { blocks_.emplace_back(); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  Graph& operator=(Graph&&) = default;

  /// Its parameters are the function's arguments, and it has one result.
  Block& body() { return blocks_.front(); }
  const Block& body() const { return blocks_.front(); }
  size_t var_count() const { return vars_.size(); }
  /// All the values, nodes and call sites that have been made.
  size_t part_count() const { return vars_.size() + nodes_.size() + call_sites_.size(); }

  /// These make a node that no block lists yet.
  Node* create(Kind kind, Span<Var*> inputs, Span<TypePtr> output_types, Location location = {});
  Node* create_constant(Value value, TypePtr type, Location location = {});

  Var* add_output(Node& node, TypePtr type);
  Var* add_parameter(Block& block, TypePtr type);
  Block* add_block(Node& node);
  const CallSite* add_call_site(const CallSite& site) { return &call_sites_.emplace_back(site); }

 private:
  Var* create_var(TypePtr type, Node* producer);

  std::deque<Block> blocks_;
  std::deque<Node> nodes_;
  std::deque<Var> vars_;
  std::deque<CallSite> call_sites_;
};

/// A compiled function or method. A method's first argument is `self`.
struct Function {
  /// Its name is the qualified one: "__torch__.Net.forward". It has one result.
  ops::Schema schema;
  Graph graph;
};

/// Where methods are found at run time, for calls through an interface.
class Library {
 public:
  virtual ~Library() = default;
  /// Compiles the method if it has not been. Null if the class has none of that name.
  virtual const Function* find_method(const Type& type, std::string_view name) = 0;
};

/// The value of `var` if a kConstant node gives it, else null.
inline const Value* constant_of(const Var* var) {
  const Node* node = var->producer;
  return node != nullptr && node->is(Kind::kConstant) ? &node->constant : nullptr;
}

/// Calls `visit` on every node of a block in order, a node before those of its own blocks.
template <typename Visit>
void for_each_node(const Block& block, const Visit& visit) {
  for (Node* node : block.nodes) {
    visit(*node);
    for (const Block* inner : node->blocks) for_each_node(*inner, visit);
  }
}

}  // namespace rl::ir
