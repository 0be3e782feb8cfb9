#include "prims/autograd/tape.h"

#include <vector>

#include "base/pooled.h"
#include "prims/autograd/rules.h"
#include "prims/primitive.h"
#include "prims/sparse.h"

namespace rl::prims {
namespace {

std::atomic<uint64_t> next_sequence{0};

/// The history of a tensor that keeps its gradient.
struct Keeper final : RefCounted {
  void follow(Ref<Step> next) {
    if (step) {
      step->gradient.reset();
      step->plain_gradient.reset();
    }
    step = std::move(next);
    step->gradient = gradient;
  }

  Ref<Step> step;
  const std::shared_ptr<Tensor> gradient = std::allocate_shared<Tensor>(PoolAllocator<Tensor>());
};

Keeper& keeper_of(const TensorState& state) { return static_cast<Keeper&>(*state.history); }

Step* step_of(const TensorState& state) {
  return state.keeps_gradient ? keeper_of(state).step.get()
                              : static_cast<Step*>(state.history.get());
}

void start_keeping(TensorState& state, Ref<Step> step) {
  Ref<Keeper> keeper = make_ref<Keeper>();
  keeper->follow(std::move(step));
  state.history = std::move(keeper);
  state.keeps_gradient = true;
}

/// A handle of its own, so that a later write to `tensor` cannot make its history hold itself.
Tensor snapshot(const Tensor& tensor) {
  Tensor copy = detached(tensor);
  if (Ref<Step> history = history_of(tensor)) set_history(copy, std::move(history));
  return copy;
}

}  // namespace

Derivative Derivative::missing(std::string_view name) {
  return {[name](const Tensor&, size_t, Span<Tensor>) -> Tensor {
    fail("the gradient of {} is not supported", name);
  }};
}

Step::Step() : sequence(next_sequence.fetch_add(1, std::memory_order_relaxed)) {}

Ref<Step> history_of(const Tensor& tensor) {
  TensorState& state = tensor.state();
  if (state.base && state.base->requires_grad) {
    const Tensor base(state.base);
    const Ref<Step> current = history_of(base);
    if (!state.history || step_of(state)->base_history.get() != current.get()) {
      set_history(tensor, make_step(view_derivative(base, tensor), {base}));
    }
  } else if (state.requires_grad && !state.history) {
    start_keeping(state, make_ref<Step>());
  }
  return Ref<Step>(step_of(state));
}

void keep_gradient(const Tensor& tensor) {
  Ref<Step> step = history_of(tensor);
  if (!tensor.state().keeps_gradient) start_keeping(tensor.state(), std::move(step));
}

Tensor kept_gradient(const Tensor& tensor) {
  if (!tensor.state().keeps_gradient) return {};
  return gradient_like(tensor, *keeper_of(tensor.state()).gradient);
}

void set_requires_grad(const Tensor& tensor, bool wanted) {
  if (requires_grad(tensor) == wanted) return;
  if (wanted) {
    RL_CHECK(is_floating(tensor.dtype()) || is_complex(tensor.dtype()),
             "only floating point and complex tensors can require gradients, not {}",
             describe(tensor));
  } else {
    RL_CHECK(history_of(tensor)->is_leaf(),
             "only a leaf can stop requiring a gradient: use detach()");
  }
  detach_in_place(tensor);
  tensor.state().requires_grad = wanted;
  if (tensor.storage().may_be_frozen()) note_frozen_change();
}

Tensor detached(const Tensor& tensor) {
  return tensor.on_storage(tensor.state().storage, tensor.dtype());
}

void detach_in_place(const Tensor& tensor) {
  tensor.state().requires_grad = false;
  tensor.state().keeps_gradient = false;
  tensor.state().history = nullptr;
  tensor.state().base = nullptr;
}

Tensor with_derivative(const Tensor& result, Operands inputs, Derivative derivative) {
  if (!needs_history(inputs)) return result;
  Tensor tracked = detached(result);
  if (derivative.saves_result) derivative.saved.back() = tracked;
  set_history(tracked, make_step(std::move(derivative), inputs));
  return tracked;
}

Ref<Step> make_step(Derivative derivative, Operands inputs) {
  // The histories come first: finding them may make steps, which must precede this one.
  SmallVector<Ref<Step>, 2> histories;
  for (const Operand input : inputs)
    histories.push_back(input->defined() ? history_of(input) : nullptr);
  SmallVector<uint64_t, 2> versions;
  for (Tensor& tensor : derivative.saved) {
    if (tensor.defined()) tensor = snapshot(tensor);
    versions.push_back(tensor.defined() ? tensor.storage().version() : 0);
  }
  Ref<Step> step = make_ref<Step>();
  step->inputs = std::move(histories);
  step->derivative = std::move(derivative);
  step->versions = std::move(versions);
  return step;
}

Ref<Step> result_step(Ref<Step> work, size_t number) {
  Ref<Step> step = make_ref<Step>();
  step->inputs.push_back(std::move(work));
  step->derivative.rule = [](const Tensor& gradient, size_t, Span<Tensor>) { return gradient; };
  step->derivative.result_number = static_cast<uint32_t>(number);
  return step;
}

void check_rewritable(const Tensor& tensor) {
  const Ref<Step> history = history_of(tensor.state().base ? Tensor(tensor.state().base) : tensor);
  RL_CHECK(!history || !history->is_leaf(),
           "a leaf tensor that requires a gradient, or a view of one, cannot be changed in place");
}

void set_history(const Tensor& tensor, Ref<Step> step) {
  TensorState& state = tensor.state();
  if (state.base) step->base_history = history_of(Tensor(state.base));
  if (state.keeps_gradient) {
    keeper_of(state).follow(std::move(step));
  } else {
    state.history = std::move(step);
  }
  state.requires_grad = true;
}

void rewrite_history(const Tensor& tensor, Ref<Step> step) {
  if (!tensor.state().base) return set_history(tensor, std::move(step));
  const Tensor base(tensor.state().base);
  const Tensor written = detached(tensor);
  set_history(written, std::move(step));
  set_history(base, make_step(partial_write_derivative(base, tensor), {base, written}));
}

}  // namespace rl::prims
