#include "backends/cuda/operands.h"

#include "backends/cuda/gpu.h"
#include "base/checked.h"
#include "tensor/geometry.h"
#include "tensor/merged_dims.h"

namespace rl::cuda {

Tensor scratch(Device device, DType dtype, Ints sizes) {
  return scratch(device, dtype, sizes, contiguous_strides(sizes));
}

Tensor scratch(Device device, DType dtype, Ints sizes, Ints strides) {
  const int64_t bytes = checked_mul(storage_extent(sizes, strides), item_size(dtype));
  return {device.is_cpu() ? Storage::on_host(bytes) : allocate_on(device, bytes), dtype, sizes,
          strides};
}

Tensor alias(const Tensor& tensor, Ints sizes, Ints strides, int64_t skipped) {
  return {tensor.state().storage, tensor.dtype(), sizes, strides, tensor.offset() + skipped};
}

DType carrier_of(DType dtype) {
  switch (item_size(dtype)) {
    case 1: return DType::kUInt8;
    case 2: return DType::kInt16;
    case 4: return DType::kInt32;
    case 8: return DType::kInt64;
    default: return DType::kComplex128;
  }
}

Tensor with_strides(const Tensor& tensor, Ints strides) {
  if (!tensor.defined() || has_strides(tensor, strides)) return tensor;
  Tensor result = scratch(tensor.device(), tensor.dtype(), tensor.sizes(), strides);
  copy_on_gpu(result, tensor);
  return result;
}

Tensor row_major(const Tensor& tensor) {
  if (!tensor.defined() || tensor.is_contiguous()) return tensor;
  return with_strides(tensor, contiguous_strides(tensor.sizes()));
}

Tensor with_one_leading_dim(const Tensor& tensor, size_t kept) {
  const MergedDims leading(tensor.sizes().drop_back(kept), {Dims(tensor.strides().drop_back(kept))},
                           true);
  if (leading.rank() > 1) return with_one_leading_dim(row_major(tensor), kept);
  Dims sizes{leading.count()};
  Dims strides{leading.stride(0, 0)};
  sizes.append(tensor.sizes().last(kept));
  strides.append(tensor.strides().last(kept));
  return alias(tensor, sizes, strides);
}

}  // namespace rl::cuda
