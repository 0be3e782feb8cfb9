#pragma once

#include "prims/offered.h"

// Kernels for the statistics of lines, and for what is normalized by them.
namespace rl::prims {
namespace op {

struct Softmax {
  static constexpr std::string_view kName = "softmax";
  Independence independence(Ints sizes) const {
    return {sizes.empty() ? 0 : static_cast<uint32_t>(sizes.size()) - 1 - later_dims};
  }

  bool logarithm;
  /// How many dimensions follow the one that it runs along.
  uint32_t later_dims;
};
/// The input, the weight and the bias. Over runs of `width` elements.
struct LayerNorm {
  static constexpr std::string_view kName = "layer_norm";
  Independence independence(Ints sizes) const {
    if (groups > 0) return {1, 0b110};
    auto dims = static_cast<uint32_t>(sizes.size());
    for (int64_t covered = 1; covered < width;) covered *= sizes[--dims];
    return {dims, 0b110};
  }

  int64_t width;
  double epsilon;
  bool centres;
  /// Unless it is zero, it is a group norm, whose input and result may have any strides.
  int64_t groups;
};
/// Along the dimensions in which the sizes of the results differ.
struct Moments {
  static constexpr std::string_view kName = "moments";
  enum class Kind : uint8_t { kCentral, kSizes, kSquares };
  Independence independence(Ints) const { return {leading_kept_dims}; }

  Kind kind;
  uint32_t leading_kept_dims;
};
/// The two sets of points, which have the same batch dimensions.
struct Distances {
  static constexpr std::string_view kName = "distances";

  double order;
  bool above_diagonal;
};

}  // namespace op

namespace fused {

/// Contiguous. Any dimension but the last needs Offer::kMoments.
Tensor softmax(const Tensor& input, bool logarithm, int64_t dim = -1);

/// Over the last `dims` dimensions, whose sizes the optional weight and bias have. Contiguous.
Tensor layer_norm(const Tensor& input, int64_t dims, const Tensor& weight, const Tensor& bias,
                  double epsilon);
/// The same without taking the mean away. It needs Offer::kMoments.
Tensor rms_norm(const Tensor& input, int64_t dims, const Tensor& weight, double epsilon);

/// Over groups of the channels of each item. The optional weight and bias have a number for each
/// channel. It needs Offer::kMoments.
Tensor group_norm(const Tensor& input, int64_t groups, const Tensor& weight, const Tensor& bias,
                  double epsilon, MemoryFormat format);

/// Whether `moments` and `power_sum` take this tensor. It may be of a narrow float type.
bool has_moments(const Tensor& input);

/// In float64, and contiguous.
struct Moments {
  Tensor mean;
  /// The sum of the squared deviations.
  Tensor spread;
};
/// Reduces the dimensions whose bits are set in `dims` to size 1.
Moments moments(const Tensor& input, uint64_t dims);
/// Likewise the sum of |x| or of its square, in the compute type.
Tensor power_sum(const Tensor& input, uint64_t dims, bool squares);

/// Whether the distances below can have this order.
bool is_plain_metric(double order);
/// From each row of `points` to each of `others`, which has the same batch dimensions. Contiguous.
Tensor distances(const Tensor& points, const Tensor& others, double order);
/// From each row of a matrix to each later one, as a vector.
Tensor distances_within(const Tensor& points, double order);

}  // namespace fused

}  // namespace rl::prims
