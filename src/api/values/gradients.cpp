#include "api/boundary.h"
#include "prims/autograd/backward.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "rushlight/operators.h"
#include "rushlight/tensor.h"

namespace rushlight {
namespace {

rl::Tensor filled_like(const rl::Tensor& tensor, int value) {
  return rl::prims::full(tensor.sizes(), value, tensor.dtype(), tensor.device());
}

}  // namespace

using detail::Access;
using detail::guarded;

bool Tensor::requires_grad() const { return rl::prims::requires_grad(Access::unwrap(*this)); }

Tensor Tensor::set_requires_grad(bool wanted) const {
  guarded([&] { rl::prims::set_requires_grad(Access::unwrap(*this), wanted); });
  return *this;
}

Tensor Tensor::detach() const {
  return guarded([&] { return Access::wrap_tensor(rl::prims::detached(Access::unwrap(*this))); });
}

void Tensor::backward(const std::optional<Tensor>& gradient, bool retain_graph,
                      bool create_graph) const {
  call_operator("aten::backward", {*this, gradient ? Value(*gradient) : Value(),
                                   retain_graph || create_graph, create_graph});
}

std::optional<Tensor> Tensor::grad() const {
  const Value gradient = call_operator("prim::grad", {*this});
  return gradient.is_none() ? std::nullopt : std::optional(gradient.as_tensor());
}

void Tensor::set_grad(const std::optional<Tensor>& gradient) const {
  guarded([&] {
    const rl::Tensor& tensor = Access::unwrap(*this);
    if (!gradient && !rl::prims::kept_gradient(tensor).defined()) return;
    const rl::Tensor given =
        gradient ? rl::prims::detached(Access::unwrap(*gradient)) : rl::Tensor();
    RL_CHECK(requires_grad(), "the tensor requires no gradient");
    RL_CHECK(!gradient || (given.sizes() == tensor.sizes() && given.dtype() == tensor.dtype() &&
                           given.device() == tensor.device()),
             "{} cannot be the gradient of {}", rl::describe(given), rl::describe(tensor));
    rl::prims::keep_gradient(tensor);
    *rl::prims::history_of(tensor)->gradient.lock() = given;
  });
}

std::vector<Tensor> gradients(Span<Tensor> outputs, Span<Tensor> inputs,
                              const GradientOptions& options) {
  return guarded([&] {
    const std::vector<Tensor>& weights = options.output_gradients;
    RL_CHECK(weights.empty() || weights.size() == outputs.size(),
             "there are {} outputs, but gradients for {}", outputs.size(), weights.size());
    rl::PooledVector<rl::Tensor> ends;
    rl::PooledVector<rl::Tensor> seeds;
    for (size_t i = 0; i < outputs.size(); ++i) {
      ends.push_back(Access::unwrap(outputs[i]));
      seeds.push_back(weights.empty() ? filled_like(ends[i], 1) : Access::unwrap(weights[i]));
    }
    rl::PooledVector<rl::Tensor> sources;
    for (const Tensor& input : inputs) sources.push_back(Access::unwrap(input));
    const rl::PooledVector<rl::Tensor> found = rl::prims::gradients_of(
        {ends, seeds, options.retain_graph || options.create_graph, options.create_graph}, sources);
    std::vector<Tensor> results;
    for (size_t i = 0; i < found.size(); ++i) {
      results.push_back(
          Access::wrap_tensor(found[i].defined() ? found[i] : filled_like(sources[i], 0)));
    }
    return results;
  });
}

}  // namespace rushlight
