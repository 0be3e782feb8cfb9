#include "ops/aten/pointwise.h"
#include "ops/quantized/families.h"
#include "ops/quantized/layers.h"
#include "ops/quantized/packed.h"
#include "prims/memory.h"

namespace rl::ops::quantized {
namespace {

constexpr double kLargestHalf = 65504;

struct PackedLinear {
  explicit PackedLinear(const Value& object)
      : weight(linear_class().fields_of(object)[0].as_tensor()),
        bias(Unbox<OptionalTensor>::from(linear_class().fields_of(object)[1])) {}

  const Tensor& weight;
  const Tensor bias;
};

Value pack_int8_linear(const Tensor& weight, const OptionalTensor& bias) {
  check_layer(weight, 2, 0, bias);
  return linear_class().create({constant_copy(weight), constant_copy(bias)});
}

Value pack_half_linear(const Tensor& weight, const OptionalTensor& bias) {
  RL_CHECK(weight.dtype() == DType::kFloat32 && weight.dim() == 2,
           "expected a float32 matrix of weights, but got {}", describe(weight));
  const auto round_to_half = [](Term w) {
    return minimum(maximum(w, -kLargestHalf), kLargestHalf).to(DType::kFloat16).to(DType::kFloat32);
  };
  return linear_class().create(
      {constant_copy(prims::map(round_to_half, weight)), constant_copy(bias)});
}

/// (weight, bias)
Value restore_linear(Span<Value> state) {
  const Tensor& weight = with_count(state, 2)[0].as_tensor();
  return (is_quantized(weight.dtype()) ? pack_int8_linear : pack_half_linear)(
      weight, Unbox<OptionalTensor>::from(state[1]));
}

std::tuple<Tensor, Tensor> unpack_linear(const Value& object) {
  const PackedLinear packed(object);
  return {prims::clone(packed.weight),
          packed.bias.defined() ? prims::clone(packed.bias) : Tensor()};
}

template <bool kRelu>
Tensor run_static_linear(const Tensor& input, const Value& object, double scale,
                         int64_t zero_point) {
  const PackedLinear packed(object);
  return int8_linear(input, packed.weight, packed.bias,
                     Mode::with_output(scale, zero_point, kRelu));
}

template <bool kRelu>
Tensor run_dynamic_linear(const Tensor& input, const Value& object, bool reduce_range) {
  const PackedLinear packed(object);
  return dynamic_linear(input, packed.weight, packed.bias, reduce_range, kRelu);
}

template <bool kRelu>
Tensor run_half_linear(const Tensor& input, const Value& object) {
  return run_dynamic_linear<kRelu>(input, object, false);
}

/// The activation comes before the result is rounded to codes.
template <typename Activation>
Tensor run_activated_linear(const Tensor& input, const Value& object, double scale,
                            int64_t zero_point, const Activation& activation) {
  const PackedLinear packed(object);
  const Tensor real = int8_linear(input, packed.weight, packed.bias, Mode::to_float(false));
  return quantize_per_tensor(prims::map(activation, real), scale, zero_point, input.dtype());
}

template <bool kRelu>
Tensor run_linear_on_floats(const Tensor& input, double scale, int64_t zero_point,
                            const Value& object) {
  const PackedLinear packed(object);
  return int8_linear(quantize_per_tensor(input, scale, zero_point, DType::kQUInt8), packed.weight,
                     packed.bias, Mode::to_float(kRelu));
}

#define RL_LINEAR_CALL "(Tensor X, " RL_PACKED("Linear") " W_prepack"

template <bool kRelu>
void add_linear_layers(Registry& registry, std::string_view name) {
  registry.add("quantized::{0}" RL_LINEAR_CALL ", float Y_scale_i, int Y_zero_point_i) -> Tensor",
               {name}, run_static_linear<kRelu>, kKeepsRank);
  registry.add("quantized::{0}_dynamic" RL_LINEAR_CALL ", bool reduce_range=False) -> Tensor",
               {name}, run_dynamic_linear<kRelu>, kKeepsRank);
  registry.add("quantized::{0}_dynamic_fp16" RL_LINEAR_CALL ") -> Tensor", {name},
               run_half_linear<kRelu>, kKeepsRank);
  registry.add(
      "quantized::linear_with_input_q_dq_qweight_dq{0}_output_fp32(Tensor X, "
      "float X_scale, int X_zero_point, " RL_PACKED("Linear") " W_prepack) -> Tensor",
      {kRelu ? "_relu" : ""}, run_linear_on_floats<kRelu>, kKeepsRank);
}

void add_activated_layers(Registry& registry) {
  registry.add(
      "quantized::linear_tanh" RL_LINEAR_CALL ", float Y_scale_i, int Y_zero_point_i) -> Tensor",
      [](const Tensor& input, const Value& object, double scale, int64_t zero_point) {
        return run_activated_linear(input, object, scale, zero_point,
                                    [](Term x) { return tanh(x); });
      },
      kKeepsRank);
  registry.add(
      "quantized::linear_leaky_relu" RL_LINEAR_CALL
      ", float Y_scale_i, int Y_zero_point_i, float negative_slope) -> Tensor",
      [](const Tensor& input, const Value& object, double scale, int64_t zero_point, double slope) {
        return run_activated_linear(input, object, scale, zero_point,
                                    [slope](Term x) { return select(x > 0, x, x * slope); });
      },
      kKeepsRank);
}

}  // namespace

const NativeClass& linear_class() {
  static const NativeClass* const instance = new NativeClass(
      "quantized.LinearPackedParamsBase",
      {{"weight", tensor_type()}, {"bias", Type::optional(tensor_type())}}, restore_linear);
  return *instance;
}

void declare_linear(Registry& registry) {
  registry.add("quantized::linear_prepack(Tensor W, Tensor? B=None) -> " RL_PACKED("Linear"),
               pack_int8_linear);
  registry.add("quantized::linear_prepack_fp16(Tensor W, Tensor? B=None) -> " RL_PACKED("Linear"),
               pack_half_linear);
  for (const std::string_view name : {"linear_unpack", "linear_unpack_fp16", "unpack.linear"}) {
    registry.add("quantized::{0}(" RL_PACKED("Linear") " W_prepack) -> (Tensor, Tensor?)", {name},
                 unpack_linear);
  }
  add_linear_layers<false>(registry, "linear");
  add_linear_layers<true>(registry, "linear_relu");
  add_activated_layers(registry);
}

}  // namespace rl::ops::quantized
