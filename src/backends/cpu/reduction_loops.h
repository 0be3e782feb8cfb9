#pragma once

#include <cstdint>

namespace rl::cpu {

struct ReductionLoops {
  /// NaN if there is one.
  float (*extreme)(const float* row, int64_t count, bool greatest);
  /// Of dense rows, in float64.
  void (*row_sums)(const float* rows, int64_t count, int64_t length, float* out);
  void (*softmax)(const float* in, float* out, int64_t count, bool logarithm);
  void (*layer_norm)(const float* in, const float* weight, const float* bias, float epsilon,
                     float* out, int64_t count);
};

}  // namespace rl::cpu
