#pragma once

#include "base/small_vector.h"

namespace rl::cpu {

/// The positions of a shape, as several operands with their own strides see them. The dimensions
/// are put in the memory order of the first operand, and merged wherever every operand allows. The
/// two innermost make a plane, which callers loop over themselves.
class Walk {
 public:
  /// With `keep_order`, positions come in row-major order instead.
  Walk(Ints sizes, Span<Dims> operand_strides, bool keep_order = false);

  /// Makes the rows of a plane run along the densest dimension of `operand`, unless the columns do.
  void tile_for(size_t operand);

  int64_t columns() const { return sizes_[0]; }
  int64_t rows() const { return sizes_[1]; }
  int64_t planes() const;
  int64_t column_stride(size_t operand) const { return stride(0, operand); }
  int64_t row_stride(size_t operand) const { return stride(1, operand); }
  /// The offset of each operand at the first position of a plane.
  void locate(int64_t plane, int64_t* offsets) const;

 private:
  int64_t stride(size_t dim, size_t operand) const { return strides_[dim * operands_ + operand]; }

  size_t operands_;
  /// Innermost first, and at least two.
  Dims sizes_;
  SmallVector<int64_t, 24> strides_;
};

}  // namespace rl::cpu
