#pragma once

#include "torch/rushlight/functional.h"

// torch::nn::functional: activations, norms and losses.
namespace rushlight::libtorch::nn::functional {

struct ActivationFuncOptions {
  ActivationFuncOptions(bool inplace = false) : inplace_(inplace) {}
  RUSHLIGHT_TORCH_OPTION(ActivationFuncOptions, bool, inplace, false)
};
using ReLUFuncOptions = ActivationFuncOptions;
using ReLU6FuncOptions = ActivationFuncOptions;
using SELUFuncOptions = ActivationFuncOptions;
inline Tensor relu(const Tensor& input, const ActivationFuncOptions& how = {}) {
  return how.inplace() ? libtorch::relu_(input) : libtorch::relu(input);
}
inline Tensor relu6(const Tensor& input, const ActivationFuncOptions& how = {}) {
  return how.inplace() ? libtorch::relu6_(input) : libtorch::relu6(input);
}
inline Tensor selu(const Tensor& input, const ActivationFuncOptions& how = {}) {
  return how.inplace() ? libtorch::selu_(input) : libtorch::selu(input);
}

struct LeakyReLUFuncOptions {
  RUSHLIGHT_TORCH_OPTION(LeakyReLUFuncOptions, double, negative_slope, 0.01)
  RUSHLIGHT_TORCH_OPTION(LeakyReLUFuncOptions, bool, inplace, false)
};
inline Tensor leaky_relu(const Tensor& input, const LeakyReLUFuncOptions& how = {}) {
  return how.inplace() ? libtorch::leaky_relu_(input, how.negative_slope())
                       : libtorch::leaky_relu(input, how.negative_slope());
}

struct ELUFuncOptions {
  RUSHLIGHT_TORCH_OPTION(ELUFuncOptions, double, alpha, 1)
  RUSHLIGHT_TORCH_OPTION(ELUFuncOptions, bool, inplace, false)
};
inline Tensor elu(const Tensor& input, const ELUFuncOptions& how = {}) {
  return how.inplace() ? libtorch::elu_(input, how.alpha()) : libtorch::elu(input, how.alpha());
}

struct HardtanhFuncOptions {
  RUSHLIGHT_TORCH_OPTION(HardtanhFuncOptions, double, min_val, -1)
  RUSHLIGHT_TORCH_OPTION(HardtanhFuncOptions, double, max_val, 1)
  RUSHLIGHT_TORCH_OPTION(HardtanhFuncOptions, bool, inplace, false)
};
inline Tensor hardtanh(const Tensor& input, const HardtanhFuncOptions& how = {}) {
  return how.inplace() ? libtorch::hardtanh_(input, how.min_val(), how.max_val())
                       : libtorch::hardtanh(input, how.min_val(), how.max_val());
}

struct GELUFuncOptions {
  RUSHLIGHT_TORCH_OPTION(GELUFuncOptions, std::string, approximate, "none")
};
inline Tensor gelu(const Tensor& input, const GELUFuncOptions& how = {}) {
  return libtorch::gelu(input, how.approximate());
}

struct SoftplusFuncOptions {
  RUSHLIGHT_TORCH_OPTION(SoftplusFuncOptions, double, beta, 1)
  RUSHLIGHT_TORCH_OPTION(SoftplusFuncOptions, double, threshold, 20)
};
inline Tensor softplus(const Tensor& input, const SoftplusFuncOptions& how = {}) {
  return libtorch::softplus(input, how.beta(), how.threshold());
}

struct GLUFuncOptions {
  GLUFuncOptions(int64_t dim = -1) : dim_(dim) {}
  RUSHLIGHT_TORCH_OPTION(GLUFuncOptions, int64_t, dim, -1)
};
inline Tensor glu(const Tensor& input, const GLUFuncOptions& how = {}) {
  return libtorch::glu(input, how.dim());
}
inline Tensor logsigmoid(const Tensor& input) { return log_sigmoid(input); }

struct DropoutFuncOptions {
  RUSHLIGHT_TORCH_OPTION(DropoutFuncOptions, double, p, 0.5)
  RUSHLIGHT_TORCH_OPTION(DropoutFuncOptions, bool, training, true)
  RUSHLIGHT_TORCH_OPTION(DropoutFuncOptions, bool, inplace, false)
};
inline Tensor dropout(const Tensor& input, const DropoutFuncOptions& how = {}) {
  return how.inplace() ? dropout_(input, how.p(), how.training())
                       : libtorch::dropout(input, how.p(), how.training());
}

struct LayerNormFuncOptions {
  LayerNormFuncOptions(std::vector<int64_t> shape) : normalized_shape_(std::move(shape)) {}
  RUSHLIGHT_TORCH_OPTION(LayerNormFuncOptions, std::vector<int64_t>, normalized_shape, )
  RUSHLIGHT_TORCH_OPTION(LayerNormFuncOptions, Tensor, weight, )
  RUSHLIGHT_TORCH_OPTION(LayerNormFuncOptions, Tensor, bias, )
  RUSHLIGHT_TORCH_OPTION(LayerNormFuncOptions, double, eps, 1e-5)
};
inline Tensor layer_norm(const Tensor& input, const LayerNormFuncOptions& how) {
  return libtorch::layer_norm(input, how.normalized_shape(), how.weight(), how.bias(), how.eps());
}

struct GroupNormFuncOptions {
  GroupNormFuncOptions(int64_t groups) : num_groups_(groups) {}
  RUSHLIGHT_TORCH_OPTION(GroupNormFuncOptions, int64_t, num_groups, 1)
  RUSHLIGHT_TORCH_OPTION(GroupNormFuncOptions, Tensor, weight, )
  RUSHLIGHT_TORCH_OPTION(GroupNormFuncOptions, Tensor, bias, )
  RUSHLIGHT_TORCH_OPTION(GroupNormFuncOptions, double, eps, 1e-5)
};
inline Tensor group_norm(const Tensor& input, const GroupNormFuncOptions& how) {
  return libtorch::group_norm(input, how.num_groups(), how.weight(), how.bias(), how.eps());
}

struct BatchNormFuncOptions {
  RUSHLIGHT_TORCH_OPTION(BatchNormFuncOptions, Tensor, weight, )
  RUSHLIGHT_TORCH_OPTION(BatchNormFuncOptions, Tensor, bias, )
  RUSHLIGHT_TORCH_OPTION(BatchNormFuncOptions, double, eps, 1e-5)
  RUSHLIGHT_TORCH_OPTION(BatchNormFuncOptions, bool, training, false)
  RUSHLIGHT_TORCH_OPTION(BatchNormFuncOptions, double, momentum, 0.1)
};
inline Tensor batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                         const BatchNormFuncOptions& how = {}) {
  return libtorch::batch_norm(input, how.weight(), how.bias(), running_mean, running_var,
                              how.training(), how.momentum(), how.eps(), true);
}

inline Tensor embedding(const Tensor& input, const Tensor& weight) {
  return libtorch::embedding(weight, input);
}

struct PairwiseDistanceFuncOptions {
  RUSHLIGHT_TORCH_OPTION(PairwiseDistanceFuncOptions, double, p, 2)
  RUSHLIGHT_TORCH_OPTION(PairwiseDistanceFuncOptions, double, eps, 1e-6)
  RUSHLIGHT_TORCH_OPTION(PairwiseDistanceFuncOptions, bool, keepdim, false)
};
inline Tensor pairwise_distance(const Tensor& x1, const Tensor& x2,
                                const PairwiseDistanceFuncOptions& how = {}) {
  return libtorch::pairwise_distance(x1, x2, how.p(), how.eps(), how.keepdim());
}

struct LossFuncOptions {
  LossFuncOptions(Mode reduction = kMean) : reduction_(reduction) {}
  RUSHLIGHT_TORCH_OPTION(LossFuncOptions, Mode, reduction, kMean)
};
using MSELossFuncOptions = LossFuncOptions;
using L1LossFuncOptions = LossFuncOptions;
inline Tensor mse_loss(const Tensor& input, const Tensor& target, const LossFuncOptions& how = {}) {
  return libtorch::mse_loss(input, target, how.reduction().position_in({kNone, kMean, kSum}));
}
inline Tensor l1_loss(const Tensor& input, const Tensor& target, const LossFuncOptions& how = {}) {
  return libtorch::l1_loss(input, target, how.reduction().position_in({kNone, kMean, kSum}));
}

struct CrossEntropyFuncOptions {
  RUSHLIGHT_TORCH_OPTION(CrossEntropyFuncOptions, Tensor, weight, )
  RUSHLIGHT_TORCH_OPTION(CrossEntropyFuncOptions, int64_t, ignore_index, -100)
  RUSHLIGHT_TORCH_OPTION(CrossEntropyFuncOptions, Mode, reduction, kMean)
  RUSHLIGHT_TORCH_OPTION(CrossEntropyFuncOptions, double, label_smoothing, 0)
};
using NLLLossFuncOptions = CrossEntropyFuncOptions;
inline Tensor cross_entropy(const Tensor& input, const Tensor& target,
                            const CrossEntropyFuncOptions& how = {}) {
  return cross_entropy_loss(input, target, how.weight(),
                            how.reduction().position_in({kNone, kMean, kSum}), how.ignore_index(),
                            how.label_smoothing());
}
inline Tensor nll_loss(const Tensor& input, const Tensor& target,
                       const NLLLossFuncOptions& how = {}) {
  return nll_loss_nd(input, target, how.weight(), how.reduction().position_in({kNone, kMean, kSum}),
                     how.ignore_index());
}

}  // namespace rushlight::libtorch::nn::functional
