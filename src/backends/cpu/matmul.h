#pragma once

#include <optional>

#include "backends/cpu/product.h"

namespace rl::cpu {

/// A weight[N, K], as the right matrix of products with its transpose.
class LinearWeights {
 public:
  /// `rows` is how many rows will be multiplied in all. For very few, packing would not pay.
  LinearWeights(const Tensor& weight, int64_t rows);

  bool is_held() const { return packer_ && packer_->kept != nullptr; }

  /// For the length of a run.
  class Bound {
   public:
    Bound(const LinearWeights& weights, std::byte* address);
    /// out[rows, N] = ending(input[rows, K] * weight^T), both dense.
    void apply(const float* input, int64_t rows, const Ending& ending, float* out) const;

   private:
    const LinearWeights& weights_;
    const float* plain_;
    std::optional<PackedWeights> packed_;
  };

 private:
  int64_t columns_;
  int64_t depth_;
  int64_t stride_;
  std::optional<Packer> packer_;
};

}  // namespace rl::cpu
