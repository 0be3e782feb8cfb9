#include <algorithm>

#include "passes/passes.h"

namespace rl::passes {
namespace {

using ir::Kind;
using ir::Node;
using ir::Var;

bool is_constant(const Var* var, const Value& value) {
  return ir::constant_of(var) != nullptr && ir::constant_of(var)->is_identical(value);
}

/// The call that gave `var`, if it is of the named overload.
const Node* given_by(const Var* var, std::string_view name, std::string_view overload) {
  const Node* node = var->producer;
  return node != nullptr && node->calls(name) && node->op->schema.overload == overload ? node
                                                                                       : nullptr;
}

bool always_fails(const ir::Block& block) {
  return std::any_of(block.nodes.begin(), block.nodes.end(), [](const Node* node) {
    return node->is(Kind::kRaise) || node->is(Kind::kUnsupported);
  });
}

class Simplifier {
 public:
  Simplifier(Rewriter& rewriter, Node& node, const ir::AliasAnalysis& aliases)
      : rewriter_(rewriter), node_(node), aliases_(aliases) {}

  bool run() {
    switch (node_.kind) {
      case Kind::kIf: return branch();
      case Kind::kCast: return cast();
      case Kind::kIsInstance:
        return input(0)->type->is_subtype_of(*node_.tested_type) && becomes_constant(true);
      case Kind::kUnpack: return unpack();
      case Kind::kTupleIndex: return item();
      case Kind::kOperator: return call();
      default: return false;
    }
  }

 private:
  Var* input(size_t index) const { return node_.inputs[index]; }
  bool becomes(Var* other) const {
    return other->type->is_subtype_of(*node_.output()->type) &&
           rewriter_.replace(node_.output(), other);
  }
  bool becomes_constant(Value value) const {
    return rewriter_.replace_with_constant(node_.output(), std::move(value));
  }

  /// The node that made the first input from its items, if they are still what it holds.
  const Node* literal() const {
    const Node* maker = input(0)->producer;
    if (maker == nullptr) return nullptr;
    return maker->is(Kind::kTuple) || (maker->is(Kind::kList) && !aliases_.is_written(input(0)))
               ? maker
               : nullptr;
  }

  /// The tensor whose sizes the first input is.
  Var* measured() const {
    const Node* size = given_by(input(0), "aten::size", "");
    return size != nullptr && aliases_.shapes_are_fixed() && !aliases_.is_written(input(0))
               ? size->inputs[0]
               : nullptr;
  }

  bool branch() {
    for (size_t i = 0; i < node_.outputs.size(); ++i) {
      Var* first = rewriter_.resolve(node_.blocks[0]->results[i]);
      Var* second = rewriter_.resolve(node_.blocks[1]->results[i]);
      if (first == second) rewriter_.replace(node_.outputs[i], first);
      if (is_constant(first, true) && is_constant(second, false))
        rewriter_.replace(node_.outputs[i], input(0));
    }
    // `if c: raise; else: rest` is a check followed by the rest, which later passes can then see.
    const bool first_fails = always_fails(*node_.blocks[0]);
    ir::Block& other = *node_.blocks[first_fails ? 1 : 0];
    if (first_fails == always_fails(*node_.blocks[1]) || ir::constant_of(input(0)) != nullptr ||
        (other.nodes.empty() && other.results.empty())) {
      return false;
    }
    ir::Block rest = std::exchange(other, {});
    const ir::Vars outputs = std::exchange(node_.outputs, {});
    node_.blocks[first_fails ? 0 : 1]->results.clear();
    rewriter_.keep(&node_);
    rewriter_.splice(rest, outputs);
    return true;
  }

  bool cast() const {
    const Node* earlier = input(0)->producer;
    return becomes(input(0)) ||
           (earlier != nullptr && earlier->is(Kind::kCast) && becomes(earlier->inputs[0]));
  }

  bool unpack() const {
    const Node* maker = literal();
    if (maker == nullptr || maker->inputs.size() != node_.outputs.size()) return false;
    for (size_t i = 0; i < node_.outputs.size(); ++i)
      rewriter_.replace(node_.outputs[i], maker->inputs[i]);
    return true;
  }

  bool item() const {
    const Node* maker = literal();
    const Value* index = ir::constant_of(input(1));
    if (maker == nullptr || index == nullptr) return false;
    const auto count = static_cast<int64_t>(maker->inputs.size());
    const int64_t position = index->as_int() < 0 ? index->as_int() + count : index->as_int();
    return position >= 0 && position < count && becomes(maker->inputs[position]);
  }

  bool call() const {
    if (node_.inputs.empty()) return false;
    const bool takes_list = input(0)->type->is(TypeKind::kList);
    if (node_.calls("aten::__getitem__") && takes_list) {
      Var* tensor = measured();
      return tensor != nullptr
                 ? becomes(rewriter_.call("aten::size.int", {tensor, input(1)}, node_))
                 : item();
    }
    if (node_.calls("aten::len") && takes_list) {
      if (Var* tensor = measured()) return becomes(rewriter_.call("aten::dim", {tensor}, node_));
      return literal() != nullptr &&
             becomes_constant(static_cast<int64_t>(literal()->inputs.size()));
    }
    if (node_.calls("aten::__is__") || node_.calls("aten::__isnot__")) return none_test();
    if (node_.calls("aten::Int") && input(0)->producer != nullptr &&
        input(0)->producer->calls("prim::NumToTensor")) {
      return !aliases_.is_written(input(0)) && becomes(input(0)->producer->inputs[0]);
    }
    if (node_.calls("aten::dropout") || node_.calls("aten::dropout_")) {
      const Value* share = ir::constant_of(input(1));
      return !ir::is_active(node_) && share != nullptr && share->as_float() >= 0 &&
             share->as_float() <= 1 && becomes(input(0));
    }
    if (node_.op->schema.name.starts_with("aten::_autocast_to_")) {
      const auto has_gpu = [] { return ops::find_operator("cuda::is_available").call({})[0]; };
      return is_constant(input(2), false) &&
             (is_constant(input(1), false) || !has_gpu().as_bool()) && becomes(input(0));
    }
    return false;
  }

  bool none_test() const {
    const bool is_never_none = !none_type()->is_subtype_of(*input(0)->type);
    return is_never_none && input(1)->type->is(TypeKind::kNone) &&
           becomes_constant(node_.calls("aten::__isnot__"));
  }

  Rewriter& rewriter_;
  Node& node_;
  const ir::AliasAnalysis& aliases_;
};

}  // namespace

bool simplify(Rewriter& rewriter, ir::Node& node, const ir::AliasAnalysis& aliases) {
  return Simplifier(rewriter, node, aliases).run();
}

}  // namespace rl::passes
