#include "ops/nn/convolution.h"
#include "passes/layer.h"
#include "passes/layout_kernel.h"
#include "prims/backend.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::passes {
namespace {

namespace fused = prims::fused;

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
    fused::Epilogue epilogue{{}, layer_.activation ? &*layer_.activation : nullptr, layer_.scale};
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

class PerChannelKernel final : public LayoutKernel {
 public:
  PerChannelKernel(std::string name, Layer layer)
      : LayoutKernel(std::move(name)), layer_(std::move(layer)) {
    const DType dtype = layer_.weight.dtype();
    prims::Term term = formula_.input(0, dtype);
    term = term * formula_.input(1, dtype);
    term = term + formula_.input(2, dtype);
    formula_.finish(layer_.activation ? formula_.splice(*layer_.activation, {term}) : term);
  }

 private:
  Tensor compute(const ops::Call& call) const override {
    const Tensor& input = call.input(0).as_tensor();
    if (input.dim() < 2 || input.size(1) != layer_.weight.size(0) ||
        input.dtype() != layer_.weight.dtype() || input.device() != layer_.weight.device() ||
        input.numel() == 0 || prims::needs_history({input}) ||
        !(is_relaid(input) || input.is_contiguous())) {
      return {};
    }
    Dims sizes(input.sizes().size() - 1, 1);
    sizes[0] = input.size(1);
    const auto along_channels = [&](const Tensor& vector) {
      return prims::view(vector, sizes, contiguous_strides(sizes), 0);
    };
    const bool stays_relaid = relays() && is_relaid(input);
    Tensor result = prims::Placement::of({input}).allocate(
        input.sizes(), stays_relaid ? Dims(input.strides()) : contiguous_strides(input.sizes()),
        input.dtype());
    prims::evaluate_into(result, formula_,
                         {input, along_channels(layer_.weight), along_channels(layer_.bias)});
    if (stays_relaid) present_as_contiguous(result);
    return result;
  }

  Layer layer_;
  prims::Expression formula_;
};

}  // namespace

std::shared_ptr<ir::FusedKernel> make_layer_kernel(std::string name, Layer layer) {
  if (layer.is_per_channel())
    return std::make_shared<PerChannelKernel>(std::move(name), std::move(layer));
  return std::make_shared<LayerKernel>(std::move(name), std::move(layer));
}

}  // namespace rl::passes
