#include "prims/primitive.h"

#include <algorithm>

#include "base/checked.h"
#include "prims/backend.h"
#include "prims/call_state.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

void check_destination(const Tensor& destination, const Placement& placement) {
  if (destination.device() != placement.device) {
    throw DeviceMismatch(destination.device(), placement.device);
  }
  RL_CHECK(!is_expanded(destination),
           "cannot write to a tensor in which several elements are a single memory location: "
           "clone() it first");
}

void record_history(std::span<Tensor> results) {
  for (const Tensor& result : results) {
    if (result.defined() && (is_floating(result.dtype()) || is_complex(result.dtype()))) {
      result.state().requires_grad = true;
    }
  }
}

}  // namespace

Placement Placement::on(Device device) {
  const CallState& state = call_state();
  if (device.is_cuda() && state.target) device = *state.target;
  device = device.placed();
  if (device.is_meta() || (state.claims_devices && !device.is_cpu())) return {device};
  return {device, &backend_for(device)};
}

Placement Placement::of(Operands tensors) {
  Device device = kCpu;
  bool settled = false;
  bool has_data = true;
  for (const Operand tensor : tensors) {
    if (!tensor->defined()) continue;
    has_data &= tensor->has_data();
    if (tensor->device().is_cpu() && tensor->dim() == 0) continue;
    if (settled && tensor->device() != device) [[unlikely]] {
      throw DeviceMismatch(device, tensor->device());
    }
    device = tensor->device();
    settled = true;
  }
  return {device, has_data ? &backend_for(device) : nullptr};
}

Tensor Placement::allocate(Ints sizes, Ints strides, DType dtype) const {
  const auto bytes = static_cast<size_t>(
      checked_mul(storage_extent(sizes, strides), static_cast<int64_t>(item_size(dtype))));
  return {
      backend != nullptr ? backend->allocate(bytes, device) : Storage::without_data(bytes, device),
      dtype, sizes, strides};
}

Tensor Placement::allocate(Ints sizes, DType dtype) const {
  return allocate(sizes, contiguous_strides(sizes), dtype);
}

DeviceMismatch::DeviceMismatch(Device expected, Device found)
    : Error(fmt::format("expected all tensors on the same device, but found {} and {}",
                        to_string(expected), to_string(found))),
      expected(expected),
      found(found) {}

MissingData::MissingData(std::string_view purpose, Device device)
    : Error(fmt::format("cannot {}: the tensor on {} has no data", purpose, to_string(device))) {}

bool needs_history(Operands tensors) {
  return std::any_of(tensors.begin(), tensors.end(),
                     [](Operand tensor) { return tensor->defined() && tensor->requires_grad(); }) &&
         call_state().grad_enabled;
}

void dispatch(const Primitive& primitive, Operands inputs, std::span<Tensor> results) {
  const Placement placement = primitive.place(inputs);
  const bool writes = primitive.writes_first_input();
  if (writes) {
    check_destination(inputs[0], placement);
    results[0] = inputs[0];
  }
  primitive.infer(inputs, placement, results.data());
  if (writes) results[0].storage().note_write();
  if (placement.backend == nullptr) {
    if (writes) results[0].storage().forget_data();
  } else if (std::any_of(results.begin(), results.end(),
                         [](const Tensor& result) { return result.numel() > 0; })) {
    primitive.run(*placement.backend, inputs, results.data());
  }
  if (needs_history(inputs)) [[unlikely]] {
    record_history(results);
  }
  if (Observer* observer = call_state().observer) [[unlikely]] {
    observer->observe(primitive, inputs, results);
  }
}

}  // namespace rl::prims
