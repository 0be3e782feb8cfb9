#include "passes/layer.h"

#include <algorithm>

#include "ir/alias_analysis.h"
#include "ops/nn/convolution.h"
#include "passes/layout_kernel.h"
#include "prims/backend.h"
#include "prims/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::passes {
namespace {

namespace fused = prims::fused;
using ir::Node;
using ir::Var;
using prims::Term;

class LayerKernel final : public LayoutKernel {
 public:
  LayerKernel(std::string name, Layer layer)
      : LayoutKernel(std::move(name)), layer_(std::move(layer)) {}

  bool prefers_channels_last() const override {
    const Tensor& weight = layer_.weight;
    return layer_.is_convolution() &&
           (!weight.has_data() ||
            prims::backend_for(weight.device()).prefers_channels_last(weight.dtype()));
  }

 private:
  Tensor compute(const ops::Call& call) const override {
    const Tensor& input = call.input(0).as_tensor();
    fused::Epilogue epilogue{{}, layer_.activation ? &*layer_.activation : nullptr};
    if (call.input_count > 1) epilogue.residual = call.input(1).as_tensor();
    const Tensor& residual = epilogue.residual;
    const auto kernel =
        layer_.is_convolution() ? fused::Kernel::kConvolution : fused::Kernel::kLinear;
    if ((layer_.rank != 0 && input.dim() != layer_.rank) ||
        !fused::offered(kernel, {input, layer_.weight, residual})) {
      return {};
    }
    // A sum takes its layout from both of its terms, so they must agree.
    const bool is_channels_last =
        layer_.has_channels_last_weight ||
        (layer_.is_convolution() && !is_relaid(input) && ops::nn::input_asks_channels_last(input));
    if (residual.defined() &&
        (is_relaid(residual)
             ? is_channels_last
             : !residual.is_contiguous(is_channels_last ? MemoryFormat::kChannelsLast
                                                        : MemoryFormat::kContiguous))) {
      return {};
    }
    if (!layer_.is_convolution()) return fused::linear(input, layer_.weight, layer_.bias, epilogue);
    Tensor result = fused::convolution(input, layer_.weight, layer_.bias, layer_.window,
                                       layer_.groups, is_channels_last || relays(), epilogue);
    if (!is_channels_last && relays()) present_as_contiguous(result);
    // Where both layouts fit, the operators that follow decide between their strides.
    return is_channels_last && result.is_contiguous() ? Tensor() : result;
  }

  Layer layer_;
};

/// The arguments of a call by name, where they are frozen.
class FrozenArguments {
 public:
  FrozenArguments(const Node& call, const Assumptions& assumptions) : call_(call) {
    complete_ = std::all_of(call.inputs.begin() + 1, call.inputs.end(), [&](const Var* input) {
      return ir::constant_of(input) != nullptr && assumptions.is_frozen(*ir::constant_of(input));
    });
  }

  /// Whether all but the first are. The rest may be asked only then.
  bool complete() const { return complete_; }
  /// None if the operator has no such argument.
  Value operator[](std::string_view name) const {
    const std::optional<size_t> index = call_.op->schema.find_argument(name);
    return index ? *ir::constant_of(call_.inputs[*index]) : Value();
  }
  Tensor tensor(std::string_view name) const {
    const Value value = (*this)[name];
    return value.is_none() ? Tensor() : value.as_tensor();
  }

 private:
  const Node& call_;
  bool complete_;
};

bool read_window(const Value& list, int64_t axes, fused::Window::Pair& pair) {
  if (!list.is(Value::Tag::kList)) return false;
  const Values& items = list.as<List>().items;
  if (items.size() != 1 && static_cast<int64_t>(items.size()) != axes) return false;
  pair[1] = items.back().as_int();
  if (axes == 2) pair[0] = items.front().as_int();
  return true;
}

}  // namespace

std::optional<Layer> read_layer(const Node& call, const Assumptions& assumptions) {
  const bool is_general = call.calls("aten::convolution") || call.calls("aten::_convolution");
  const int64_t rank = call.calls("aten::linear")   ? 2
                       : call.calls("aten::conv1d") ? 3
                       : call.calls("aten::conv2d") ? 4
                                                    : 0;
  if ((rank == 0 && !is_general) || ir::has_effects(call)) return std::nullopt;
  const FrozenArguments arguments(call, assumptions);
  if (!arguments.complete()) return std::nullopt;
  Layer layer{.weight = arguments.tensor("weight"), .bias = arguments.tensor("bias")};
  const int64_t dim = layer.weight.dim();
  if (is_general ? (dim != 3 && dim != 4) || arguments["transposed"].as_bool() : dim != rank)
    return std::nullopt;
  const auto kernel = layer.is_convolution() ? fused::Kernel::kConvolution : fused::Kernel::kLinear;
  if (!fused::offered(kernel, {layer.weight, layer.bias}) ||
      (layer.bias.defined() && layer.bias.sizes() != layer.weight.sizes().first(1))) {
    return std::nullopt;
  }
  if (!layer.is_convolution()) return layer;
  layer.rank = dim;
  layer.groups = arguments["groups"].as_int();
  layer.has_channels_last_weight = ops::nn::weight_asks_channels_last(layer.weight);
  // No memory format names such a line, so each operator that follows has its own rule for it.
  if (layer.has_channels_last_weight && dim == 3) return std::nullopt;
  const bool has_window = read_window(arguments["stride"], dim - 2, layer.window.stride) &&
                          read_window(arguments["padding"], dim - 2, layer.window.padding) &&
                          read_window(arguments["dilation"], dim - 2, layer.window.dilation);
  return has_window ? std::optional(std::move(layer)) : std::nullopt;
}

bool fold_batch_norm(const Node& norm, const Assumptions& assumptions, Layer& layer) {
  const FrozenArguments arguments(norm, assumptions);
  if (!arguments.complete() || ir::is_active(norm)) return false;
  const Ints channels = layer.weight.sizes().first(1);
  const DType dtype = layer.weight.dtype();
  const auto or_filled = [&](const Tensor& tensor, int value) {
    return tensor.defined() ? tensor : prims::full(channels, value, dtype, layer.weight.device());
  };
  const Tensor mean = arguments.tensor("running_mean");
  const Tensor variance = arguments.tensor("running_var");
  const Tensor gain = or_filled(arguments.tensor("weight"), 1);
  const Tensor shift = or_filled(arguments.tensor("bias"), 0);
  for (const Tensor* each : {&mean, &variance, &gain, &shift}) {
    if (!each->defined() || each->sizes() != channels || each->dtype() != dtype ||
        each->device() != layer.weight.device()) {
      return false;
    }
  }
  const double epsilon = arguments["eps"].as_float();
  const Tensor scale =
      prims::map([&](Term g, Term v) { return g / apply(prims::ScalarOp::kSqrt, v + epsilon); },
                 gain, variance);
  Dims along_outputs(layer.weight.sizes().size(), 1);
  along_outputs[0] = channels[0];
  layer.weight =
      prims::map([&](Term w, Term s) { return (w * s).to(dtype); }, layer.weight,
                 prims::view(scale, along_outputs, contiguous_strides(along_outputs), 0));
  layer.bias =
      prims::map([&](Term b, Term m, Term s, Term t) { return ((b - m) * s + t).to(dtype); },
                 or_filled(layer.bias, 0), mean, scale, shift);
  layer.weight.storage().mark_constant();
  layer.rank = layer.weight.dim();
  return true;
}

std::shared_ptr<ir::FusedKernel> make_layer_kernel(std::string name, Layer layer) {
  return std::make_shared<LayerKernel>(std::move(name), std::move(layer));
}

}  // namespace rl::passes
