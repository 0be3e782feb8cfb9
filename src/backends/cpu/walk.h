#pragma once

#include "tensor/merged_dims.h"

namespace rl::cpu {

/// Merged dimensions whose two innermost make a plane, which callers loop over themselves.
class Walk : MergedDims {
 public:
  Walk(Ints sizes, Span<Dims> operand_strides, bool keep_order = false);

  /// Makes the rows of a plane run along the densest dimension of `operand`, unless the columns do.
  void tile_for(size_t operand);

  /// Drops the innermost dimension, so that the rows become the columns. Returns its size.
  int64_t take_columns();
  /// Makes the columns the rows, each of one element.
  void add_single_column();

  using MergedDims::operand_count;
  /// Whether `operand` moves only along the columns.
  bool is_same_in_every_row(size_t operand) const { return is_still_from(1, operand); }
  bool is_same_in_every_plane(size_t operand) const { return is_still_from(2, operand); }

  int64_t columns() const { return sizes_[0]; }
  int64_t rows() const { return sizes_[1]; }
  int64_t planes() const;
  int64_t column_stride(size_t operand) const { return stride(0, operand); }
  int64_t row_stride(size_t operand) const { return stride(1, operand); }
  /// The planes that lie evenly spaced.
  int64_t layers() const { return rank() > 2 ? size(2) : 1; }
  int64_t layer_stride(size_t operand) const { return rank() > 2 ? stride(2, operand) : 0; }

  /// The offset of each operand at the first position of a plane.
  void locate(int64_t plane, int64_t* offsets) const;

 private:
  bool is_still_from(size_t dim, size_t operand) const;
};

}  // namespace rl::cpu
