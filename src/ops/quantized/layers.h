#pragma once

#include "ops/nn/window.h"
#include "ops/quantized/conversions.h"

// Linear layers and convolutions with qint8 weights.
namespace rl::ops::quantized {

/// How a layer treats its input and its result.
struct Mode {
  /// Quantized codes come in and go out.
  static Mode with_output(double scale, int64_t zero_point, bool relu) {
    return {make_ref<Quantizer>(scale, zero_point), false, relu};
  }
  /// Float32 comes in and goes out. The input is quantized by the range of its values.
  static Mode dynamic(bool reduce_range, bool relu) { return {nullptr, reduce_range, relu}; }

  /// Quantized codes come in, and float32 goes out.
  static Mode to_float(bool relu) { return {nullptr, false, relu, true}; }

  Ref<Quantizer> output;
  bool reduce_range;
  bool relu;
  bool takes_codes = static_cast<bool>(output);
};

struct Geometry {
  nn::Window window;
  int64_t groups;
  bool transposed;
  Ints output_padding;
};

/// Throws unless `weight` is qint8, with `rank` dimensions and any scales along `output_axis`, and
/// the optional bias is a float32 vector.
void check_layer(const Tensor& weight, int64_t rank, int64_t output_axis, const Tensor& bias);

Tensor int8_linear(const Tensor& input, const Tensor& weight, const Tensor& bias, const Mode& mode);
/// The input is quantized, and has a batch. The result is channels-last.
Tensor int8_convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                        const Geometry& geometry, const Mode& mode);

/// For a weight of either kind that `linear_class` holds.
Tensor dynamic_linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
                      bool reduce_range, bool relu);

}  // namespace rl::ops::quantized
