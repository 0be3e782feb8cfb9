#pragma once

#include "backends/cpu/convolution/convolution_loops.h"
#include "backends/cpu/products/product.h"

namespace rl::cpu {

/// A convolution as its algorithms see it. One over a line is one over an image of height 1.
/// The padding is that before the first pixel, and may be negative.
struct Convolution {
  Image input_image(int64_t index) const {
    return {input + index * height * width * channels, height, width, channels};
  }
  Image output_image(int64_t index) const {
    const int64_t step = out_channels + out_gap;
    return {out + index * out_height * out_width * step, out_height, out_width, out_channels, step};
  }
  /// These two count the lines through all images.
  float* input_line(int64_t index) const { return input + index % input_ring * width * channels; }
  float* output_line(int64_t index) const {
    return out + index % output_ring * out_width * out_channels;
  }

  int64_t batch;
  int64_t channels;
  int64_t height;
  int64_t width;
  int64_t out_channels;
  int64_t out_height;
  int64_t out_width;
  int64_t groups;
  prims::fused::Window window;
  prims::Precision precision = prims::Precision::kFloat32;
  /// The floats after each output pixel that are another's, as in a concatenation. Not for a
  /// depthwise one, nor with a residual.
  int64_t out_gap = 0;
  // The rest is known only during a run.
  /// Unless it is depthwise: for each group, the right matrix of a product whose left rows are
  /// channels-last windows.
  const float* weights = nullptr;
  Ending ending = {};
  /// Both channels-last. The direct algorithm makes its own copy of the input instead.
  float* input = nullptr;
  float* out = nullptr;
  /// Between the layers of a chain, only so many lines are kept.
  int64_t input_ring = INT64_MAX;
  int64_t output_ring = INT64_MAX;
};

Convolution geometry_of(const prims::fused::Window& window, int64_t groups, const Tensor& input,
                        const Tensor& result);
/// The strides of a batch of images or lines, as those of images.
Dims image_strides(Ints strides);

}  // namespace rl::cpu
