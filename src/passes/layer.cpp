#include "passes/layer.h"

#include <algorithm>

#include "ir/alias_analysis.h"
#include "ops/aten/views.h"
#include "ops/nn/convolution.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::passes {
namespace {

namespace fused = prims::fused;
using ir::Node;
using ir::Var;
using prims::Term;

/// The arguments of a call by name, where they are frozen.
class FrozenArguments {
 public:
  FrozenArguments(const Node& call, const Assumptions& assumptions, size_t input_position = 0)
      : call_(call) {
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      const Value* constant = ir::constant_of(call.inputs[i]);
      complete_ &= i == input_position || (constant != nullptr && assumptions.is_frozen(*constant));
      complete_ &=
          constant == nullptr || !constant->is_tensor() || !is_sparse(constant->as_tensor());
    }
  }

  /// Whether all but the input are. The rest may be asked only then.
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
  bool complete_ = true;
};

bool read_window(const Value& list, int64_t axes, fused::Window::Pair& pair) {
  if (!list.is(Value::Tag::kList)) return false;
  const Values& items = list.as<List>().items;
  if (items.size() != 1 && static_cast<int64_t>(items.size()) != axes) return false;
  pair[1] = items.back().as_int();
  if (axes == 2) pair[0] = items.front().as_int();
  return true;
}

/// Makes the constant that a call adds to a linear layer its bias, if it can be that.
bool fold_bias(const Var* term, const Assumptions& assumptions, Layer& layer) {
  const Value* constant = ir::constant_of(term);
  if (layer.weight.dim() != 2 || layer.bias.defined() || constant == nullptr ||
      !constant->is_tensor() || !assumptions.is_frozen(*constant) ||
      constant->as_tensor().sizes() != layer.weight.sizes().first(1) ||
      !prims::offered(prims::Offer::kLinear, {layer.weight, constant->as_tensor()})) {
    return false;
  }
  layer.bias = constant->as_tensor();
  return true;
}

/// mm, matmul and addmm, which take the transpose of a linear layer's weight.
std::optional<Layer> read_product(const Node& call, const Assumptions& assumptions) {
  const bool adds = call.calls("aten::addmm");
  const size_t position = adds ? 1 : 0;
  const FrozenArguments arguments(call, assumptions, position);
  if (ir::has_effects(call) || !arguments.complete() || call.inputs.size() != (adds ? 5 : 2))
    return std::nullopt;
  const Tensor& right = ir::constant_of(call.inputs[position + 1])->as_tensor();
  if (right.dim() != 2 || !prims::offered(prims::Offer::kLinear, {right})) return std::nullopt;
  Layer layer{.weight = ops::transpose(right, 0, 1),
              .rank = call.calls("aten::matmul") ? 0 : 2,
              .input_position = position};
  const bool is_plain =
      !adds || (arguments["beta"].is_identical(1) && arguments["alpha"].is_identical(1) &&
                fold_bias(call.inputs[0], assumptions, layer));
  return is_plain ? std::optional(std::move(layer)) : std::nullopt;
}

/// A batch norm with nothing before it to fold into is one that follows a factor of 1.
std::optional<Layer> read_batch_norm(const Node& call, const Assumptions& assumptions) {
  const FrozenArguments arguments(call, assumptions);
  const Tensor mean = arguments.complete() ? arguments.tensor("running_mean") : Tensor();
  if (!mean.defined() || mean.dim() != 1 || !is_floating(mean.dtype())) {
    return std::nullopt;
  }
  Layer layer{.weight = prims::full(mean.sizes(), 1, mean.dtype(), mean.device())};
  return fold_batch_norm(call, assumptions, layer) ? std::optional(std::move(layer)) : std::nullopt;
}

}  // namespace

std::optional<Layer> read_layer(const Node& call, const Assumptions& assumptions) {
  if (call.calls("aten::mm") || call.calls("aten::matmul") || call.calls("aten::addmm"))
    return read_product(call, assumptions);
  if (call.calls("aten::batch_norm")) return read_batch_norm(call, assumptions);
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
  const auto kernel = layer.is_convolution() ? prims::Offer::kConvolution : prims::Offer::kLinear;
  if (!prims::offered(kernel, {layer.weight, layer.bias}) ||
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
  // A copy, since the weight may be replaced below.
  const Dims channels(layer.weight.sizes().first(1));
  const DType dtype = layer.weight.dtype();
  // A shift that was rounded to a narrow type would no longer cancel the scaled mean.
  if (dtype != compute_dtype(dtype)) return false;
  const auto or_filled = [&](const Tensor& tensor, int value) {
    return tensor.defined() ? tensor : prims::full(channels, value, dtype, layer.weight.device());
  };
  const Tensor mean = arguments.tensor("running_mean");
  const Tensor variance = arguments.tensor("running_var");
  const Tensor gain = or_filled(arguments.tensor("weight"), 1);
  const Tensor shift = or_filled(arguments.tensor("bias"), 0);
  for (const Tensor* each : {&mean, &variance, &gain, &shift}) {
    if (!each->defined() || each->sizes() != Ints(channels) || each->dtype() != dtype ||
        each->device() != layer.weight.device()) {
      return false;
    }
  }
  const double epsilon = arguments["eps"].as_float();
  const Tensor scale =
      prims::map([&](Term g, Term v) { return 1 / apply(prims::ScalarOp::kSqrt, v + epsilon) * g; },
                 gain, variance);
  (layer.is_per_channel() ? layer.weight : layer.scale) = scale;
  layer.bias = prims::map([&](Term b, Term m, Term s, Term t) { return (b - m) * s + t; },
                          or_filled(layer.bias, 0), mean, scale, shift);
  // A plan that read anything else from outside its stretch could not be replayed.
  scale.storage().mark_constant();
  layer.bias.storage().mark_constant();
  layer.rank = layer.weight.dim();
  return true;
}

}  // namespace rl::passes
