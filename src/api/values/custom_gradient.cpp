#include "rushlight/custom_gradient.h"

#include <algorithm>

#include "api/operators/host_code.h"
#include "base/text.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/recorder.h"
#include "rushlight/operators.h"
#include "tensor/sparsity.h"

namespace rushlight {
namespace detail {
namespace {

using HostTensors = CustomGradient::Tensors;

rl::Tensor inner_or_undefined(const std::optional<Tensor>& tensor) {
  return tensor ? Access::unwrap(*tensor) : rl::Tensor();
}

std::optional<Tensor> outer_or_none(const rl::Tensor& tensor) {
  return tensor.defined() ? std::optional(Access::wrap_tensor(tensor)) : std::nullopt;
}

/// Empty if it is not there.
template <typename Tensors>
std::optional<size_t> position_among(const Tensors& tensors, const Tensor& wanted) {
  const auto found = std::ranges::find_if(
      tensors, [&](const std::optional<Tensor>& each) { return each && each->is(wanted); });
  if (found == tensors.end()) return std::nullopt;
  return found - tensors.begin();
}

bool takes_gradient(const Tensor& result, const CustomGradient& gradient) {
  const rl::DType dtype = Access::unwrap(result).dtype();
  return (rl::is_floating(dtype) || rl::is_complex(dtype)) &&
         !position_among(gradient.non_differentiable, result);
}

/// The host's `backward` as a rule of the tape. It holds no tensor, so that those can be freed.
class HostRule {
 public:
  HostRule(const HostTensors& results, const CustomGradient& gradient)
      : name_(gradient.name), backward_(gradient.backward), result_count_(results.size()) {
    for (const std::optional<Tensor>& input : gradient.inputs) {
      inputs_.push_back(
          input ? Form{Access::unwrap(*input).sizes(), input->dtype(), input->device()} : Form{});
    }
    for (const std::optional<Tensor>& saved : gradient.saved) {
      const bool is_new =
          saved && takes_gradient(*saved, gradient) &&
          (position_among(gradient.written, *saved) || !position_among(gradient.inputs, *saved));
      saved_results_.push_back(is_new ? position_among(results, *saved) : std::nullopt);
    }
  }

  rl::SmallVector<rl::Tensor, 2> operator()(const rl::prims::JointPass& pass) const {
    HostTensors gradients(result_count_);
    for (size_t i = 0; i < pass.gradients.size(); ++i) {
      const rl::Tensor& each = pass.gradients[i];
      // A kernel may count on PyTorch's strides, which ours have only if both are contiguous.
      gradients[i] = outer_or_none(!each.defined() || each.is_contiguous()
                                       ? each
                                       : rl::prims::clone(each, rl::MemoryFormat::kContiguous));
    }
    const HostTensors saved = saved_in(pass);
    const std::vector<bool> wanted(pass.wanted.begin(), pass.wanted.end());
    rl::prims::interrupt_recording();
    return in_host(rl::Activity::kInHost, [&] {
      const HostTensors given = backward_(gradients, wanted, saved);
      RL_CHECK(given.size() == inputs_.size(), "{} gave {} gradients for {} inputs", name_,
               given.size(), inputs_.size());
      rl::SmallVector<rl::Tensor, 2> fitting(given.size());
      for (size_t i = 0; i < given.size(); ++i) {
        if (wanted[i] && given[i]) fitting[i] = Access::unwrap(fitted(*given[i], i));
      }
      return fitting;
    });
  }

 private:
  struct Form {
    rl::Dims sizes = {};
    DType dtype = {};
    Device device = {};
  };

  /// A result gets its history only now, since the step would else keep itself alive.
  HostTensors saved_in(const rl::prims::JointPass& pass) const {
    HostTensors saved;
    for (size_t i = 0; i < pass.saved.size(); ++i) {
      rl::Tensor tensor = pass.saved[i];
      if (const std::optional<size_t> number = saved_results_[i]) {
        tensor = rl::prims::detached(tensor);
        rl::prims::set_history(tensor, rl::prims::result_step(pass.step, *number));
      }
      saved.push_back(outer_or_none(tensor));
    }
    return saved;
  }

  /// With the input's dtype, and summed where the input was broadcast.
  Tensor fitted(Tensor gradient, size_t number) const {
    const Form& form = inputs_[number];
    const rl::Tensor given = Access::unwrap(gradient);
    const bool broadcasts =
        form.sizes.size() <= given.sizes().size() &&
        std::equal(form.sizes.begin(), form.sizes.end(), given.sizes().end() - form.sizes.size(),
                   [](int64_t own, int64_t theirs) { return own == 1 || own == theirs; });
    RL_CHECK(broadcasts && (gradient.device() == form.device || given.dim() == 0),
             "{} gave {} as the gradient of input {}, which has shape {} and is on {}", name_,
             rl::describe(given), number, rl::to_string(rl::Ints(form.sizes)),
             form.device.to_string());
    if (given.sizes() != rl::Ints(form.sizes)) {
      gradient =
          call_operator("aten::sum_to_size", {gradient, Value::ints(form.sizes)}).as_tensor();
    }
    return gradient.to(form.device, form.dtype);
  }

  std::string name_;
  CustomGradient::Backward backward_;
  size_t result_count_;
  std::vector<Form> inputs_;
  /// For each saved tensor, which result it is.
  std::vector<std::optional<size_t>> saved_results_;
};

/// Null if no gradient can be asked for.
rl::Ref<rl::prims::Step> step_for(const HostTensors& results, const CustomGradient& gradient) {
  rl::SmallVector<rl::Tensor, 8> inputs;
  for (const std::optional<Tensor>& input : gradient.inputs) {
    inputs.push_back(inner_or_undefined(input));
  }
  rl::SmallVector<rl::Operand, 8> operands;
  for (const rl::Tensor& input : inputs) operands.push_back(input);
  if (!rl::prims::needs_history(operands)) return nullptr;
  // The tape has only the gradient of their values, which is not what `backward` deals in.
  for (const rl::Tensor& input : inputs) {
    if (input.defined() && rl::prims::requires_grad(input))
      rl::check_not_sparse(input, gradient.name);
  }
  for (const std::optional<Tensor>& result : results) {
    if (result && takes_gradient(*result, gradient))
      rl::check_not_sparse(Access::unwrap(*result), gradient.name);
  }
  rl::prims::Derivative derivative{.joint = HostRule(results, gradient)};
  for (const std::optional<Tensor>& saved : gradient.saved) {
    derivative.saved.push_back(inner_or_undefined(saved));
  }
  return rl::prims::make_step(std::move(derivative), operands);
}

void give_history(Tensor& result, const rl::Ref<rl::prims::Step>& history, bool is_written) {
  const rl::Tensor tensor = Access::unwrap(result);
  if (is_written) {
    if (!history) return;
    rl::prims::check_rewritable(tensor);
    return rl::prims::rewrite_history(tensor, history);
  }
  if (!history && !rl::prims::requires_grad(tensor)) return;
  // A handle of its own, since it may be an input, or be returned twice.
  const rl::Tensor fresh = rl::prims::detached(tensor);
  if (history) rl::prims::set_history(fresh, history);
  result = Access::wrap_tensor(fresh);
}

}  // namespace
}  // namespace detail

CustomGradient::Tensors with_gradient(CustomGradient::Tensors results,
                                      const CustomGradient& gradient) {
  detail::guarded([&] {
    RL_CHECK(gradient.backward, "{} has no backward function", gradient.name);
    for (const Tensor& written : gradient.written) {
      RL_CHECK(detail::position_among(results, written),
               "{} must return each tensor that it changes in place", gradient.name);
      detail::Access::unwrap(written).storage().note_write();
    }
    const rl::Ref<rl::prims::Step> step = detail::step_for(results, gradient);
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i]) continue;
      const bool has_history = step && detail::takes_gradient(*results[i], gradient);
      detail::give_history(*results[i], has_history ? rl::prims::result_step(step, i) : nullptr,
                           detail::position_among(gradient.written, *results[i]).has_value());
    }
  });
  return results;
}

}  // namespace rushlight
