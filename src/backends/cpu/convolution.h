#pragma once

#include "backends/cpu/product.h"

namespace rl::cpu {

/// Filters are packed so many at a time, which is a whole number of panels.
inline constexpr int64_t kFilterBlock = 64;

/// A convolution as its three algorithms see it. One over a line is one over an image of height 1.
struct Convolution {
  Image input_image(int64_t index) const {
    return {input + index * height * width * channels, height, width, channels};
  }
  Image output_image(int64_t index) const {
    return {out + index * out_height * out_width * out_channels, out_height, out_width,
            out_channels};
  }

  /// Some output channels of the weight: channels-last, and small enough to stay in cache while
  /// they are packed.
  Tensor filters(int64_t first, int64_t count) const;
  /// For each group, the right matrix of a product whose left rows are channels-last windows.
  PackedWeights weights_for_windows() const;

  int64_t batch;
  int64_t channels;
  int64_t height;
  int64_t width;
  int64_t out_channels;
  int64_t out_height;
  int64_t out_width;
  int64_t groups;
  prims::fused::Window window;
  /// [out_channels, channels / groups, window.size...]
  const Tensor& weight;
  Ending ending;
  /// Both channels-last. `input` is null for the algorithm that makes its own padded copy.
  float* input;
  float* out;
};

}  // namespace rl::cpu
