#include "tensor/quantizer.h"

#include <algorithm>

namespace rl {
namespace {

const Quantizer* find_quantizer(const Tensor& tensor) {
  return dynamic_cast<const Quantizer*>(tensor.state().encoding.get());
}

void check_channels(const Tensor& tensor, const Quantizer& quantizer) {
  RL_CHECK(quantizer.is_per_tensor() ||
               (quantizer.axis >= 0 && quantizer.axis < tensor.dim() &&
                static_cast<uint64_t>(tensor.size(quantizer.axis)) == quantizer.scales.size()),
           "{} scales along dimension {} do not suit {}", quantizer.scales.size(), quantizer.axis,
           describe(tensor));
}

Tensor retyped_codes(const Tensor& tensor, DType dtype) {
  return {tensor.state().storage, dtype, tensor.sizes(), tensor.strides(), tensor.offset()};
}

DType quantized_dtype(DType codes) {
  if (codes == DType::kUInt8) return DType::kQUInt8;
  if (codes == DType::kInt8) return DType::kQInt8;
  RL_CHECK(codes == DType::kInt32, "quantized codes must be uint8, int8 or int32, not {}",
           to_string(codes));
  return DType::kQInt32;
}

}  // namespace

Quantizer::Quantizer(double scale, int64_t zero_point)
    : Quantizer(QScheme::kPerTensor, 0, {scale}, {static_cast<double>(zero_point)}) {}

Quantizer::Quantizer(QScheme scheme, int64_t axis, Numbers scales, Numbers zero_points)
    : scheme(scheme),
      axis(axis),
      scales(std::move(scales)),
      zero_points(std::move(zero_points)),
      is_symmetric(std::all_of(this->zero_points.begin(), this->zero_points.end(),
                               [](double point) { return point == 0; })) {
  RL_CHECK(this->scales.size() == this->zero_points.size(),
           "a quantizer has {} scales but {} zero points", this->scales.size(),
           this->zero_points.size());
  for (const double point : this->zero_points) {
    RL_CHECK(scheme == QScheme::kPerChannelFloat || (point >= INT32_MIN && point <= INT32_MAX),
             "the zero point {} is out of range", point);
  }
}

DType code_dtype(DType quantized) {
  if (quantized == DType::kQUInt8) return DType::kUInt8;
  if (quantized == DType::kQInt8) return DType::kInt8;
  RL_CHECK(quantized == DType::kQInt32, "expected quint8, qint8 or qint32, but got {}",
           to_string(quantized));
  return DType::kInt32;
}

CodeRange code_range(DType quantized) {
  const DType codes = code_dtype(quantized);
  if (codes == DType::kUInt8) return {0, UINT8_MAX};
  return codes == DType::kInt8 ? CodeRange{INT8_MIN, INT8_MAX} : CodeRange{INT32_MIN, INT32_MAX};
}

const Quantizer& quantizer_of(const Tensor& tensor) {
  RL_CHECK(is_quantized(tensor.dtype()), "expected a quantized tensor, but got {}",
           describe(tensor));
  const Quantizer* quantizer = find_quantizer(tensor);
  RL_CHECK(quantizer != nullptr,
           "{} came from an operator that is not supported on such quantized tensors",
           describe(tensor));
  check_channels(tensor, *quantizer);
  return *quantizer;
}

Tensor codes_of(const Tensor& quantized) {
  return retyped_codes(quantized, code_dtype(quantized.dtype()));
}

Tensor with_quantizer(const Tensor& codes, const Quantizer& quantizer) {
  check_channels(codes, quantizer);
  Tensor result = retyped_codes(codes, quantized_dtype(codes.dtype()));
  result.state().encoding = Ref<const RefCounted>(&quantizer);
  return result;
}

void pass_quantizer(const Tensor& source, const Tensor& result, bool keeps_positions) {
  const Quantizer* quantizer = find_quantizer(source);
  const bool passes = quantizer != nullptr && result.dtype() == source.dtype() &&
                      (quantizer->is_per_tensor() || keeps_positions);
  result.state().encoding = passes ? source.state().encoding : nullptr;
}

std::string_view scheme_name(QScheme scheme) {
  if (scheme == QScheme::kPerTensor) return "per_tensor_affine";
  return scheme == QScheme::kPerChannel ? "per_channel_affine" : "per_channel_affine_float_qparams";
}

}  // namespace rl
