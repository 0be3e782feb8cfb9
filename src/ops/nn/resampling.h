#pragma once

#include "ops/boxing.h"

// Changing the length of one dimension by interpolation.
namespace rl::ops::nn {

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

struct Resampling {
  int64_t from;
  int64_t to;
  /// Takes the place of `to / from`, from which it differs by rounding.
  std::optional<double> scale;
  bool align_corners;
};

/// May be `input` itself. Interpolated float16 and bfloat16 come back as float32.
Tensor resample(const Tensor& input, int64_t dim, Filter filter, const Resampling& axis);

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

}  // namespace rl::ops::nn
