#pragma once

#include <optional>

#include "backends/cpu/products/product.h"

namespace rl::cpu {

/// Up to this many rows, a matrix that changes is read where it lies instead of being packed.
inline constexpr int64_t kFewRows = 3;

/// Whether `dot_products` takes rows of this length, whose elements lie `stride` apart.
bool suits_dots(DType dtype, int64_t length, int64_t stride);
/// out[row, i] = the dot product of row `row` of `left` and row i of `right`, of `count`.
void dot_products(const Multiplier& multiplier, const Rows& left, const std::byte* right,
                  int64_t stride, int64_t count, float* out);

/// A weight[N, K], as the right matrix of products with its transpose.
class LinearWeights {
 public:
  /// `rows` is how many rows will be multiplied in all. For very few, packing would not pay.
  /// `rows_at_once` is how many of them share one reading of the weights.
  LinearWeights(const Tensor& weight, int64_t rows, prims::Precision precision,
                int64_t rows_at_once);

  bool is_held() const { return packer_ && packer_->kept != nullptr; }
  /// The dtypes that `apply` takes and gives.
  DType input_dtype() const { return rounds_input_ ? DType::kFloat32 : multiplier_->left; }
  DType sum_dtype() const { return multiplier_->sums; }

  /// For the length of a run.
  class Bound {
   public:
    Bound(const LinearWeights& weights, std::byte* address);
    /// out[rows, N] = ending(input[rows, K] * weight^T), both dense.
    void apply(const float* input, int64_t rows, const Ending& ending, float* out) const;

   private:
    const LinearWeights& weights_;
    const std::byte* plain_;
    std::optional<PackedWeights> packed_;
  };

 private:
  const Multiplier* multiplier_;
  /// These two count words.
  int64_t columns_;
  int64_t depth_;
  int64_t stride_;
  /// The elements of a row of input.
  int64_t inputs_;
  bool rounds_input_ = false;
  std::optional<Packer> packer_;
};

}  // namespace rl::cpu
