// A program that was quantized after export has plain integers for codes, with their scales beside
// them. The two layers are what its float ones become: PyTorch has no such operators.

#include "ops/quantized/families.h"
#include "ops/quantized/layers.h"
#include "prims/autograd/tape.h"
#include "prims/expression/elementwise.h"
#include "prims/int8.h"
#include "tensor/geometry.h"

namespace rl::ops::quantized {
namespace {

using prims::Term;

bool holds_codes(DType dtype) { return is_integer(dtype) || is_float8(dtype); }

/// Empty unless the int8 kernels can convert `tensor`, and keep its layout.
std::optional<prims::int8::Affine> kernel_affine(const Tensor& tensor, double scale,
                                                 int64_t zero_point) {
  const bool suits =
      zero_point >= 0 && zero_point <= UINT8_MAX && prims::int8::offered({tensor}) &&
      tensor.strides() == Ints(strides_for(tensor.sizes(), suggested_format(tensor)));
  return suits ? std::optional(prims::int8::Affine{static_cast<float>(scale),
                                                   static_cast<int32_t>(zero_point), true})
               : std::nullopt;
}

Tensor to_codes(const Tensor& input, double scale, int64_t zero_point, int64_t least, int64_t most,
                DType dtype) {
  const Tensor real = prims::detached(input);
  const auto affine = kernel_affine(real, scale, zero_point);
  if (affine && real.dtype() == DType::kFloat32 && dtype == DType::kUInt8 && least == 0 &&
      most == UINT8_MAX) {
    return prims::int8::quantize(real, *affine, false, real.strides());
  }
  RL_CHECK(is_floating(real.dtype()) && holds_codes(dtype), "{} cannot be quantized to {}",
           describe(real), to_string(dtype));
  const auto code = [&](Term x) {
    const Term steps =
        apply(prims::ScalarOp::kRound, x.to(DType::kFloat32) * (1 / scale)) + zero_point;
    return minimum(maximum(steps, least), most).to(dtype);
  };
  return prims::map(code, real);
}

Tensor from_codes(const Tensor& codes, double scale, int64_t zero_point, int64_t, int64_t, DType,
                  std::optional<DType> wanted) {
  const DType dtype = wanted.value_or(DType::kFloat32);
  const auto affine = kernel_affine(codes, scale, zero_point);
  if (affine && codes.dtype() == DType::kUInt8 && dtype == DType::kFloat32) {
    return prims::int8::dequantize(codes, *affine, codes.strides());
  }
  RL_CHECK(holds_codes(codes.dtype()) && is_floating(dtype), "{} cannot be dequantized to {}",
           describe(codes), to_string(dtype));
  return prims::map(
      [&](Term code) { return ((code.to(compute_dtype(dtype)) - zero_point) * scale).to(dtype); },
      codes);
}

/// Without a scale for it, the result is float32.
Mode mode_for(std::optional<double> scale, int64_t zero_point, bool relu) {
  return scale ? Mode::with_output(*scale, zero_point, relu) : Mode::to_float(relu);
}

Tensor plain(const Tensor& result) {
  return is_quantized(result.dtype()) ? codes_of(result) : result;
}

Tensor linear_on_codes(const Tensor& codes, double scale, int64_t zero_point, const Tensor& weight,
                       const OptionalTensor& bias, bool relu, std::optional<double> output_scale,
                       int64_t output_zero_point) {
  return plain(int8_linear(with_quantizer(codes, *make_ref<Quantizer>(scale, zero_point)), weight,
                           bias, mode_for(output_scale, output_zero_point, relu)));
}

Tensor conv2d_on_codes(const Tensor& codes, double scale, int64_t zero_point, const Tensor& weight,
                       const OptionalTensor& bias, Ints stride, Ints padding, Ints dilation,
                       int64_t groups, bool relu, std::optional<double> output_scale,
                       int64_t output_zero_point) {
  check_layer(weight, 4, 0, bias);
  const nn::Window window = nn::make_window(2, weight.sizes().last(2), stride, padding, dilation);
  return plain(int8_convolution(with_quantizer(codes, *make_ref<Quantizer>(scale, zero_point)),
                                weight, bias, {window, groups, false, {0, 0}},
                                mode_for(output_scale, output_zero_point, relu)));
}

}  // namespace

void declare_decomposed(Registry& registry) {
  registry.add(
      "quantized_decomposed::quantize_per_tensor(Tensor input, float scale, int zero_point, int "
      "quant_min, int quant_max, ScalarType dtype) -> Tensor",
      to_codes, kKeepsRank);
  registry.add(
      "quantized_decomposed::dequantize_per_tensor(Tensor input, float scale, int zero_point, int "
      "quant_min, int quant_max, ScalarType dtype, *, ScalarType? out_dtype=None) -> Tensor",
      from_codes, kKeepsRank);
  registry.add(
      "quantized_decomposed::linear(Tensor codes, float scale, int zero_point, Tensor weight, "
      "Tensor? bias=None, bool relu=False, float? output_scale=None, int output_zero_point=0) -> "
      "Tensor",
      linear_on_codes, kKeepsRank);
  registry.add(
      "quantized_decomposed::conv2d(Tensor codes, float scale, int zero_point, Tensor weight, "
      "Tensor? bias=None, int[2] stride=1, int[2] padding=0, int[2] dilation=1, int groups=1, bool "
      "relu=False, float? output_scale=None, int output_zero_point=0) -> Tensor",
      conv2d_on_codes, kKeepsRank);
}

}  // namespace rl::ops::quantized
