#pragma once

#include <cstdint>

namespace rl::cpu {

/// `height` rows of `width` pixels of a channels-last image.
struct Patch {
  const float* first;
  int64_t height;
  int64_t width;
  int64_t row_stride;
  int64_t pixel_stride;
  int64_t channels;
};

struct MixingLoops {
  void (*patch_max)(const Patch& patch, float* out);
  void (*patch_mean)(const Patch& patch, float* out);
};

}  // namespace rl::cpu
