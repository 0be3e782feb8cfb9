#pragma once

#include <string_view>

#include "prims/offered.h"

namespace rl::prims::op {

/// The inputs are images[N, C, H, W] and rows of (image, left, top, right, bottom). The result
/// [row, C, down, across] has the mean of the bilinear samples in each bin. For Offer::kRegions.
struct AlignRegions {
  static constexpr std::string_view kName = "align regions";
  /// A kernel cannot be stopped, so it is not asked for more samples than this.
  static constexpr int64_t kMostSamples = 64;
  static bool may_fail() { return true; }

  double scale;
  /// Along each side of a bin. If not positive, about one for each pixel.
  int64_t samples;
  /// Coordinates are of pixels' corners, not of their centres.
  bool is_aligned;
};

}  // namespace rl::prims::op
