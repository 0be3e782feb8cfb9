#pragma once

#include <variant>

#include "tensor/tensor.h"

// Which inputs along a dimension make each output, in resizing, pooling and padding.
namespace rl::prims {

enum class Filter : uint8_t {
  kNearest,
  /// Measures from the centres of pixels.
  kNearestExact,
  kLinear,
  kCubic,
  /// These three widen when they shrink an image, as Pillow's do.
  kLinearAntialiased,
  kCubicAntialiased,
  kLanczos,
};

constexpr bool is_nearest(Filter filter) { return filter <= Filter::kNearestExact; }

enum class Border : uint8_t { kReflect, kReplicate, kCircular };

namespace rule {

/// Output i covers [floor(i * from / to), ceil((i + 1) * from / to)).
struct Shares {};
/// The part of each window that lies inside the input.
struct Windows {
  int64_t size;
  int64_t stride;
  int64_t padding;
  int64_t dilation;
  /// Whether a mean is over the padding too.
  bool counts_padding = false;
};
struct Resampling {
  Filter filter;
  bool align_corners;
  /// Coordinates are float64 and not float32. Their rounding decides which pixels are read.
  bool is_precise;
  /// If positive, it takes the place of `to / from`, from which it differs by rounding.
  double scale;
};
/// Output i is input i - before, and beyond an edge what the border says.
struct Padding {
  Border border;
  int64_t before;
};

}  // namespace rule

using AxisRule = std::variant<rule::Shares, rule::Windows, rule::Resampling, rule::Padding>;

/// `count` inputs from `first` on, `MixedAxis::step` apart.
struct Taps {
  int64_t first;
  int64_t count;
};

using TapWeights = SmallVector<double, 32>;

/// A dimension whose length goes from `from` to `to`.
struct MixedAxis {
  int64_t step() const;
  Taps taps(int64_t output) const;
  /// The same with a weight for each, for a filter that interpolates.
  Taps taps(int64_t output, TapWeights& weights) const;
  /// What a mean divides by.
  int64_t divisor(int64_t output) const;

  AxisRule rule;
  int64_t from;
  int64_t to;
};

/// Bytes are weighed in fixed point, with as many fraction bits as 16-bit weights leave room for.
int fraction_bits(double heaviest_weight);
int32_t to_fixed_point(double weight, int bits);

/// Keys's cubic kernel with the slope `a` at 1, for distances up to 1 and from 1 to 2.
template <typename T>
T cubic_near(T distance, float a) {
  return (distance * (a + 2) - (a + 3)) * distance * distance + 1;
}
template <typename T>
T cubic_far(T distance, float a) {
  return ((distance * a - 5 * a) * distance + 8 * a) * distance - 4 * a;
}

inline constexpr float kCubicSlope = -0.75;

}  // namespace rl::prims
