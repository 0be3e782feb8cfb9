#pragma once

#include "ops/boxing.h"
#include "prims/int8.h"
#include "tensor/quantizer.h"

// Between real numbers and codes. Results are laid out in the suggested format of their input.
namespace rl::ops::quantized {

/// With `relu`, negative numbers count as zero.
Tensor quantize(const Tensor& real, const Quantizer& quantizer, DType dtype, bool relu = false);
Tensor quantize_per_tensor(const Tensor& real, double scale, int64_t zero_point, DType dtype);
/// A float tensor only becomes float32.
Tensor dequantize(const Tensor& tensor);
/// The codes less their zero points, as float32.
Tensor centered_codes(const Tensor& tensor);
/// Its inverse, for a quantizer with one scale.
Tensor from_centered_codes(const Tensor& steps, const Quantizer& quantizer, DType dtype,
                           bool relu = false);

/// Gives `out` the codes and the quantizer of `result`, and returns it.
Tensor write_codes(const Tensor& out, const Tensor& result);

/// The quantizer of a tensor that has one scale. Throws if it has channels.
const Quantizer& per_tensor_quantizer(const Tensor& tensor);
/// Throws unless it is a code of `dtype`.
int32_t checked_zero_point(double zero_point, DType dtype);
/// A quantizer's scales or zero points as a vector.
Tensor as_vector(Span<double> numbers, DType dtype, Device device);
/// The same with the dtypes that PyTorch gives those of a tensor with channels.
Tensor scales_of(const Quantizer& quantizer, Device device);
Tensor zero_points_of(const Quantizer& quantizer, Device device);

/// What spreads the values of a float32 tensor, and zero, over the codes of `dtype`, or over half
/// of them with `reduce_range`. The scale is NaN if a value is not finite.
prims::int8::Choice choose_quantization(const Tensor& real, DType dtype, bool reduce_range);

}  // namespace rl::ops::quantized
