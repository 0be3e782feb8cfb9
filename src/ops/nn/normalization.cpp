#include <algorithm>
#include <cfloat>

#include "base/text.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/complex.h"
#include "prims/fused.h"
#include "prims/memory.h"
#include "prims/normalization.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

namespace fused = prims::fused;
using ResultAndStatistics = std::tuple<Tensor, Tensor, Tensor>;

/// In the compute type, and with the rank of the tensor that they describe.
struct Moments {
  Tensor mean;
  Tensor variance;
};

int64_t count_along(const Tensor& input, uint64_t dims) {
  Dims sizes;
  for (int64_t dim = 0; dim < input.dim(); ++dim) {
    if ((dims >> dim & 1) != 0) sizes.push_back(input.sizes()[dim]);
  }
  return element_count(sizes);
}

Tensor mean_along(const Tensor& input, uint64_t dims) {
  const int64_t count = count_along(input, dims);
  return prims::map([&](Term sum) { return sum / count; },
                    prims::reduce(prims::Reduction::kSum, input, dims));
}

Moments moments(const Tensor& input, uint64_t dims) {
  if (fused::has_moments(input)) {
    const fused::Moments found = fused::moments(input, dims);
    const DType dtype = compute_dtype(input.dtype());
    const int64_t count = count_along(input, dims);
    return {prims::convert_element_type(found.mean, dtype),
            prims::map([&](Term spread) { return (spread / count).to(dtype); }, found.spread)};
  }
  Tensor mean = mean_along(input, dims);
  const auto squared_gap = [](Term x, Term centre) {
    const Term gap = x - centre;
    return gap * gap;
  };
  return {mean, mean_along(prims::map(squared_gap, input, mean), dims)};
}

Tensor inverse_deviation(const Tensor& variance, double epsilon) {
  return prims::map([&](Term v) { return 1 / sqrt(v + epsilon); }, variance);
}

/// (input - mean) * scale * weight + bias, without the operands that are undefined.
Tensor normalize(const Tensor& input, const Tensor& mean, const Tensor& scale, const Tensor& weight,
                 const Tensor& bias) {
  prims::Expression expression;
  SmallVector<Operand, 5> operands{input};
  Term result = expression.input(0, input.dtype());
  const auto step = [&](ScalarOp op, const Tensor& operand) {
    if (!operand.defined()) return;
    const Term term = expression.input(operands.size(), operand.dtype());
    result = apply(op, result, term.to(compute_dtype(input.dtype())));
    operands.push_back(operand);
  };
  step(ScalarOp::kSub, mean);
  step(ScalarOp::kMul, scale);
  step(ScalarOp::kMul, weight);
  step(ScalarOp::kAdd, bias);
  expression.finish(result.to(input.dtype()));
  return prims::evaluate(expression, operands);
}

/// The same in two steps over the input, as PyTorch applies running statistics.
Tensor normalize_folded(const Tensor& input, const Tensor& mean, const Tensor& scale,
                        const Tensor& weight, const Tensor& bias) {
  const Tensor factor = weight.defined() ? normalize(scale, {}, {}, weight, {}) : scale;
  const Tensor shift =
      prims::map([](Term f, Term m) { return -(f * m.to(f.dtype())); }, factor, mean);
  return normalize(input, {}, factor, {},
                   bias.defined() ? normalize(shift, {}, {}, {}, bias) : shift);
}

/// A float16 or bfloat16 input may have float32 parameters. Returns the dtype that they have.
DType parameter_dtype(const Tensor& input, Operands parameters, std::string_view name) {
  check_floating(input, name);
  DType dtype = input.dtype();
  for (const Operand parameter : parameters) {
    if (!parameter->defined()) continue;
    if (parameter->dtype() != compute_dtype(input.dtype())) {
      check_same_dtype(input, parameter, "the parameters of its normalization");
    }
    dtype = parameter->dtype();
  }
  return dtype;
}

void check_channels(const Tensor& input, Operands parameters, std::string_view name) {
  RL_CHECK(input.dim() >= 2, "{} expected at least 2 dimensions, but got {}", name,
           describe(input));
  for (const Operand parameter : parameters) {
    RL_CHECK(!parameter->defined() || parameter->numel() == input.size(1),
             "the parameters of {} should contain {} elements, one for each channel, but one is {}",
             name, input.size(1), describe(parameter));
  }
}

Tensor per_channel(const Tensor& parameter, const Tensor& input) {
  return parameter.defined() ? placed_at(flatten(parameter), 1, input.dim()) : parameter;
}

/// The operands that batch and instance normalization share.
struct ChannelNorm {
  /// Moves the running statistics towards moments that were each taken over `count` elements.
  void update(const Moments& seen, int64_t count, double momentum) const {
    const auto blend = [&](const Tensor& running, const Tensor& observed, double correction) {
      if (!running.defined()) return;
      const auto mix = [&](Term old, Term now) {
        return old * (1 - momentum) + now * correction * momentum;
      };
      const Tensor average = reshape(mean_along(observed, dim_bits(0, 1)), running.sizes());
      prims::copy_into(running, prims::map(mix, running, average));
    };
    blend(running_mean, seen.mean, 1);
    blend(running_var, seen.variance, double(count) / double(count - 1));
  }

  /// By the moments along `dims`, or by the running statistics if there are no `dims`.
  ResultAndStatistics run(std::optional<uint64_t> dims, double momentum, double epsilon) const {
    const std::initializer_list<Operand> parameters{weight, bias, running_mean, running_var};
    check_channels(input, parameters, name);
    const DType saved_dtype = parameter_dtype(input, parameters, name);
    RL_CHECK(dims || (running_mean.defined() && running_var.defined()),
             "{} needs running_mean and running_var in evaluation mode", name);
    const Moments seen =
        dims ? moments(input, *dims)
             : Moments{per_channel(running_mean, input), per_channel(running_var, input)};
    if (dims && input.numel() > 0) update(seen, count_along(input, *dims), momentum);
    const Tensor scale = inverse_deviation(seen.variance, epsilon);
    const auto apply_to_input =
        dims || prims::needs_history(parameters) ? normalize : normalize_folded;
    return {apply_to_input(input, seen.mean, scale, per_channel(weight, input),
                           per_channel(bias, input)),
            prims::convert_element_type(seen.mean, saved_dtype),
            prims::convert_element_type(scale, saved_dtype)};
  }

  std::string_view name;
  const Tensor& input;
  const Tensor& weight;
  const Tensor& bias;
  const Tensor& running_mean;
  const Tensor& running_var;
};

ResultAndStatistics native_batch_norm(const Tensor& input, const OptionalTensor& weight,
                                      const OptionalTensor& bias,
                                      const OptionalTensor& running_mean,
                                      const OptionalTensor& running_var, bool training,
                                      double momentum, double epsilon) {
  std::optional<uint64_t> dims;
  if (training) dims = dim_bits(0, 1) | dim_bits(2, input.dim());
  const auto [result, mean, scale] =
      ChannelNorm{"batch_norm", input, weight, bias, running_mean, running_var}.run(dims, momentum,
                                                                                    epsilon);
  const auto saved = [&](const Tensor& statistic) {
    return training ? flatten(statistic) : prims::empty({0}, statistic.dtype(), input.device());
  };
  MemoryFormat format = MemoryFormat::kContiguous;
  if (!input.is_contiguous()) {
    format = input.dim() == 4 && is_channels_last(input)   ? MemoryFormat::kChannelsLast
             : input.dim() == 5 && is_channels_last(input) ? MemoryFormat::kChannelsLast3d
                                                           : suggested_format(input);
  }
  return {finished(result, input.dtype(), format), saved(mean), saved(scale)};
}

Tensor batch_norm(const Tensor& input, const OptionalTensor& weight, const OptionalTensor& bias,
                  const OptionalTensor& running_mean, const OptionalTensor& running_var,
                  bool training, double momentum, double epsilon, bool /*cudnn_enabled*/) {
  if (input.numel() == 0)
    return prims::nothing_from({input, weight, bias}, input.sizes(), input.dtype());
  return std::get<0>(native_batch_norm(input, weight, bias, running_mean, running_var, training,
                                       momentum, epsilon));
}

bool has_group_kernel(const Tensor& input, const Tensor& weight, const Tensor& bias) {
  const auto fits = [&](const Tensor& parameter) {
    return !parameter.defined() || parameter.sizes() == Ints{input.size(1)};
  };
  return input.dim() > 2 && fits(weight) && fits(bias) &&
         prims::offered(prims::Offer::kMoments, {input, weight, bias});
}

Tensor instance_norm(const Tensor& input, const OptionalTensor& weight, const OptionalTensor& bias,
                     const OptionalTensor& running_mean, const OptionalTensor& running_var,
                     bool use_input_stats, double momentum, double epsilon,
                     bool /*cudnn_enabled*/) {
  std::optional<uint64_t> dims;
  if (use_input_stats) dims = dim_bits(2, input.dim());
  if (use_input_stats && !running_mean.defined() && !running_var.defined() &&
      has_group_kernel(input, weight, bias)) {
    return fused::group_norm(input, input.size(1), weight, bias, epsilon,
                             MemoryFormat::kContiguous);
  }
  const ChannelNorm norm{"instance_norm", input, weight, bias, running_mean, running_var};
  return finished(std::get<0>(norm.run(dims, momentum, epsilon)), input.dtype());
}

/// Returns the dimensions that `shape` names.
uint64_t check_trailing(const Tensor& input, Ints shape, Operands parameters) {
  RL_CHECK(!shape.empty() && shape.size() <= input.sizes().size() &&
               input.sizes().last(shape.size()) == shape,
           "normalized_shape {} must be the last sizes of the input {}", to_string(shape),
           describe(input));
  for (const Operand parameter : parameters) {
    RL_CHECK(!parameter->defined() || parameter->sizes() == shape,
             "expected a weight and a bias of the normalized_shape {}, but got {}",
             to_string(shape), describe(parameter));
  }
  return dim_bits(input.dim() - static_cast<int64_t>(shape.size()), input.dim());
}

ResultAndStatistics native_layer_norm(const Tensor& input, Ints shape, const OptionalTensor& weight,
                                      const OptionalTensor& bias, double epsilon) {
  const uint64_t dims = check_trailing(input, shape, {weight, bias});
  const DType saved_dtype = parameter_dtype(input, {weight, bias}, "layer_norm");
  Moments seen = moments(input, dims);
  if (input.numel() == 0)
    seen.mean = prims::nothing_from({input}, seen.mean.sizes(), seen.mean.dtype());
  const Tensor scale = inverse_deviation(seen.variance, epsilon);
  return {finished(normalize(input, seen.mean, scale, weight, bias), input.dtype()),
          finished(seen.mean, saved_dtype), finished(scale, saved_dtype)};
}

Tensor layer_norm(const Tensor& input, Ints shape, const OptionalTensor& weight,
                  const OptionalTensor& bias, double epsilon, bool cudnn_enable) {
  check_trailing(input, shape, {weight, bias});
  if (prims::offered(prims::Offer::kLayerNorm, {input, weight, bias})) {
    return fused::layer_norm(input, shape.size(), weight, bias, epsilon);
  }
  if (!is_narrow_float(input.dtype())) {
    return std::get<0>(native_layer_norm(input, shape, weight, bias, epsilon));
  }
  parameter_dtype(input, {weight, bias}, "layer_norm");
  return finished(
      layer_norm(widened(input), shape, widened(weight), widened(bias), epsilon, cudnn_enable),
      input.dtype());
}

Tensor rms_norm(const Tensor& input, Ints shape, const OptionalTensor& weight,
                std::optional<double> epsilon) {
  const uint64_t dims = check_trailing(input, shape, {weight});
  if (!is_complex(input.dtype())) check_floating(input, "rms_norm");
  const double least =
      prims::real_dtype(input.dtype()) == DType::kFloat64 ? DBL_EPSILON : FLT_EPSILON;
  if (input.is_contiguous() && prims::offered(prims::Offer::kMoments, {input, weight})) {
    return finished(fused::rms_norm(input, shape.size(), weight, epsilon.value_or(least)),
                    input.dtype(), suggested_format(input));
  }
  const Tensor mean_square = mean_along(prims::map([](Term x) { return x * x; }, input), dims);
  const Tensor scale = inverse_deviation(mean_square, epsilon.value_or(least));
  return finished(normalize(input, {}, scale, weight, {}), input.dtype(), suggested_format(input));
}

ResultAndStatistics grouped_norm(const Tensor& input, int64_t groups, const Tensor& weight,
                                 const Tensor& bias, double epsilon) {
  check_channels(input, {weight, bias}, "group_norm");
  const DType saved_dtype = parameter_dtype(input, {weight, bias}, "group_norm");
  RL_CHECK(groups > 0 && input.size(1) % groups == 0,
           "the channels of {} must be divisible by num_groups, which is {}", describe(input),
           groups);
  const Dims split{groups, input.size(1) / groups};
  const Tensor grouped = unflatten(input, 1, split);
  const Moments seen = moments(grouped, dim_bits(2, grouped.dim()));
  const Tensor scale = inverse_deviation(seen.variance, epsilon);
  // With a number for each channel, the last pass has the input's shape, and fuses with the next.
  Dims sizes(input.dim(), 1);
  std::copy_n(input.sizes().begin(), 2, sizes.begin());
  const auto for_channels = [&](const Tensor& statistic) {
    Dims repeated(statistic.sizes());
    repeated[2] = split[1];
    return reshape(expand(statistic, repeated), sizes);
  };
  const Tensor result = normalize(input, for_channels(seen.mean), for_channels(scale),
                                  per_channel(weight, input), per_channel(bias, input));
  return {finished(result, input.dtype(), suggested_format(input)),
          finished(flatten(seen.mean, 1), saved_dtype), finished(flatten(scale, 1), saved_dtype)};
}

Tensor group_norm(const Tensor& input, int64_t groups, const OptionalTensor& weight,
                  const OptionalTensor& bias, double epsilon, bool cudnn_enabled) {
  // The composed form is the faster for long rows, but channels-last rows are short.
  if (is_narrow_float(input.dtype()) && input.device().is_cpu() &&
      suggested_format(input) != MemoryFormat::kContiguous) {
    parameter_dtype(input, {weight, bias}, "group_norm");
    return finished(
        group_norm(widened(input), groups, widened(weight), widened(bias), epsilon, cudnn_enabled),
        input.dtype(), suggested_format(input));
  }
  if (groups > 0 && has_group_kernel(input, weight, bias) && input.size(1) % groups == 0)
    return fused::group_norm(input, groups, weight, bias, epsilon, suggested_format(input));
  return std::get<0>(grouped_norm(input, groups, weight, bias, epsilon));
}

ResultAndStatistics native_group_norm(const Tensor& input, const OptionalTensor& weight,
                                      const OptionalTensor& bias, int64_t batch, int64_t channels,
                                      int64_t area, int64_t groups, double epsilon) {
  const auto [result, mean, scale] =
      grouped_norm(reshape(input, {batch, channels, area}), groups, weight, bias, epsilon);
  return {finished(view(result, input.sizes()), input.dtype(), suggested_format(input)), mean,
          scale};
}

/// `direction` with the length `magnitude` along every dimension but `dim`; -1 spares none.
Tensor weight_norm(const Tensor& direction, const Tensor& magnitude, int64_t dim) {
  check_floating(direction, "_weight_norm");
  uint64_t dims = dim_bits(0, direction.dim());
  if (dim != -1) dims &= ~(uint64_t{1} << wrap_dim(dim, direction.dim()));
  const Tensor squares = prims::reduce(prims::Reduction::kSum,
                                       prims::map([](Term v) { return v * v; }, direction), dims);
  return finished(normalize(direction, {}, inverse_deviation(squares, 0), magnitude, {}),
                  direction.dtype());
}

}  // namespace

#define RL_CHANNEL_NORM_TENSORS                                             \
  "(Tensor input, Tensor? weight, Tensor? bias, Tensor(a!)? running_mean, " \
  "Tensor(b!)? running_var, "

void declare_normalization(Registry& registry) {
  registry.add("aten::batch_norm" RL_CHANNEL_NORM_TENSORS
               "bool training, float momentum, float eps, bool cudnn_enabled) -> Tensor",
               batch_norm, kKeepsRank | kInertUnlessTraining);
  registry.add("aten::native_batch_norm" RL_CHANNEL_NORM_TENSORS
               "bool training, float momentum, float eps) -> (Tensor, Tensor, Tensor)",
               native_batch_norm, kInertUnlessTraining);
  registry.add("aten::instance_norm" RL_CHANNEL_NORM_TENSORS
               "bool use_input_stats, float momentum, float eps, bool cudnn_enabled) -> Tensor",
               instance_norm, kKeepsRank | kInertUnlessTraining);
  registry.add(
      "aten::layer_norm(Tensor input, int[] normalized_shape, Tensor? weight=None, "
      "Tensor? bias=None, float eps=1e-05, bool cudnn_enable=True) -> Tensor",
      layer_norm, kKeepsRank);
  registry.add(
      "aten::native_layer_norm(Tensor input, int[] normalized_shape, Tensor? weight, Tensor? bias, "
      "float eps) -> (Tensor, Tensor, Tensor)",
      native_layer_norm, kKeepsRank);
  registry.add(
      "aten::rms_norm(Tensor input, int[] normalized_shape, Tensor? weight=None, float? eps=None) "
      "-> Tensor",
      rms_norm, kKeepsRank);
  registry.add(
      "aten::group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None, "
      "float eps=1e-05, bool cudnn_enabled=True) -> Tensor",
      group_norm, kKeepsRank);
  registry.add(
      "aten::native_group_norm(Tensor input, Tensor? weight, Tensor? bias, int N, int C, int HxW, "
      "int group, float eps) -> (Tensor, Tensor, Tensor)",
      native_group_norm);
  registry.add("aten::_weight_norm(Tensor v, Tensor g, int dim=0) -> Tensor", weight_norm);
}

}  // namespace rl::ops::nn
