#pragma once

#include "tensor/tensor.h"

// Rules about sizes and strides. They follow PyTorch's, since strides decide whether `view` fails
// and whether `reshape` aliases.
namespace rl {

[[noreturn]] void fail_dim_range(int64_t dim, int64_t rank);

/// Brings a dimension into [0, rank). A scalar counts as having one dimension.
inline int64_t wrap_dim(int64_t dim, int64_t rank) {
  const int64_t count = rank > 0 ? rank : 1;
  if (dim < -count || dim >= count) [[unlikely]] {
    fail_dim_range(dim, count);
  }
  return dim < 0 ? dim + count : dim;
}

/// The product of `sizes`. Throws if one is negative or it overflows.
int64_t element_count(Ints sizes);
/// The elements that a storage needs for these sizes and strides.
int64_t storage_extent(Ints sizes, Ints strides);

Dims contiguous_strides(Ints sizes);
/// Dimension 1 innermost, for a rank of three or more.
Dims channels_last_strides(Ints sizes);
/// If they are those of some or all adjacent channels of a channels-last batch: the step from one
/// pixel to the next. Otherwise zero.
int64_t pixel_step(Ints sizes, Ints strides);
/// The elements between two such pixels.
int64_t gap_between_pixels(Ints sizes, Ints strides);
/// Throws if the rank does not suit `format`, or if that is kPreserve.
Dims strides_for(Ints sizes, MemoryFormat format);
/// The strides of a copy of `tensor` in `format`. kPreserve keeps the order of its dimensions.
Dims strides_like(const Tensor& tensor, MemoryFormat format = MemoryFormat::kPreserve);
/// The format that convolution, pooling and `cat` give their result for this input.
MemoryFormat suggested_format(const Tensor& tensor);

/// Whether the strides are the wanted ones wherever the size is not 1.
bool has_strides(Ints sizes, Ints strides, Ints wanted);
inline bool has_strides(const Tensor& tensor, Ints wanted) {
  return has_strides(tensor.sizes(), tensor.strides(), wanted);
}
/// Whether the elements fill a block of memory exactly once, in any order.
bool is_dense(const Tensor& tensor);
/// Whether they do so in the order of channels_last_strides.
bool is_channels_last(const Tensor& tensor);
/// Whether a stride of zero makes several elements one.
bool is_expanded(const Tensor& tensor);
/// A bit for each dimension that does so.
uint64_t expanded_dims(Ints sizes, Ints strides);
/// Whether any strides, as those of sliding windows, may do so.
bool may_overlap(Ints sizes, Ints strides);
/// Whether two dense tensors share some memory without being the same elements in the same order.
bool overlap_partially(const Tensor& a, const Tensor& b);

Dims broadcast_sizes(Ints a, Ints b);
bool is_broadcastable_to(Ints sizes, Ints target);
/// The strides that read `tensor` as if it had `sizes`, which it must be broadcastable to.
Dims broadcast_strides(const Tensor& tensor, Ints sizes);
/// The strides of an elementwise result of `sizes`: earlier operands have more say in its order.
Dims elementwise_strides(Ints sizes, Operands operands);

}  // namespace rl
