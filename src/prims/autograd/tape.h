#pragma once

#include <memory>

#include "base/shared_function.h"
#include "tensor/tensor.h"

// The record of how tensors were computed, kept only behind one that asked for a gradient.
namespace rl::prims {

class Step;

/// What a backward pass has for work that gives the gradients of all its inputs at once.
struct JointPass {
  const Ref<Step>& step;
  /// By result. One that no gradient has reached is undefined, or past the end.
  Span<Tensor> gradients;
  /// By input.
  Span<bool> wanted;
  Span<Tensor> saved;
};

/// How the gradient of a primitive's result gives those of its inputs. Rules are written in
/// primitives, so they have derivatives in their turn.
struct Derivative {
  /// The gradient of input number `input`, with its sizes and dtype.
  using Rule = SharedFunction<Tensor(const Tensor& gradient, size_t input, Span<Tensor> saved)>;

  /// One that fails if a gradient ever reaches it. `name` must last as long as the process.
  static Derivative missing(std::string_view name);

  Rule rule;
  /// The tensors whose values the rule needs. It is an error to write to them before it runs.
  SmallVector<Tensor, 2> saved = {};
  /// Whether the last of them is the result, which gets its history only when the rule runs.
  bool saves_result = false;
  /// Optional, for a primitive that reads a part of its first input: adds that input's gradient to
  /// a contiguous `total`, which may be reshaped, and touches no more of it than was read.
  SharedFunction<void(const Tensor& total, const Tensor& gradient, Span<Tensor> saved)> accumulate =
      {};
  /// The result has the elements of the one input in their row-major order, so the rule only views
  /// a contiguous gradient.
  bool only_reshapes = false;
  /// In place of `rule`: a gradient for each input, which may be undefined. Each result of such
  /// work has a step of its own, from `result_step`.
  SharedFunction<SmallVector<Tensor, 2>(const JointPass&)> joint = {};
  uint32_t result_number = 0;
};

/// The history of a tensor: one primitive, or a leaf, which has no rule.
class Step final : public Chained {
 public:
  Step();

  bool is_leaf() const { return !derivative.rule && !derivative.joint; }

  /// Greater than that of every step that this one leads back to.
  const uint64_t sequence;
  /// Null for an input that needs no gradient.
  SmallVector<Ref<Step>, 2> inputs;
  Derivative derivative;
  /// The write counts of the saved tensors. They outlast them if a backward pass frees those.
  SmallVector<uint64_t, 2> versions;
  /// For a view: the history that its base had. A write through any view gives the base another.
  Ref<Step> base_history;
  /// Where `backward` adds the gradient: for a leaf, and after `retain_grad`. The tensor owns it,
  /// since with `create_graph` a gradient's own history leads back to this step.
  std::weak_ptr<Tensor> gradient;
  /// A gradient with no history is safe to own, and others may hold it after its tensor has gone.
  std::shared_ptr<Tensor> plain_gradient;
};

/// A view requires a gradient whenever its base does.
inline bool requires_grad(const Tensor& tensor) {
  const TensorState& state = tensor.state();
  return state.requires_grad || (state.base && state.base->requires_grad);
}

/// Null if the tensor requires no gradient.
Ref<Step> history_of(const Tensor& tensor);
/// Has `backward` leave the tensor its gradient, which it must require.
void keep_gradient(const Tensor& tensor);
/// Undefined until there is one.
Tensor kept_gradient(const Tensor& tensor);
void set_requires_grad(const Tensor& tensor, bool wanted);
/// The same elements, with no history.
Tensor detached(const Tensor& tensor);
/// Cuts a tensor off from its history and from its base's.
void detach_in_place(const Tensor& tensor);

/// Gives a new `result` the rule `derivative` in place of whatever history it has, if a gradient
/// could be asked for. For work done on the host, and where the composed derivative is a poor one.
Tensor with_derivative(const Tensor& result, Operands inputs, Derivative derivative);

/// The step of a primitive that is about to run on `inputs`.
Ref<Step> make_step(Derivative derivative, Operands inputs);
/// The history of one result of a step with a joint rule.
Ref<Step> result_step(Ref<Step> work, size_t number);
/// Throws if a tensor's history would be lost by a write to it.
void check_rewritable(const Tensor& tensor);
/// Makes `step` the history of a new tensor, or of one whose sizes or strides were changed.
void set_history(const Tensor& tensor, Ref<Step> step);
/// The same for a tensor that was written, and so for its base and the base's other views.
void rewrite_history(const Tensor& tensor, Ref<Step> step);

}  // namespace rl::prims
