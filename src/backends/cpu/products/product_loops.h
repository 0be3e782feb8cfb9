#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/lookahead.h"
#include "base/span.h"
#include "tensor/dtype.h"

// The inner loops of matrix products. So that one blocking serves every dtype, their memory is
// counted in 32-bit words and pointed to as floats: a double is two words, and four bytes are one.
namespace rl::cpu {

inline constexpr int64_t kTileRows = 6;
/// A tile that passes over zeros is lower, so that more of its columns are all zero.
inline constexpr int64_t kMarkedRows = 3;
inline constexpr int64_t kMarkedVectors = 4;

/// What is done to sums on their way out of registers: clamp(sum * scale + bias + residual). The
/// scale and the bias come after the sum, so that a sum that is exact stays so.
struct Finish {
  /// For the part of the output that begins in `column`, at `offset`.
  Finish from(int64_t column, int64_t offset) const {
    const auto moved = [](const float* p, int64_t by) { return p != nullptr ? p + by : nullptr; };
    return {moved(scale, column), moved(bias, column), moved(residual, offset), lowest, highest};
  }
  /// For one sum. Here the positions count elements.
  template <typename T>
  T operator()(T sum, int64_t column, int64_t offset) const {
    if (scale != nullptr) sum *= reinterpret_cast<const T*>(scale)[column];
    if (bias != nullptr) sum += reinterpret_cast<const T*>(bias)[column];
    if (residual != nullptr) sum += reinterpret_cast<const T*>(residual)[offset];
    return std::min<T>(std::max<T>(sum, lowest), highest);
  }

  /// One for each column, or null.
  const float* scale = nullptr;
  const float* bias = nullptr;
  /// Laid out as the output is, or null.
  const float* residual = nullptr;
  float lowest = -INFINITY;
  float highest = INFINITY;
};

/// out[r, c] = start + the sum over k of left[r, k] * right[k, c]. A row of `left` is a few
/// segments of one length, which makes a convolution a product with nothing unrolled.
struct BlockProduct {
  const float* const* rows;
  int64_t row_count;
  /// Where the segments start, from a row's pointer.
  const int64_t* segments;
  int64_t segment_count;
  int64_t segment_length;
  /// If not null, a bit for each place along the depth that counts, in whole words for each
  /// segment. Every kMarkedRows rows have their own. Several rows must be by kMarkedVectors
  /// vectors.
  const uint64_t* marks = nullptr;
  int64_t mark_stride = 0;

  /// The first panel of `right`, from the first k of this block. A panel holds `panel_width`
  /// columns for each k in turn, and a last one its own columns rounded up to whole vectors.
  const float* panels;
  int64_t panel_stride;
  /// Whole panels, or one last panel.
  int64_t columns;
  /// The weights that come next, of which so many words are fetched during each row.
  const float* upcoming;
  int64_t upcoming_share;
  /// If not null, what is fetched instead.
  Lookahead* lookahead = nullptr;
  /// Whether all the weights together could be in L2.
  bool may_be_near;

  float* out;
  int64_t out_stride;
  /// The sums start from `out` if this is set, else from zero.
  bool accumulate;
  Finish finish;
};

/// One kind of arithmetic for products.
struct Multiplier {
  using Loop = void (*)(const BlockProduct& product);

  Loop multiply;
  /// out[i] = the dot product of `vector` and row i of weights that are not packed. The stride and
  /// the length count elements, and narrow ones must fill whole vectors. Null unless `grain` is 1.
  void (*dots)(const float* vector, const std::byte* rows, int64_t row_stride, int64_t count,
               int64_t length, float* out);
  DType left;
  DType weights;
  DType sums;
  /// So many places along the depth are multiplied at once, and lie together in a panel.
  uint8_t grain;
  /// For each word of depth, a panel holds its width in words, shifted right by this.
  uint8_t weight_shift;
  /// The sums are those of the left numbers less this.
  uint8_t left_offset;
  /// Whether it takes the marks of a BlockProduct.
  bool skips_zeros = false;
  /// If not null, gives `multiply`, or a faster loop with the same sums for these left rows.
  Loop (*loop_for_rows)(Span<const float*> rows, Ints segments, int64_t segment_length) = nullptr;
};

template <typename T>
struct PlainProduct;

/// For the compute types other than float32.
struct ProductLoops {
  Multiplier doubles;
  /// These three widen their weights in registers.
  Multiplier halves;
  Multiplier bfloats;
  Multiplier bytes;
  /// Null unless the processor has the instruction.
  const Multiplier* (*bfloat_pairs)();
  /// These three are only for where there are such pairs. The first rounds to the nearest, and
  /// fills the last word with zero.
  void (*to_bfloat_pairs)(const float* from, int64_t count, float* to);
  /// From the 4 x 4 pixels of a Winograd tile, by rows, to its 16 points, by columns. The channels
  /// are even, and fill at least a vector.
  void (*to_paired_points)(const float* const* pixels, int64_t channels, float* points,
                           int64_t point_stride);
  /// From the sums at those points to 2 x 2 pixels at `offsets`. A negative one is left out.
  void (*from_paired_points)(const float* points, int64_t point_stride, int64_t channels,
                             const Finish& finish, const int64_t* offsets, float* out);
  /// Unsigned, so that they wrap.
  void (*integers)(const PlainProduct<uint64_t>& product);
};

}  // namespace rl::cpu
