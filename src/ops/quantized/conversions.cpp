#include "ops/quantized/conversions.h"

#include <algorithm>
#include <cmath>

#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/quantized/families.h"
#include "prims/autograd/tape.h"
#include "prims/int8.h"
#include "tensor/geometry.h"

namespace rl::ops::quantized {
namespace {

namespace int8 = prims::int8;

Dims suggested_strides(const Tensor& tensor) {
  return strides_for(tensor.sizes(), suggested_format(tensor));
}

/// Float32 scales or zero points that broadcast against `tensor`.
Tensor spread_over(const Tensor& tensor, const Quantizer& quantizer, Span<double> numbers) {
  if (quantizer.is_per_tensor()) return prims::full({}, numbers[0], DType::kFloat32, kCpu);
  RL_CHECK(static_cast<uint64_t>(tensor.size(quantizer.axis)) == numbers.size(),
           "{} scales do not suit dimension {} of {}", numbers.size(), quantizer.axis,
           describe(tensor));
  return along_dim(as_vector(numbers, DType::kFloat32, tensor.device()), quantizer.axis,
                   tensor.dim());
}

bool has_int8_kernel(const Tensor& tensor, const Quantizer& quantizer, DType dtype) {
  return dtype == DType::kQUInt8 && quantizer.is_per_tensor() && int8::offered({tensor});
}

/// (code - zero point) * scale, where the scale is the tensor's own or 1.
Tensor decode(const Tensor& tensor, bool scales) {
  const Quantizer& quantizer = quantizer_of(tensor);
  const Tensor codes = codes_of(tensor);
  if (has_int8_kernel(codes, quantizer, tensor.dtype())) {
    const int8::Affine affine{scales ? static_cast<float>(quantizer.scales[0]) : 1,
                              static_cast<int32_t>(quantizer.zero_points[0])};
    return int8::dequantize(codes, affine, suggested_strides(codes));
  }
  const auto real = [&](Term code, Term zero_point, Term scale) {
    const Term centered = code.to(DType::kFloat32) - zero_point;
    return scales ? centered * scale : centered;
  };
  return nn::finished(prims::map(real, codes, spread_over(codes, quantizer, quantizer.zero_points),
                                 spread_over(codes, quantizer, quantizer.scales)),
                      DType::kFloat32, suggested_strides(codes));
}

int8::Range range_of(const Tensor& real) {
  if (!real.has_data() || real.numel() == 0) return {0, 0};
  if (int8::offered({real})) return int8::range(real);
  return {static_cast<float>(prims::item(amin(real)).to_double()),
          static_cast<float>(prims::item(amax(real)).to_double())};
}

Quantizer::Numbers read_numbers(const Tensor& vector) {
  RL_CHECK(vector.dim() == 1, "scales and zero points must be vectors, but one is {}",
           describe(vector));
  if (!vector.has_data()) return Quantizer::Numbers(vector.numel(), 1);
  const Tensor values = prims::convert_element_type(
      prims::read_on_host(prims::detached(vector), "read scales"), DType::kFloat64);
  return Span<double>(values.data<double>(), values.numel());
}

Ref<Quantizer> channel_quantizer(const Tensor& tensor, const Tensor& scales,
                                 const Tensor& zero_points, int64_t axis) {
  const QScheme scheme =
      is_floating(zero_points.dtype()) ? QScheme::kPerChannelFloat : QScheme::kPerChannel;
  return make_ref<Quantizer>(scheme, wrap_dim(axis, tensor.dim()), read_numbers(scales),
                             read_numbers(zero_points));
}

/// Any value will do for a tensor without data, whose result has none either.
Scalar item_or_one(const Tensor& number) { return number.has_data() ? prims::item(number) : 1; }

Tensor quantize_by_tensors(const Tensor& real, const Tensor& scale, const Tensor& zero_point,
                           DType dtype) {
  return quantize_per_tensor(real, item_or_one(scale).to_double(), item_or_one(zero_point).to_int(),
                             dtype);
}

Tensors quantize_each(Span<Tensor> tensors, const Tensor& scales, const Tensor& zero_points,
                      DType dtype) {
  Tensors results;
  for (const Tensor& tensor : tensors) {
    const auto i = static_cast<int64_t>(results.size());
    results.push_back(
        quantize_by_tensors(tensor, select(scales, 0, i), select(zero_points, 0, i), dtype));
  }
  return results;
}

Tensor quantize_dynamically(const Tensor& real, DType dtype, bool reduce_range) {
  if (dtype == DType::kFloat16) return prims::copy(real, dtype, contiguous_strides(real.sizes()));
  const prims::int8::Choice choice = choose_quantization(real, dtype, reduce_range);
  return quantize_per_tensor(prims::contiguous(real), choice.scale, choice.zero_point, dtype);
}

const Quantizer& per_channel_quantizer(const Tensor& tensor) {
  const Quantizer& quantizer = quantizer_of(tensor);
  RL_CHECK(!quantizer.is_per_tensor(), "expected a tensor that is quantized per channel");
  return quantizer;
}

template <Tensor (*kNumbers)(const Quantizer&, Device)>
Tensor channel_numbers(const Tensor& tensor) {
  return kNumbers(per_channel_quantizer(tensor), tensor.device());
}

void declare_quantizing(Registry& registry) {
  registry.add(
      "aten::quantize_per_tensor(Tensor self, float scale, int zero_point, ScalarType dtype) -> "
      "Tensor",
      quantize_per_tensor, kKeepsRank);
  registry.add(
      "aten::quantize_per_tensor.tensor_qparams(Tensor self, Tensor scale, Tensor zero_point, "
      "ScalarType dtype) -> Tensor",
      quantize_by_tensors, kKeepsRank);
  registry.add(
      "aten::quantize_per_tensor.tensors(Tensor[] tensors, Tensor scales, Tensor zero_points, "
      "ScalarType dtype) -> Tensor[]",
      quantize_each);
  registry.add(
      "aten::quantize_per_tensor_dynamic(Tensor self, ScalarType dtype, bool reduce_range) -> "
      "Tensor",
      quantize_dynamically, kKeepsRank);
  registry.add(
      "aten::quantize_per_channel(Tensor self, Tensor scales, Tensor zero_points, int axis, "
      "ScalarType dtype) -> Tensor",
      [](const Tensor& real, const Tensor& scales, const Tensor& zero_points, int64_t axis,
         DType dtype) {
        return quantize(real, *channel_quantizer(real, scales, zero_points, axis), dtype);
      },
      kKeepsRank);
  registry.add(
      "aten::_make_per_tensor_quantized_tensor(Tensor self, float scale, int zero_point) -> Tensor",
      [](const Tensor& codes, double scale, int64_t zero_point) {
        return with_quantizer(prims::clone(codes, suggested_format(codes)),
                              *make_ref<Quantizer>(scale, zero_point));
      },
      kKeepsRank);
  registry.add(
      "aten::_make_per_channel_quantized_tensor(Tensor self, Tensor scale, Tensor zero_point, "
      "int axis) -> Tensor",
      [](const Tensor& codes, const Tensor& scales, const Tensor& zero_points, int64_t axis) {
        return with_quantizer(prims::clone(codes, MemoryFormat::kContiguous),
                              *channel_quantizer(codes, scales, zero_points, axis));
      },
      kKeepsRank);
  registry.add(
      "aten::_choose_qparams_per_tensor(Tensor self, bool reduce_range=False) -> (float, int)",
      [](const Tensor& real, bool reduce_range) {
        const prims::int8::Choice choice = choose_quantization(
            prims::convert_element_type(real, DType::kFloat32), DType::kQUInt8, reduce_range);
        return std::tuple(choice.scale, choice.zero_point);
      });
}

void declare_reading(Registry& registry) {
  registry.add("aten::dequantize.self(Tensor(a) self) -> Tensor(a|b)", dequantize, kKeepsRank);
  registry.add("aten::dequantize.tensors(Tensor(a)[] tensors) -> Tensor(a|b)[]",
               [](Span<Tensor> tensors) { return transformed(tensors, dequantize); });
  registry.add(
      "aten::int_repr(Tensor self) -> Tensor",
      [](const Tensor& self) { return prims::clone(codes_of(self), suggested_format(self)); },
      kKeepsRank);
  registry.add("aten::qscheme(Tensor self) -> int",
               [](const Tensor& self) { return static_cast<int64_t>(quantizer_of(self).scheme); });
  registry.add("aten::q_scale(Tensor self) -> float",
               [](const Tensor& self) { return per_tensor_quantizer(self).scales[0]; });
  registry.add("aten::q_zero_point(Tensor self) -> int", [](const Tensor& self) {
    return static_cast<int64_t>(per_tensor_quantizer(self).zero_points[0]);
  });
  registry.add("aten::q_per_channel_axis(Tensor self) -> int",
               [](const Tensor& self) { return per_channel_quantizer(self).axis; });
  registry.add("aten::q_per_channel_scales(Tensor self) -> Tensor", channel_numbers<scales_of>);
  registry.add("aten::q_per_channel_zero_points(Tensor self) -> Tensor",
               channel_numbers<zero_points_of>);
}

}  // namespace

int32_t checked_zero_point(double zero_point, DType dtype) {
  const CodeRange range = code_range(dtype);
  RL_CHECK(zero_point >= range.lowest && zero_point <= range.highest,
           "the zero point {} is out of range for {}", zero_point, to_string(dtype));
  return static_cast<int32_t>(zero_point);
}

const Quantizer& per_tensor_quantizer(const Tensor& tensor) {
  const Quantizer& quantizer = quantizer_of(tensor);
  RL_CHECK(quantizer.is_per_tensor(), "expected a tensor that is quantized with one scale");
  return quantizer;
}

Tensor as_vector(Span<double> numbers, DType dtype, Device device) {
  const Tensor vector = prims::empty({static_cast<int64_t>(numbers.size())}, DType::kFloat64, kCpu);
  std::copy(numbers.begin(), numbers.end(), vector.data<double>());
  return prims::device_put(prims::convert_element_type(vector, dtype), device);
}

Tensor scales_of(const Quantizer& quantizer, Device device) {
  const bool is_float = quantizer.scheme == QScheme::kPerChannelFloat;
  return as_vector(quantizer.scales, is_float ? DType::kFloat32 : DType::kFloat64, device);
}

Tensor zero_points_of(const Quantizer& quantizer, Device device) {
  const bool is_float = quantizer.scheme == QScheme::kPerChannelFloat;
  return as_vector(quantizer.zero_points, is_float ? DType::kFloat32 : DType::kInt64, device);
}

Tensor quantize(const Tensor& real, const Quantizer& quantizer, DType dtype, bool relu) {
  RL_CHECK(real.dtype() == DType::kFloat32, "only float32 can be quantized, not {}",
           to_string(real.dtype()));
  const CodeRange range = code_range(dtype);
  if (quantizer.scheme != QScheme::kPerChannelFloat) {
    for (const double zero_point : quantizer.zero_points) checked_zero_point(zero_point, dtype);
  }
  if (has_int8_kernel(real, quantizer, dtype)) {
    const int8::Affine affine{static_cast<float>(quantizer.scales[0]),
                              static_cast<int32_t>(quantizer.zero_points[0])};
    return with_quantizer(int8::quantize(real, affine, relu, suggested_strides(real)), quantizer);
  }
  const auto code = [&](Term x, Term zero_point, Term scale) {
    // Float32 cannot hold every code of qint32.
    const DType wide = dtype == DType::kQInt32 ? DType::kFloat64 : DType::kFloat32;
    const Term steps = (relu ? maximum(x, 0) : x) * (1 / scale);
    const Term nearest = apply(ScalarOp::kRound, steps.to(wide) + zero_point.to(wide));
    return minimum(maximum(nearest, range.lowest), range.highest).to(code_dtype(dtype));
  };
  const Tensor codes =
      prims::map(code, prims::detached(real), spread_over(real, quantizer, quantizer.zero_points),
                 spread_over(real, quantizer, quantizer.scales));
  return with_quantizer(nn::finished(codes, codes.dtype(), suggested_strides(real)), quantizer);
}

Tensor quantize_per_tensor(const Tensor& real, double scale, int64_t zero_point, DType dtype) {
  return quantize(real, *make_ref<Quantizer>(scale, zero_point), dtype);
}

Tensor dequantize(const Tensor& tensor) {
  return is_quantized(tensor.dtype()) ? decode(tensor, true)
                                      : prims::convert_element_type(tensor, DType::kFloat32);
}

Tensor centered_codes(const Tensor& tensor) { return decode(tensor, false); }

Tensor from_centered_codes(const Tensor& steps, const Quantizer& quantizer, DType dtype,
                           bool relu) {
  const Ref<Quantizer> unit = make_ref<Quantizer>(1, quantizer.zero_points[0]);
  return with_quantizer(codes_of(quantize(steps, *unit, dtype, relu)), quantizer);
}

Tensor write_codes(const Tensor& out, const Tensor& result) {
  RL_CHECK(out.sizes() == result.sizes() && out.dtype() == result.dtype(),
           "expected an output like {}, but got {}", describe(result), describe(out));
  prims::copy_into(out, result);
  return out;
}

prims::int8::Choice choose_quantization(const Tensor& real, DType dtype, bool reduce_range) {
  RL_CHECK(real.dtype() == DType::kFloat32 && item_size(code_dtype(dtype)) == 1,
           "dynamic quantization goes from float32 to 8 bits, not from {} to {}",
           to_string(real.dtype()), to_string(dtype));
  const int64_t divisor = reduce_range ? 2 : 1;
  return int8::choose(range_of(real), code_range(dtype).lowest / divisor,
                      code_range(dtype).highest / divisor);
}

void declare_conversions(Registry& registry) {
  declare_quantizing(registry);
  declare_reading(registry);
  registry.add("rushlight::write_codes(Tensor(a!) out, Tensor result) -> Tensor(a!)", write_codes,
               kChangesMetadata);
}

}  // namespace rl::ops::quantized
