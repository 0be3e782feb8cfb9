#pragma once

#include <optional>

#include "backends/cpu/packed_weights.h"
#include "backends/cpu/product.h"

namespace rl::cpu {

/// A weight[N, K], as the right matrix of products with its transpose.
class LinearWeights {
 public:
  /// `rows` is how many rows will be multiplied in all. For very few, packing would not pay.
  LinearWeights(const Tensor& weight, int64_t rows);

  /// out[rows, N] = ending(input[rows, K] * weight^T), both dense.
  void apply(const float* input, int64_t rows, const Ending& ending, float* out) const;

 private:
  const Tensor& weight_;
  std::optional<PackedWeights> packed_;
};

}  // namespace rl::cpu
