#include "ops/quantized/layers.h"

#include "base/checked.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/nn/convolution.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/int8.h"
#include "tensor/geometry.h"

namespace rl::ops::quantized {
namespace {

/// One call of a layer, by a kernel or composed.
class LayerCall {
 public:
  LayerCall(const Tensor& input, const Tensor& weight, const Tensor& bias, const Mode& mode,
            bool may_take_kernel = true)
      : layer{{.relu = mode.relu}, weight, bias}, input_(input), mode_(mode) {
    if (!mode.takes_codes) {
      layer.highest_code = mode.reduce_range ? UINT8_MAX / 2 : UINT8_MAX;
      if (may_take_kernel && has_kernel()) return;
      const prims::int8::Choice choice =
          choose_quantization(input, DType::kQUInt8, mode.reduce_range);
      layer.input = {static_cast<float>(choice.scale), static_cast<int32_t>(choice.zero_point)};
      return;
    }
    layer.input = affine_of(per_tensor_quantizer(input));
    if (mode.output) layer.output = affine_of(*mode.output);
  }

  bool has_kernel() const {
    const Tensor& weight = layer.weight;
    return input_.dtype() == (mode_.takes_codes ? DType::kQUInt8 : DType::kFloat32) &&
           prims::int8::offered({input_, weight, layer.bias}) &&
           quantizer_of(weight).is_symmetric &&
           weight.numel() / weight.size(0) <= prims::int8::kMostDepth;
  }
  Tensor kernel_input() const { return mode_.takes_codes ? codes_of(input_) : input_; }
  Tensor from_kernel(const Tensor& result) const {
    return mode_.output ? with_quantizer(result, *mode_.output) : result;
  }

  /// The input's codes less their zero point, as float32.
  Tensor centered_input() const {
    if (mode_.takes_codes) return centered_codes(input_);
    const auto center = [affine = layer.input](Term x) {
      const Term code = apply(ScalarOp::kRound, x * (1 / affine.scale) + affine.zero_point);
      return minimum(maximum(code, 0), UINT8_MAX) - affine.zero_point;
    };
    return prims::map(center, input_);
  }

  /// From sums of products of centered codes, whose outputs lie along `axis`.
  Tensor from_sums(const Tensor& sums, int64_t axis) const {
    const auto along = [&](const Tensor& vector) { return along_dim(vector, axis, sums.dim()); };
    const Tensor scales =
        along(as_vector(quantizer_of(layer.weight).scales, DType::kFloat32, sums.device()));
    const Tensor bias =
        layer.bias.defined() ? along(layer.bias) : prims::full({}, 0, DType::kFloat32, kCpu);
    const auto finish = [&](Term sum, Term scale, Term shift) {
      const Term step = scale * layer.input.scale;
      if (layer.output) {
        return apply(ScalarOp::kRound, (sum + shift / step) * (step / layer.output->scale));
      }
      return layer.relu ? maximum(sum * step + shift, 0) : sum * step + shift;
    };
    Tensor result = prims::map(finish, sums, scales, bias);
    if (!layer.output) return result;
    return from_centered_codes(result, *mode_.output, input_.dtype(), layer.relu);
  }

  prims::int8::Layer layer;

 private:
  prims::int8::Affine affine_of(const Quantizer& quantizer) const {
    return {static_cast<float>(quantizer.scales[0]),
            checked_zero_point(quantizer.zero_points[0], input_.dtype())};
  }

  const Tensor& input_;
  const Mode& mode_;
};

Tensor sums_of_convolution(const LayerCall& call, const Geometry& geometry) {
  Dims strides;
  Dims paddings;
  Dims dilations;
  for (const nn::WindowAxis& axis : geometry.window) {
    strides.push_back(axis.stride);
    paddings.push_back(axis.padding);
    dilations.push_back(axis.dilation);
  }
  const Tensor sums = nn::convolution(call.centered_input(), centered_codes(call.layer.weight), {},
                                      strides, paddings, dilations, geometry.transposed,
                                      geometry.output_padding, geometry.groups);
  return nn::finished(sums, DType::kFloat32, channels_last_strides(sums.sizes()));
}

}  // namespace

void check_layer(const Tensor& weight, int64_t rank, int64_t output_axis, const Tensor& bias) {
  RL_CHECK(weight.dtype() == DType::kQInt8 && weight.dim() == rank,
           "expected a qint8 weight with {} dimensions, but got {}", rank, describe(weight));
  const Quantizer& quantizer = quantizer_of(weight);
  RL_CHECK(quantizer.is_per_tensor() || quantizer.axis == output_axis,
           "the scales of a weight must lie along its outputs, in dimension {}", output_axis);
  RL_CHECK(!bias.defined() || (bias.dtype() == DType::kFloat32 && bias.dim() == 1),
           "the bias of a quantized layer must be a float32 vector, but is {}", describe(bias));
}

Tensor int8_linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
                   const Mode& mode) {
  check_layer(weight, 2, 0, bias);
  RL_CHECK(input.dim() >= 1 && input.size(-1) == weight.size(1) &&
               (!bias.defined() || bias.size(0) == weight.size(0)),
           "a quantized linear layer with the weight {} and {} biases cannot take {}",
           describe(weight), bias.defined() ? bias.size(0) : 0, describe(input));
  const LayerCall call(input, weight, bias, mode);
  if (!call.has_kernel()) {
    return call.from_sums(linear(call.centered_input(), centered_codes(weight)), input.dim() - 1);
  }
  Dims sizes(input.sizes());
  sizes.back() = weight.size(0);
  return call.from_kernel(prims::int8::linear(call.kernel_input(), call.layer, sizes));
}

Tensor int8_convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                        const Geometry& geometry, const Mode& mode) {
  const auto rank = static_cast<int64_t>(geometry.window.size()) + 2;
  const int64_t groups = geometry.groups;
  check_layer(weight, rank, geometry.transposed ? 1 : 0, bias);
  RL_CHECK(groups > 0 && weight.size(0) % groups == 0, "{} groups do not suit the weight {}",
           groups, describe(weight));
  const int64_t grouped = checked_mul(weight.size(1), groups);
  const int64_t outputs = geometry.transposed ? grouped : weight.size(0);
  RL_CHECK(input.dim() == rank &&
               input.size(1) == (geometry.transposed ? weight.size(0) : grouped) &&
               (!bias.defined() || bias.size(0) == outputs),
           "a quantized convolution with the weight {}, {} biases and {} group(s) cannot take {}",
           describe(weight), bias.defined() ? bias.size(0) : 0, groups, describe(input));
  const bool is_plain = rank == 4 && !geometry.transposed;
  LayerCall call(input, weight, bias, mode, is_plain);
  if (!is_plain || !call.has_kernel()) {
    return call.from_sums(sums_of_convolution(call, geometry), 1);
  }
  call.layer.window = nn::kernel_window(geometry.window);
  call.layer.groups = groups;
  const Dims sizes{input.size(0), outputs, geometry.window[0].places(input.size(2)),
                   geometry.window[1].places(input.size(3))};
  return call.from_kernel(prims::int8::convolution(call.kernel_input(), call.layer, sizes));
}

Tensor dynamic_linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
                      bool reduce_range, bool relu) {
  if (is_quantized(weight.dtype())) {
    return int8_linear(input, weight, bias, Mode::dynamic(reduce_range, relu));
  }
  const Tensor result = linear(input, weight, bias);
  return relu ? prims::map([](Term x) { return maximum(x, 0); }, result) : result;
}

}  // namespace rl::ops::quantized
