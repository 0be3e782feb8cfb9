#pragma once

#include "prims/offered.h"

// Kernels for the statistics of lines, and for what is normalized by them.
namespace rl::prims {
namespace op {

struct Softmax {
  static constexpr std::string_view kName = "softmax";
  static Independence independence(Ints sizes) {
    return {sizes.empty() ? 0 : static_cast<uint32_t>(sizes.size()) - 1};
  }

  bool logarithm;
};
/// The input, the weight and the bias. Over runs of `width` elements.
struct LayerNorm {
  static constexpr std::string_view kName = "layer_norm";
  Independence independence(Ints sizes) const {
    auto dims = static_cast<uint32_t>(sizes.size());
    for (int64_t covered = 1; covered < width;) covered *= sizes[--dims];
    return {dims, 0b110};
  }

  int64_t width;
  double epsilon;
};
struct Moments {
  static constexpr std::string_view kName = "moments";
};
struct Distances {
  static constexpr std::string_view kName = "distances";
};

}  // namespace op

namespace fused {

/// Along the last dimension. Contiguous.
Tensor softmax(const Tensor& input, bool logarithm);

/// Over the last `dims` dimensions, whose sizes the optional weight and bias have. Contiguous.
Tensor layer_norm(const Tensor& input, int64_t dims, const Tensor& weight, const Tensor& bias,
                  double epsilon);

}  // namespace fused

}  // namespace rl::prims
