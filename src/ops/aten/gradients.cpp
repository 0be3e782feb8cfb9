#include "ops/aten/families.h"
#include "prims/autograd/backward.h"
#include "prims/autograd/tape.h"

namespace rl::ops {
namespace {

using GivenGradients = std::optional<Span<OptionalTensor>>;

Tensors gradients_or_ones(GivenGradients given, size_t outputs) {
  Tensors gradients(given ? 0 : outputs);
  for (const Tensor& gradient : given.value_or(Span<OptionalTensor>()))
    gradients.push_back(gradient);
  return gradients;
}

Ref<List> grad(Span<Tensor> outputs, Span<Tensor> inputs, GivenGradients given,
               std::optional<bool> retain_graph, bool create_graph, bool allow_unused) {
  static const TypePtr type = Type::list(Type::optional(tensor_type()));
  const Tensors seeds = gradients_or_ones(given, outputs.size());
  Ref<List> result = make_ref<List>(type);
  for (Tensor& gradient : prims::gradients_of(
           {outputs, seeds, retain_graph.value_or(create_graph), create_graph}, inputs)) {
    RL_CHECK(
        gradient.defined() || allow_unused,
        "input {} was not used to compute the outputs: pass allow_unused=True if that is meant",
        result->items.size());
    result->items.push_back(std::move(gradient));
  }
  return result;
}

void backward_from_all(Span<Tensor> outputs, GivenGradients given, std::optional<bool> retain_graph,
                       bool create_graph) {
  prims::accumulate_gradients({outputs, gradients_or_ones(given, outputs.size()),
                               retain_graph.value_or(create_graph), create_graph});
}

void backward(const Tensor& self, const OptionalTensor& gradient, std::optional<bool> retain_graph,
              bool create_graph) {
  backward_from_all({self}, Span<OptionalTensor>(&gradient, 1), retain_graph, create_graph);
}

void retain_grad(const Tensor& self) {
  RL_CHECK(prims::requires_grad(self), "retain_grad needs a tensor that requires a gradient");
  prims::keep_gradient(self);
}

}  // namespace

void declare_gradients(Registry& registry) {
  constexpr Traits kChangesHistory = kChangesMetadata | kSideEffect | kReplayable;
  registry.add(
      "prim::requires_grad(Tensor a) -> bool",
      [](const Tensor& a) { return prims::requires_grad(a); }, kProperty);
  registry.add(
      "aten::is_leaf(Tensor self) -> bool",
      [](const Tensor& self) {
        return !prims::requires_grad(self) || prims::history_of(self)->is_leaf();
      },
      kProperty);
  // As in PyTorch, its type is Tensor even though it is None until there is a gradient.
  registry.add("prim::grad(Tensor(a) a) -> Tensor(a)", prims::kept_gradient,
               kProperty | kReadsState | kReplayable);
  registry.add("aten::detach(Tensor(a) self) -> Tensor(a)", prims::detached, kKeepsRank);
  registry.add("prim::data(Tensor(a) a) -> Tensor(a)", prims::detached, kKeepsRank | kProperty);
  registry.add(
      "aten::detach_(Tensor(a!) self) -> Tensor(a!)",
      [](const Tensor& self) {
        prims::detach_in_place(self);
        return self;
      },
      kKeepsRank | kChangesHistory);
  registry.add(
      "aten::requires_grad_(Tensor(a!) self, bool requires_grad=True) -> Tensor(a!)",
      [](const Tensor& self, bool wanted) {
        prims::set_requires_grad(self, wanted);
        return self;
      },
      kKeepsRank | kChangesHistory);
  registry.add("aten::retain_grad(Tensor(a!) self) -> ()", retain_grad, kSideEffect | kReplayable);
  registry.add(
      "aten::grad(Tensor[] outputs, Tensor[] inputs, Tensor?[]? grad_outputs=None, bool? "
      "retain_graph=None, bool create_graph=False, bool allow_unused=False) -> Tensor?[]",
      grad, kSideEffect | kReplayable);
  registry.add(
      "aten::backward(Tensor self, Tensor? gradient=None, bool? retain_graph=None, bool "
      "create_graph=False) -> ()",
      backward, kSideEffect | kReplayable);
  registry.add(
      "aten::backward.TensorList(Tensor[] tensors, Tensor?[]? grad_tensors=None, bool? "
      "retain_graph=None, bool create_graph=False) -> ()",
      backward_from_all, kSideEffect | kReplayable);
}

}  // namespace rl::ops
