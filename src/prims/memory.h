#pragma once

#include "base/function_ref.h"
#include "base/pooled.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"
#include "tensor/scalar.h"

// Primitives that make, view, copy and move tensors.
namespace rl::prims {

/// A tensor on the storage of `source`. `offset` counts from the start of the storage.
Tensor view(const Tensor& source, Ints sizes, Ints strides, int64_t offset);
/// The same between a complex dtype and its parts', counting in elements of `dtype`, or with other
/// signs.
Tensor view_as(const Tensor& source, DType dtype, Ints sizes, Ints strides, int64_t offset,
               Signs signs);

/// Whether a gradient may be asked for each of several elements that are one in memory. The strides
/// of a view cannot say which of them it has.
inline bool has_repeats_with_history(const Tensor& tensor) {
  return !tensor.is_contiguous() && needs_history({tensor}) &&
         may_overlap(tensor.sizes(), tensor.strides());
}
/// `take(source)` for such a tensor. Its gradient goes where the same view of a dense one lies.
Tensor view_of_repeats(const Tensor& source, FunctionRef<Tensor(const Tensor&)> take);
/// The way to every view that a program can take: `take` works it out from the tensor that it gets.
template <typename Take>
Tensor view_by(const Tensor& source, const Take& take) {
  return has_repeats_with_history(source) ? view_of_repeats(source, take) : take(source);
}
/// A dense copy of a tensor with such repeats, and any other as it is. For an operator that makes
/// its own views.
Tensor without_repeats(const Tensor& tensor);

/// Uninitialized, and contiguous unless strides are given.
Tensor empty(Ints sizes, DType dtype, Device device);
Tensor empty_strided(Ints sizes, Ints strides, DType dtype, Device device);
Tensor full(Ints sizes, const Scalar& value, DType dtype, Device device);
/// Zeros, for a result that takes nothing from `sources` because one of the two
/// is empty. It is still on their device and their tape, and gives them gradients of zero.
Tensor nothing_from(Operands sources, Ints sizes, DType dtype);
/// The int64 vector 0, 1, ..., count - 1.
Tensor iota(int64_t count, Device device);
/// A CPU tensor with no dimensions that promotes as the Python number does.
Tensor wrap_number(const Scalar& number);
/// An int64 vector on the CPU.
Tensor from_ints(Ints values);

void fill(const Tensor& destination, const Scalar& value);
/// Broadcasts, converts and crosses devices as needed.
void copy_into(const Tensor& destination, const Tensor& source);
/// A new tensor of `dtype` with the given dense strides, on the device of `source`.
Tensor copy(const Tensor& source, DType dtype, Ints strides);
Tensor clone(const Tensor& source, MemoryFormat format = MemoryFormat::kPreserve);
/// These three return `source` itself when nothing would change.
Tensor contiguous(const Tensor& source);
Tensor convert_element_type(const Tensor& source, DType dtype);
Tensor device_put(const Tensor& source, Device device);

/// Joins tensors of one dtype whose sizes differ along `dim` alone.
Tensor concatenate(Operands parts, int64_t dim, MemoryFormat format = MemoryFormat::kContiguous);

/// Host reads. They throw MissingData for a tensor without data.
Scalar item(const Tensor& tensor);
PooledVector<int64_t> to_ints(const Tensor& tensor);
/// The values as a contiguous CPU tensor, which may be `tensor` itself. `purpose` completes the
/// error "cannot ...".
Tensor read_on_host(const Tensor& tensor, std::string_view purpose);

}  // namespace rl::prims
