#pragma once

#include "torch/rushlight/containers.h"
#include "torch/rushlight/functions.h"
#include "torch/rushlight/settings.h"

// torch::autograd::Function.
namespace rushlight::libtorch::autograd {

template <typename Derived>
struct Function;

class AutogradContext {
 public:
  void save_for_backward(variable_list tensors) { saved_ = std::move(tensors); }
  variable_list get_saved_variables() const { return saved_; }
  void mark_dirty(const variable_list& inputs) { gradient_.written = defined_among(inputs); }
  void mark_non_differentiable(const variable_list& outputs) {
    gradient_.non_differentiable = defined_among(outputs);
  }
  void set_materialize_grads(bool wanted) { makes_zeros_ = wanted; }
  /// It counts only the inputs that are tensors.
  bool needs_input_grad(size_t index) const {
    TORCH_CHECK(index < wanted_.size(), "there are only ", wanted_.size(), " tensor inputs");
    return wanted_[index];
  }

  std::unordered_map<std::string, IValue> saved_data;

 private:
  template <typename Derived>
  friend struct Function;
  using Tensors = CustomGradient::Tensors;
  using Backward = variable_list (*)(AutogradContext*, variable_list&);
  struct Form {
    std::vector<int64_t> sizes;
    optional<TensorOptions> options;
  };

  static std::vector<rushlight::Tensor> defined_among(const variable_list& tensors) {
    std::vector<rushlight::Tensor> natives;
    for (const Tensor& each : tensors) {
      if (each.defined()) natives.push_back(each.native());
    }
    return natives;
  }
  static Tensors natives_of(const variable_list& tensors) {
    Tensors natives;
    for (const Tensor& each : tensors) {
      natives.push_back(each.defined() ? optional(each.native()) : nullopt);
    }
    return natives;
  }
  static variable_list tensors_of(const Tensors& natives) {
    variable_list tensors;
    for (const auto& each : natives) tensors.push_back(each ? Tensor(*each) : Tensor());
    return tensors;
  }

  template <typename T>
  void add_input(const T& input) {
    if constexpr (std::is_same_v<T, Tensor>) {
      is_tensor_.push_back(true);
      gradient_.inputs.push_back(input.defined() ? optional(input.native()) : nullopt);
      wanted_.push_back(input.requires_grad());
    } else if constexpr (std::is_same_v<T, TensorList>) {
      for (const Tensor& each : input) add_input(each);
    } else if constexpr (std::is_same_v<T, optional<Tensor>>) {
      input && input->defined() ? add_input(*input) : add_input(nullopt);
    } else {
      is_tensor_.push_back(false);
    }
  }

  /// The tape takes the tensors over, so that the context keeps none alive.
  static variable_list finish(const std::shared_ptr<AutogradContext>& context,
                              const variable_list& outputs, Backward backward) {
    for (const Tensor& each : outputs) {
      context->outputs_.push_back(each.defined() ? Form{each.sizes().vec(), each.options()}
                                                 : Form{});
    }
    CustomGradient gradient = std::exchange(context->gradient_, {});
    gradient.name = "a custom autograd function";
    gradient.saved = natives_of(std::exchange(context->saved_, {}));
    gradient.backward = [context, backward](const Tensors& gradients,
                                            const std::vector<bool>& wanted, const Tensors& saved) {
      return context->run_backward(backward, tensors_of(gradients), wanted, tensors_of(saved));
    };
    return tensors_of(translated([&] { return with_gradient(natives_of(outputs), gradient); }));
  }

  Tensors run_backward(Backward backward, variable_list gradients, const std::vector<bool>& wanted,
                       variable_list saved) {
    for (size_t i = 0; makes_zeros_ && i < gradients.size(); ++i) {
      if (gradients[i].defined() || !outputs_[i].options) continue;
      gradients[i] = zeros(outputs_[i].sizes, *outputs_[i].options);
    }
    const std::lock_guard<std::recursive_mutex> lock(mutex_);
    struct Lender {
      ~Lender() { place = std::move(outer); }
      variable_list& place;
      variable_list outer;
    } lender{saved_, std::exchange(saved_, std::move(saved))};
    wanted_ = wanted;
    return of_tensor_inputs(backward(this, gradients));
  }

  Tensors of_tensor_inputs(variable_list given) const {
    while (given.size() > is_tensor_.size() && !given.back().defined()) given.pop_back();
    TORCH_CHECK(given.size() == is_tensor_.size(), "backward gave ", given.size(),
                " gradients, but forward has ", is_tensor_.size(), " inputs");
    variable_list kept;
    for (size_t i = 0; i < given.size(); ++i) {
      TORCH_CHECK(is_tensor_[i] || !given[i].defined(), "backward gave a gradient for input ", i,
                  ", which is not a tensor");
      if (is_tensor_[i]) kept.push_back(given[i]);
    }
    return natives_of(kept);
  }

  CustomGradient gradient_;
  variable_list saved_;
  /// For each input of `forward`.
  std::vector<bool> is_tensor_;
  std::vector<bool> wanted_;
  std::vector<Form> outputs_;
  bool makes_zeros_ = true;
  std::recursive_mutex mutex_;
};

template <typename Derived>
struct Function {
  /// `Self` puts off the look into `Derived`, which is not yet complete.
  template <typename Self = Derived, typename... Arguments>
  static auto apply(Arguments&&... arguments)
      -> decltype(Self::forward(nullptr, std::declval<Arguments>()...)) {
    const auto context = std::make_shared<AutogradContext>();
    (context->add_input(arguments), ...);
    const auto outputs = [&] {
      const NoGradGuard no_history;
      return Self::forward(context.get(), std::forward<Arguments>(arguments)...);
    }();
    const AutogradContext::Backward backward = [](AutogradContext* own, variable_list& gradients) {
      return variable_list(Self::backward(own, gradients));
    };
    if constexpr (std::is_same_v<decltype(outputs), const Tensor>) {
      return AutogradContext::finish(context, {outputs}, backward)[0];
    } else {
      return AutogradContext::finish(context, outputs, backward);
    }
  }
};

}  // namespace rushlight::libtorch::autograd
