#include "ops/host.h"

#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops {
namespace {

/// The caller's loops may run on other threads, which cannot have a plan run for them.
Tensor computed(Tensor tensor) {
  if (tensor.has_data()) tensor.storage().data();
  return tensor;
}

}  // namespace

Tensor HostWork::allocate(Ints sizes, Ints strides, DType dtype) const {
  return (has_data() ? prims::Placement::on(kCpu) : prims::Placement{kCpu})
      .allocate(sizes, strides, dtype);
}

Tensor HostWork::copy_in(const Tensor& operand, DType dtype, Ints strides) const {
  Tensor copy = allocate(operand.sizes(), strides, dtype);
  if (has_data()) prims::copy_into(copy, prims::detached(operand));
  return computed(copy);
}

Tensor HostWork::copy_in(const Tensor& operand, DType dtype) const {
  return copy_in(operand, dtype, contiguous_strides(operand.sizes()));
}

Tensor HostWork::zeros(Ints sizes, DType dtype) const {
  Tensor tensor = allocate(sizes, contiguous_strides(sizes), dtype);
  prims::fill(tensor, 0);
  return computed(tensor);
}

Tensor HostWork::result(const Tensor& on_host, DType dtype) const {
  if (!has_data()) return placement_.allocate(on_host.sizes(), strides_like(on_host), dtype);
  return prims::device_put(prims::convert_element_type(on_host, dtype), placement_.device);
}

}  // namespace rl::ops
