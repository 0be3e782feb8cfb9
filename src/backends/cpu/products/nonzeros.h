#pragma once

#include <optional>

#include "backends/cpu/products/product.h"

namespace rl::cpu {

/// The places in a block of left rows that are not zero, as half or fewer are after a ReLU. Finite
/// weights that meet only zeros are passed over, which changes no sum.
class Nonzeros {
 public:
  static constexpr int64_t kShortestSegment = 32;

  /// Whether the product, if its segments are long enough, is of a kind and a size to gain by it.
  static bool suits(const Product& product);
  /// The weights of so many places stay in L1, which lower tiles need.
  static int64_t block_depth();

  /// An estimate for a matrix of such rows, from a sample of them.
  static double share_of_time(const Rows& matrix, int64_t columns);

  /// False if too few of them are zero.
  bool mark(const Product& product, Span<const float*> rows);

  /// Those of the first tile, from place `k` of a segment on, which is a multiple of 64.
  const uint64_t* from(int64_t segment, int64_t k) const {
    return marks_->data() + segment * segment_words_ + k / 64;
  }
  int64_t tile_stride() const { return tile_words_; }

 private:
  std::optional<Scratch<uint64_t>> marks_;
  int64_t segment_words_ = 0;
  int64_t tile_words_ = 0;
};

}  // namespace rl::cpu
