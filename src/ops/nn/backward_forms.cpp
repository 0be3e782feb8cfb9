// Operators that a traced backward pass calls. Each runs its forward operator on the tape, so that
// no derivative is written twice.

#include "ops/aten/views.h"
#include "ops/nn/convolution.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/backward.h"
#include "prims/autograd/tape.h"
#include "prims/call_state.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

/// The first argument is the gradient of the result. Those of the forward operator follow, and the
/// results are the gradients of its first ones.
constexpr std::string_view kBackwardSchemas[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): a long schema is split
    "aten::_adaptive_avg_pool2d_backward(Tensor grad_output, Tensor self) -> Tensor",
    "aten::_adaptive_avg_pool3d_backward(Tensor grad_output, Tensor self) -> Tensor",
    "aten::avg_pool2d_backward(Tensor grad_output, Tensor self, int[2] kernel_size, int[2] stride, "
    "int[2] padding, bool ceil_mode, bool count_include_pad, int? divisor_override) -> Tensor",
    "aten::avg_pool3d_backward(Tensor grad_output, Tensor self, int[3] kernel_size, int[3] stride, "
    "int[3] padding, bool ceil_mode, bool count_include_pad, int? divisor_override) -> Tensor",
    "aten::convolution_backward(Tensor grad_output, Tensor input, Tensor weight, int[]? "
    "bias_sizes, int[] stride, int[] padding, int[] dilation, bool transposed, int[] "
    "output_padding, int groups, bool[3] output_mask) -> (Tensor?, Tensor?, Tensor?)",
    "aten::_cdist_backward(Tensor grad, Tensor x1, Tensor x2, float p, Tensor cdist) -> Tensor",
    "aten::_pdist_backward(Tensor grad, Tensor self, float p, Tensor pdist) -> Tensor",
    "aten::glu_backward(Tensor grad_output, Tensor self, int dim) -> Tensor",
    "aten::hardsigmoid_backward(Tensor grad_output, Tensor self) -> Tensor",
    "aten::hardswish_backward(Tensor grad_output, Tensor self) -> Tensor",
    "aten::logit_backward(Tensor grad_output, Tensor self, float? eps=None) -> Tensor",
    "aten::grid_sampler_2d_backward(Tensor grad_output, Tensor input, Tensor grid, int "
    "interpolation_mode, int padding_mode, bool align_corners, bool[2] output_mask) -> (Tensor?, "
    "Tensor?)",
    "aten::grid_sampler_3d_backward(Tensor grad_output, Tensor input, Tensor grid, int "
    "interpolation_mode, int padding_mode, bool align_corners, bool[2] output_mask) -> (Tensor?, "
    "Tensor?)",
    "aten::unfold_backward(Tensor grad_in, int[] input_sizes, int dim, int size, int step) -> "
    "Tensor",
    "aten::reflection_pad1d_backward(Tensor grad_output, Tensor self, int[2] padding) -> Tensor",
    "aten::reflection_pad2d_backward(Tensor grad_output, Tensor self, int[4] padding) -> Tensor",
    "aten::reflection_pad3d_backward(Tensor grad_output, Tensor self, int[6] padding) -> Tensor",
    "aten::replication_pad1d_backward(Tensor grad_output, Tensor self, int[2] padding) -> Tensor",
    "aten::replication_pad2d_backward(Tensor grad_output, Tensor self, int[4] padding) -> Tensor",
    "aten::replication_pad3d_backward(Tensor grad_output, Tensor self, int[6] padding) -> Tensor",
    "aten::upsample_nearest1d_backward(Tensor grad_output, int[1] output_size, int[3] input_size, "
    "float? scales=None) -> Tensor",
    "aten::upsample_nearest2d_backward(Tensor grad_output, int[2] output_size, int[4] input_size, "
    "float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::upsample_nearest3d_backward(Tensor grad_output, int[3] output_size, int[5] input_size, "
    "float? scales_d=None, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::_upsample_nearest_exact1d_backward(Tensor grad_output, int[1] output_size, int[3] "
    "input_size, float? scales=None) -> Tensor",
    "aten::_upsample_nearest_exact2d_backward(Tensor grad_output, int[2] output_size, int[4] "
    "input_size, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::_upsample_nearest_exact3d_backward(Tensor grad_output, int[3] output_size, int[5] "
    "input_size, float? scales_d=None, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::upsample_linear1d_backward(Tensor grad_output, int[1] output_size, int[3] input_size, "
    "bool align_corners, float? scales=None) -> Tensor",
    "aten::upsample_bilinear2d_backward(Tensor grad_output, int[2] output_size, int[4] input_size, "
    "bool align_corners, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::upsample_trilinear3d_backward(Tensor grad_output, int[3] output_size, int[5] "
    "input_size, bool align_corners, float? scales_d=None, float? scales_h=None, float? "
    "scales_w=None) -> Tensor",
    "aten::upsample_bicubic2d_backward(Tensor grad_output, int[2] output_size, int[4] input_size, "
    "bool align_corners, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::_upsample_bilinear2d_aa_backward(Tensor grad_output, int[2] output_size, int[4] "
    "input_size, bool align_corners, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::_upsample_bicubic2d_aa_backward(Tensor grad_output, int[2] output_size, int[4] "
    "input_size, bool align_corners, float? scales_h=None, float? scales_w=None) -> Tensor",
    "aten::mse_loss_backward(Tensor grad_output, Tensor self, Tensor target, int reduction) -> "
    "Tensor",
    "aten::smooth_l1_loss_backward(Tensor grad_output, Tensor self, Tensor target, int reduction, "
    "float beta) -> Tensor",
    "aten::huber_loss_backward(Tensor grad_output, Tensor self, Tensor target, int reduction, "
    "float delta) -> Tensor",
    "aten::soft_margin_loss_backward(Tensor grad_output, Tensor self, Tensor target, int "
    "reduction) -> Tensor",
    "aten::binary_cross_entropy_backward(Tensor grad_output, Tensor self, Tensor target, Tensor? "
    "weight=None, int reduction=1) -> Tensor",
    "aten::nll_loss_backward(Tensor grad_output, Tensor self, Tensor target, Tensor? weight, int "
    "reduction, int ignore_index, Tensor total_weight) -> Tensor",
    "aten::nll_loss2d_backward(Tensor grad_output, Tensor self, Tensor target, Tensor? weight, int "
    "reduction, int ignore_index, Tensor total_weight) -> Tensor",
    "aten::_scaled_dot_product_flash_attention_for_cpu_backward(Tensor grad_out, Tensor query, "
    "Tensor key, Tensor value, Tensor out, Tensor logsumexp, float dropout_p, bool is_causal, *, "
    "Tensor? attn_mask=None, float? scale=None) -> (Tensor, Tensor, Tensor)",
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

const Operator& forward_of(const Schema& backward) {
  std::string name = backward.name.substr(0, backward.name.rfind("_backward"));
  if (name.ends_with("attention_for_cpu")) name = "aten::scaled_dot_product_attention";
  // Some have a public name, without the underscore.
  if (find_operators(name).empty()) name.erase(name.find("::_") + 2, 1);
  return find_operator(name);
}

Value forward_argument(const Schema& forward, size_t index, const Schema& backward,
                       const Call& call) {
  const Argument& wanted = forward.arguments[index];
  if (const std::optional<size_t> given = backward.find_argument(wanted.name))
    return call.input(*given);
  const Tensor& gradient = call.input(0).as_tensor();
  const auto zeros = [&](Ints sizes) {
    return prims::full(sizes, 0, gradient.dtype(), gradient.device());
  };
  // An operator that is linear in a tensor is told only the sizes of that.
  for (const std::string_view name : {"input_size", "input_sizes"}) {
    const std::optional<size_t> sizes = backward.find_argument(name);
    if (index == 0 && sizes) return zeros(Unbox<Ints>::from(call.input(*sizes)));
  }
  if (wanted.name == "bias") {
    RL_CHECK(gradient.dim() > 2, "{} needs a batch, but got {}", backward.name, describe(gradient));
    return zeros({gradient.size(1)});
  }
  if (wanted.name == "output_size") {
    return make_int_list(
        gradient.sizes().last(std::min<size_t>(wanted.fixed_length, gradient.dim())));
  }
  return wanted.default_value ? *wanted.default_value : call.input(index + 1);
}

/// The gradient of one of the forward operator's arguments, with the strides that PyTorch gives it.
Tensor laid_out(const Tensor& gradient, std::string_view name, const Values& arguments,
                const Tensor& result) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const Tensor& input = arguments[0].as_tensor();
  bool channels_last = false;
  if (has("attention"))
    return transpose(finished(transpose(gradient, 1, 2), gradient.dtype()), 1, 2);
  if (has("soft_margin") && arguments[1].as_tensor().sizes() == input.sizes()) {
    return finished(gradient, gradient.dtype(),
                    elementwise_strides(gradient.sizes(), {arguments[1].as_tensor(), input}));
  }
  if (has("convolution")) {
    channels_last = input.dim() == 5 ? input_asks_channels_last(result)
                                     : input_asks_channels_last(input) ||
                                           weight_asks_channels_last(arguments[1].as_tensor());
  } else if (has("pool2d") || has("pad2d") || (has("pad3d") && input.dim() == 5)) {
    channels_last = suggested_format(input) != MemoryFormat::kContiguous;
  } else if (!has("_loss") && !has("pool3d") && !has("_pad")) {
    return gradient;
  }
  const Ints sizes = gradient.sizes();
  return finished(gradient, gradient.dtype(),
                  dense_strides(sizes, channels_last && sizes.size() > 2));
}

void run_backward(const Operator& op, const Call& call) {
  const Operator& forward = forward_of(op.schema);
  const Tensor& gradient = call.input(0).as_tensor();
  bool is_on_tape = prims::needs_history({gradient});
  Values arguments;
  for (size_t i = 0; i < forward.schema.arguments.size(); ++i) {
    arguments.push_back(forward_argument(forward.schema, i, op.schema, call));
    is_on_tape |=
        arguments.back().is_tensor() && prims::needs_history({arguments.back().as_tensor()});
  }
  prims::CallState state = prims::call_state();
  state.grad_enabled = true;
  const prims::CallScope scope(state);
  const std::optional<size_t> mask = op.schema.find_argument("output_mask");
  SmallVector<size_t, 3> places;
  Tensors inputs;
  for (size_t i = 0; i < op.schema.results.size(); ++i) {
    call.output(i) = Value();
    const Values* flags = mask ? &call.input(*mask).as<List>().items : nullptr;
    if (flags != nullptr && (i >= flags->size() || !(*flags)[i].as_bool())) continue;
    // A tensor of its own, since the same one may be another argument too.
    const Tensor& given = arguments[i].as_tensor();
    inputs.push_back(is_on_tape && prims::requires_grad(given) ? prims::clone(given)
                                                               : prims::detached(given));
    prims::set_requires_grad(inputs.back(), true);
    arguments[i] = inputs.back();
    places.push_back(i);
  }
  if (inputs.empty()) return;
  const Tensor result = forward.call(arguments)[0].as_tensor();
  const PooledVector<Tensor> gradients =
      prims::gradients_of({{result}, {gradient}, is_on_tape, is_on_tape}, inputs);
  for (size_t i = 0; i < places.size(); ++i) {
    call.output(places[i]) =
        gradients[i].defined()
            ? laid_out(gradients[i], op.schema.name, arguments, result)
            : prims::full(inputs[i].sizes(), 0, inputs[i].dtype(), inputs[i].device());
  }
}

}  // namespace

void declare_backward_forms(Registry& registry) {
  for (const std::string_view schema : kBackwardSchemas) registry.add(schema, run_backward);
}

}  // namespace rl::ops::nn
