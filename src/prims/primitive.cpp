#include "prims/primitive.h"

#include <algorithm>

#include "base/checked.h"
#include "prims/autograd/tape.h"
#include "prims/backend.h"
#include "prims/call_state.h"
#include "prims/memory.h"
#include "prims/pending_work.h"
#include "prims/recorder.h"
#include "prims/signs.h"
#include "prims/transfer.h"
#include "tensor/geometry.h"
#include "tensor/sparsity.h"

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

/// Of operands on two devices.
Device meeting_place(Device expected, Device found) {
  const CallState& state = call_state();
  const Device other = expected.is_cpu() ? found : expected;
  if (state.moves_cpu_operands && (expected.is_cpu() || found.is_cpu()) && other == state.target) {
    return other;
  }
  throw DeviceMismatch(expected, found);
}

bool is_left_on_cpu(Operand tensor) {
  return tensor->defined() && tensor->device().is_cpu() && tensor->dim() > 0;
}

/// Dispatches with the CPU inputs moved, if they meet one on `device`. False if none does.
bool dispatch_moved(const Primitive& primitive, Operands inputs, Device device,
                    std::span<Tensor> results) {
  const auto is_there = [&](Operand input) {
    return input->defined() && input->device() == device;
  };
  if (device.is_cpu() || std::none_of(inputs.begin(), inputs.end(), is_left_on_cpu) ||
      std::none_of(inputs.begin(), inputs.end(), is_there)) {
    return false;
  }
  SmallVector<Tensor, 8> moved;
  for (const Operand input : inputs) {
    moved.push_back(is_left_on_cpu(input) ? device_put(input, device) : *input);
  }
  dispatch(primitive, operands_of(moved), results);
  return true;
}

bool only_moves_or_converts(const Operation& operation) {
  if (const auto* scatter = std::get_if<op::Scatter>(&operation)) {
    return scatter->combine == Combine::kReplace;
  }
  return std::holds_alternative<op::Nothing>(operation) ||
         std::holds_alternative<op::Map>(operation) ||
         std::holds_alternative<op::Concatenate>(operation) ||
         std::holds_alternative<op::Transfer>(operation) ||
         std::holds_alternative<op::Gather>(operation);
}

void check_shell_dtypes(const Operation& operation, Operands inputs) {
  for (const Operand input : inputs) {
    RL_CHECK(!input->defined() || !is_shell(input->dtype()) || only_moves_or_converts(operation),
             "{} is not supported on {} tensors: convert them first", name_of(operation),
             to_string(input->dtype()));
  }
}

/// Null if no result can have a gradient.
Ref<Step> step_for(const Primitive& primitive, Operands inputs, const Tensor& result) {
  if (!is_floating(result.dtype()) && !is_complex(result.dtype())) return nullptr;
  if (primitive.writes_first_input()) check_rewritable(result);
  return make_step(primitive.derivative(inputs, result), inputs);
}

}  // namespace

Placement Placement::on(Device device) {
  const CallState& state = call_state();
  if (device.is_cuda() && state.target) device = *state.target;
  device = device.placed();
  if (device.is_meta() || (state.claims_devices && !device.is_cpu())) return {device};
  Backend& backend = backend_for(device);
  if (!device.is_cpu()) backend.start(device);
  return {device, &backend};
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
      device = meeting_place(device, tensor->device());
      continue;
    }
    device = tensor->device();
    settled = true;
  }
  return {device, has_data ? &backend_for(device) : nullptr};
}

Tensor Placement::allocate(Ints sizes, Ints strides, DType dtype) const {
  const auto bytes = static_cast<uint64_t>(
      checked_mul(storage_extent(sizes, strides), static_cast<int64_t>(item_size(dtype))));
  if (backend == nullptr) return {Storage::without_data(bytes, device), dtype, sizes, strides};
  const size_t size = addressable(bytes);
  Recorder* const recorder = call_state().recorder;
  Ref<Storage> promised = recorder != nullptr ? recorder->promise(size, device) : nullptr;
  return {promised ? std::move(promised) : backend->allocate(size, device), dtype, sizes, strides};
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

Derivative Primitive::derivative(Operands, const Tensor&) const {
  return Derivative::missing(name_of(operation()));
}

bool needs_history(Operands tensors) {
  return std::any_of(tensors.begin(), tensors.end(),
                     [](Operand tensor) { return tensor->defined() && requires_grad(tensor); }) &&
         call_state().grad_enabled;
}

void dispatch(const Primitive& primitive, Operands inputs, std::span<Tensor> results) {
  if (sparse_tensors_exist()) [[unlikely]] {
    for (const Operand input : inputs) check_not_sparse(input, "this operation");
  }
  if (has_signs(inputs) && primitive.reads_elements()) [[unlikely]] {
    return dispatch_resolved(primitive, inputs, results);
  }
  const Placement placement = primitive.place(inputs);
  await_downloads(inputs);
  const bool writes = primitive.writes_first_input();
  if (writes) {
    check_destination(inputs[0], placement);
    results[0] = inputs[0];
  }
  if (call_state().moves_cpu_operands) [[unlikely]] {
    if (dispatch_moved(primitive, inputs, placement.device, results)) return;
  }
  primitive.infer(inputs, placement, results.data());
  Ref<Step> step = needs_history(inputs) ? step_for(primitive, inputs, results[0]) : nullptr;
  if (writes) {
    prepare_to_write(results[0].storage());
    results[0].storage().note_write();
  }
  const Operation operation = primitive.operation();
  check_shell_dtypes(operation, inputs);
  const Work work{operation, placement.backend, inputs.drop_front(writes ? 1 : 0), results};
  const CallState& state = call_state();
  bool is_recorded = false;
  if (placement.backend == nullptr) {
    if (writes) results[0].storage().forget_data();
  } else if (!std::holds_alternative<op::Nothing>(operation) &&
             std::any_of(results.begin(), results.end(),
                         [](const Tensor& result) { return result.numel() > 0; })) {
    is_recorded = state.recorder != nullptr && state.recorder->take(work);
    if (!is_recorded) run(operation, *work.backend, work.inputs, results);
  }
  if (step) [[unlikely]] {
    (writes ? rewrite_history : set_history)(results[0], std::move(step));
  }
  if (state.observer != nullptr && !is_recorded) [[unlikely]] {
    state.observer->observe(work);
  }
}

}  // namespace rl::prims
