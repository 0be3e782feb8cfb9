#pragma once

#include "tensor/tensor.h"

namespace rl::cpu {

/// A few cycles of a scalar loop, in the units of parallel_for.
inline constexpr int64_t kElementWork = 32;

/// Elements in rows and columns. The strides count elements.
struct Plane {
  std::byte* data;
  int64_t row_stride;
  int64_t column_stride;
};

using PlaneCopy = void (*)(const Plane& to, const Plane& from, int64_t rows, int64_t columns);

/// Copies between equal dtypes, from a dtype to its compute type, or from a compute type to any.
PlaneCopy plane_copy(DType to, DType from);

/// Copies a strided block of `dtype` elements to another that it does not overlap.
void copy_strided(Ints sizes, DType dtype, std::byte* to, Ints to_strides, const std::byte* from,
                  Ints from_strides);

/// An uninitialized tensor that only a kernel will see.
Tensor scratch_tensor(Ints sizes, Ints strides, DType dtype);
/// `tensor` if it has these dense strides wherever they matter, else a copy that does.
Tensor with_strides(const Tensor& tensor, Ints strides);
/// The same for contiguous strides. An undefined tensor stays so.
Tensor row_major(const Tensor& tensor);
/// The same for channels-last strides.
Tensor channels_last(const Tensor& tensor);
/// `tensor` if it is channels-last, else an uninitialized one of its sizes that is.
Tensor channels_last_like(const Tensor& tensor);
/// `to` and `from` have the same sizes and dtype.
void copy_elements(const Tensor& to, const Tensor& from);

/// Null for an undefined tensor.
inline const float* floats_of(const Tensor& tensor) {
  return tensor.defined() ? tensor.data<float>() : nullptr;
}

}  // namespace rl::cpu
