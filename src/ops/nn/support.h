#pragma once

#include "ops/aten/pointwise.h"
#include "ops/boxing.h"
#include "prims/memory.h"

// Steps that the composed forms of many layers share.
namespace rl::ops::nn {

constexpr bool is_narrow_float(DType dtype) {
  return dtype == DType::kFloat16 || dtype == DType::kBFloat16;
}

/// A float16 or bfloat16 tensor as float32. Any other, or an undefined one, as it is.
Tensor widened(const Tensor& tensor);
/// A fresh result with the dtype and the dense strides that its operator promises.
Tensor finished(const Tensor& result, DType dtype, Ints strides);
Tensor finished(const Tensor& result, DType dtype, MemoryFormat format = MemoryFormat::kContiguous);

/// Channels-last, for a rank of three or more, or contiguous.
Dims dense_strides(Ints sizes, bool channels_last);

/// Uninitialized, with the sizes, device and order in memory of `model`.
Tensor empty_like(const Tensor& model, DType dtype);
/// A view of rank `rank` in which the dimensions of `tensor` begin at `dim`, among ones.
Tensor placed_at(const Tensor& given, int64_t dim, int64_t rank);
/// `source` with the dimension `dim` replaced by those of the int64 `positions`. Contiguous.
Tensor take_along(const Tensor& source, int64_t dim, const Tensor& positions);
/// The int64 vector position(0), ..., position(count - 1) on `device`.
template <typename Position>
Tensor tabulate(int64_t count, Device device, const Position& position) {
  if (device.is_meta()) return prims::empty({count}, DType::kInt64, device);
  const Tensor table = prims::empty({count}, DType::kInt64, kCpu);
  auto* entries = table.data<int64_t>();
  for (int64_t i = 0; i < count; ++i) entries[i] = position(i);
  return prims::device_put(table, device);
}

/// Dimensions `first` to `end - 1`, as the bits that `prims::reduce` takes.
constexpr uint64_t dim_bits(int64_t first, int64_t end) {
  uint64_t bits = 0;
  for (int64_t dim = first; dim < end; ++dim) bits |= uint64_t{1} << dim;
  return bits;
}

/// Whether an input with `rank` spatial dimensions after its channels has a batch before them.
bool has_batch(const Tensor& input, int64_t rank, std::string_view name);
/// Throws unless `other` is undefined or has the dtype of `input`.
void check_same_dtype(const Tensor& input, const Tensor& other, std::string_view what);
void check_probability(double probability, std::string_view what);
/// Throws unless every element of the bool tensor `holds` is true, or it has no data.
void check_all(const Tensor& holds, std::string_view message);

}  // namespace rl::ops::nn
