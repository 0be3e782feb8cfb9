#include "ops/derived_forms.h"

#include <algorithm>

#include "base/text.h"
#include "prims/expression/held_loop.h"
#include "prims/memory.h"
#include "prims/recorder.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"
#include "values/containers.h"

namespace rl::ops {
namespace {

constexpr uint32_t kDestinationSet = 1U << 25;

/// Runs the functional form on the first `count` inputs, leaving its results in the outputs.
void call_functional(const Operator& op, const Call& call, uint32_t count) {
  SmallVector<uint32_t, 16> operands(Span<uint32_t>(call.operands, count));
  operands.append({call.operands + call.input_count, op.schema.results.size()});
  (*op.functional)({call.registers, operands.data(), count, call.result_type});
}

bool needs_history(const Call& call) {
  for (uint32_t i = 0; i < call.input_count; ++i) {
    if (call.input(i).is_tensor() && prims::needs_history({call.input(i).as_tensor()})) return true;
  }
  return false;
}

/// The tape may keep the old values of `self`, so the functional form gets a copy of them.
Tensor result_from_copy(const Operator& op, const Call& call) {
  const Value copy = prims::clone(call.input(0).as_tensor());
  Values arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) {
    arguments.push_back(call.input(i).is_identical(call.input(0)) ? copy : call.input(i));
  }
  return op.functional->call(arguments)[0].as_tensor();
}

void call_sparing(const Operator& op, const Call& call) {
  if (!needs_history(call)) return (*op.functional)(call);
  Values arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) {
    const Value& input = call.input(i);
    const bool is_number = !input.is_tensor() || input.as_tensor().is_wrapped_number();
    arguments.push_back(is_number ? input : prims::clone(input.as_tensor()));
  }
  Values results = op.functional->call(arguments);
  for (size_t i = 0; i < results.size(); ++i) call.output(i) = std::move(results[i]);
}

void write_result(const Operator& op, const Call& call, const Tensor& destination,
                  const Tensor& result) {
  RL_CHECK(can_cast(result.dtype(), destination.dtype()),
           "result type {} can't be cast to the desired output type {}", to_string(result.dtype()),
           to_string(destination.dtype()));
  if (result.device() != destination.device() && !(result.device().is_cpu() && result.dim() == 0)) {
    throw prims::DeviceMismatch(destination.device(), result.device());
  }
  if (op.has(kPointwise)) {
    for (uint32_t i = 0; i < call.input_count; ++i) {
      RL_CHECK(
          !call.input(i).is_tensor() || !overlap_partially(destination, call.input(i).as_tensor()),
          "an operand and the tensor being written overlap in memory: clone() the operand first");
    }
  }
  if (!result.is(destination)) prims::copy_into(destination, result);
}

void call_in_place(const Operator& op, const Call& call) {
  const Tensor& self = call.input(0).as_tensor();
  if (needs_history(call)) {
    call.output(0) = result_from_copy(op, call);
  } else if (op.has(kPointwise) && prims::HeldLoop::suits(self)) {
    prims::HeldLoop loop;
    call_functional(op, call, call.input_count);
    if (loop.redirect(call.output(0).as_tensor(), self)) call.output(0) = self;
  } else {
    call_functional(op, call, call.input_count);
  }
  const Tensor& result = call.output(0).as_tensor();
  RL_CHECK(result.sizes() == self.sizes(),
           "output with shape {} doesn't match the broadcast shape {}", to_string(self.sizes()),
           to_string(result.sizes()));
  write_result(op, call, self, result);
  call.output(0) = self;
}

/// Keeps the storage where it is large enough, so that other views of it see the write.
void resize_like(const Tensor& out, const Tensor& result, bool is_contiguous) {
  const Dims strides = is_contiguous ? contiguous_strides(result.sizes()) : strides_like(result);
  prims::note_storage_use();
  if ((out.offset() + result.numel()) * item_size(out.dtype()) <= out.storage().bytes()) {
    return out.set_geometry(result.sizes(), strides, out.offset());
  }
  const Tensor larger = prims::empty_strided(result.sizes(), strides, out.dtype(), out.device());
  out.storage().note_write();
  out.state().storage = larger.state().storage;
  out.state().base = nullptr;
  out.set_geometry(result.sizes(), strides, 0);
}

void call_out(const Operator& op, const Call& call) {
  const auto count = static_cast<uint32_t>(op.functional->schema.arguments.size());
  call_functional(op, call, count);
  for (uint32_t i = 0; count + i < call.input_count; ++i) {
    const Tensor& out = call.input(count + i).as_tensor();
    const Tensor& result = call.output(i).as_tensor();
    if (out.sizes() != result.sizes()) resize_like(out, result, op.has(kContiguousOut));
    write_result(op, call, out, result);
    call.output(i) = out;
  }
}

Operator derive(const Operator& functional, Operator::Boxed boxed, Traits added) {
  const auto traits = static_cast<Traits>(functional.traits & ~(kInPlace | kOut | kProperty));
  Operator op{boxed, nullptr, traits | added | kDerived, functional.schema, &functional};
  uint32_t set = kDestinationSet;
  for (Argument& result : op.schema.results) {
    result.aliasing = {.sets = std::exchange(set, set >> 1), .is_written = true};
  }
  return op;
}

}  // namespace

std::string in_place_name(std::string_view functional) {
  std::string name(functional);
  return name.ends_with("__") ? name.insert(name.find("::__") + 4, "i") : name + "_";
}

std::string functional_name(std::string_view in_place) {
  std::string name(in_place);
  if (name.ends_with("__")) {
    const size_t at = name.find("::__i");
    return at == std::string::npos ? "" : name.erase(at + 4, 1);
  }
  return name.ends_with('_') ? name.erase(name.size() - 1) : "";
}

Operator derive_in_place(const Operator& functional) {
  Operator op = derive(functional, call_in_place, kKeepsRank);
  op.schema.name = in_place_name(op.schema.name);
  op.schema.arguments[0].aliasing = op.schema.results[0].aliasing;
  return op;
}

Operator derive_sparing(const Operator& plain) {
  return {call_sparing, nullptr, plain.traits, plain.schema, &plain};
}

Operator derive_out(const Operator& functional) {
  Operator op = derive(functional, call_out, kChangesMetadata);
  op.schema.overload += op.schema.overload.empty() ? "out" : "_out";
  for (const Argument& result : op.schema.results) {
    op.schema.arguments.push_back({.name = op.schema.results.size() == 1 ? "out" : result.name,
                                   .type = tensor_type(),
                                   .keyword_only = true,
                                   .aliasing = result.aliasing});
  }
  return op;
}

}  // namespace rl::ops
