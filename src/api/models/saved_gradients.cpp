#include "api/models/saved_gradients.h"

#include <algorithm>
#include <set>

#include "ir/alias_analysis.h"
#include "ir/callees.h"
#include "ir/inlining.h"
#include "prims/autograd/tape.h"
#include "values/rebuilder.h"

namespace rl::api {
namespace {

using Attributes = std::set<std::pair<const Type*, size_t>>;

/// Null unless the node asks for the gradient of some tensors.
const ir::Var* gradient_target(const ir::Node& node) {
  if (node.calls("prim::grad")) return node.inputs[0];
  return node.calls("aten::grad") ? node.inputs[1] : nullptr;
}

void add_targets(const ir::Function& method, Attributes& targets) {
  bool asks = false;
  ir::for_each_reachable_node(
      method, [&](const ir::Node& node) { asks |= gradient_target(node) != nullptr; });
  if (!asks) return;
  const std::shared_ptr<ir::Graph> graph = ir::inline_calls(method);
  const ir::AliasAnalysis aliases(*graph);
  std::vector<const ir::Var*> wanted;
  ir::for_each_node(graph->body(), [&](const ir::Node& node) {
    if (const ir::Var* target = gradient_target(node)) wanted.push_back(target);
  });
  ir::for_each_node(graph->body(), [&](const ir::Node& node) {
    const auto is_it = [&](const ir::Var* each) { return aliases.may_alias(each, node.output()); };
    if (node.is(ir::Kind::kGetAttr) && std::ranges::any_of(wanted, is_it)) {
      targets.emplace(node.inputs[0]->type.get(), node.index);
    }
  });
}

Attributes gradient_targets(const std::set<const Type*>& modules, frontend::CompilationUnit& unit) {
  Attributes targets;
  for (const Type* module : modules) {
    for (const std::string& name : unit.method_names(*module)) {
      try {
        add_targets(*unit.find_method(*module, name), targets);
      } catch (const LimitError&) {
        throw;
      } catch (const Error&) {
        // The error belongs to a call of that method.
      }
    }
  }
  return targets;
}

}  // namespace

void drop_saved_gradient_flags(const Value& module, Span<Value> constants,
                               frontend::CompilationUnit& unit) {
  struct Flagged {
    std::pair<const Type*, size_t> attribute;
    Tensor tensor;
  };
  std::vector<Flagged> flagged;
  std::set<const Type*> modules;
  const auto takes_gradient = [](const Value& value) {
    return value.is_tensor() && value.as_tensor().requires_grad();
  };
  for_each_within(module, Objects::kEntered, [&](const Value& each) {
    if (!each.is(Value::Tag::kObject)) return;
    const Object& object = each.as<Object>();
    if (object.type->is_module()) modules.insert(object.type.get());
    if (std::ranges::none_of(object.slots, takes_gradient)) return;
    for (const std::string& name : unit.parameter_names(*object.type)) {
      const std::optional<size_t> slot = object.type->find_field(name);
      if (slot && takes_gradient(object.slots[*slot])) {
        object.slots[*slot].as_tensor().state().requires_grad = false;
      }
    }
  });
  for_each_within(module, Objects::kEntered, [&](const Value& each) {
    if (!each.is(Value::Tag::kObject)) return;
    const Object& object = each.as<Object>();
    for (size_t i = 0; i < object.slots.size(); ++i) {
      if (address_of(object.slots[i]) == nullptr) continue;
      for_each_within(object.slots[i], Objects::kSkipped, [&](const Value& part) {
        if (takes_gradient(part)) flagged.push_back({{object.type.get(), i}, part.as_tensor()});
      });
    }
  });
  for (const Value& constant : constants) {
    for_each_within(constant, Objects::kEntered, [&](const Value& part) {
      if (takes_gradient(part)) part.as_tensor().state().requires_grad = false;
    });
  }
  if (flagged.empty()) return;
  const Attributes targets = gradient_targets(modules, unit);
  for (const Flagged& each : flagged) prims::detach_in_place(each.tensor);
  for (const Flagged& each : flagged) {
    each.tensor.state().requires_grad |= targets.contains(each.attribute);
  }
}

}  // namespace rl::api
