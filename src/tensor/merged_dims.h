#pragma once

#include "base/small_vector.h"

namespace rl {

/// The positions of a shape, as several operands with their own strides see them. The dimensions
/// are put in the memory order of the first operand, innermost first, and merged wherever every
/// operand allows. There is at least one.
class MergedDims {
 public:
  /// With `keep_order`, positions come in row-major order instead.
  MergedDims(Ints sizes, Span<Dims> operand_strides, bool keep_order = false);

  int64_t rank() const { return static_cast<int64_t>(sizes_.size()); }
  size_t operand_count() const { return operands_; }
  int64_t count() const;
  int64_t size(size_t dim) const { return sizes_[dim]; }
  int64_t stride(size_t dim, size_t operand) const { return strides_[dim * operands_ + operand]; }

  /// Makes one position of each `width` along the innermost dimension, whose size it divides.
  void group_innermost(int64_t width);

 protected:
  size_t operands_;
  Dims sizes_;
  SmallVector<int64_t, 24> strides_;
};

}  // namespace rl
