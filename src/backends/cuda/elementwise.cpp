#include <algorithm>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

constexpr int64_t kLanes = 4;
/// Below this a GPU has threads to spare.
constexpr int64_t kFewestVectorized = 16384;

/// If every thread can take kLanes neighbours at once: the mask of the inputs that have one value
/// for them all. `tensors` are the result and then the inputs.
std::optional<int64_t> repeated_inputs(const MergedDims& dims, Operands tensors) {
  if (dims.count() < kFewestVectorized || dims.size(0) % kLanes != 0 || tensors.size() > 32) {
    return std::nullopt;
  }
  int64_t repeated = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (i > 0 && dims.stride(0, i) == 0) {
      repeated |= int64_t{1} << (i - 1);
      continue;
    }
    const size_t alignment = kLanes * item_size(tensors[i]->dtype());
    bool is_aligned = reinterpret_cast<uintptr_t>(tensors[i]->data()) % alignment == 0;
    for (int64_t dim = 1; dim < dims.rank(); ++dim) is_aligned &= dims.stride(dim, i) % kLanes == 0;
    if (!is_aligned || dims.stride(0, i) != 1) return std::nullopt;
  }
  return repeated;
}

/// The bytes that a tensor spans through those of its steps that are shorter than `period`. Nothing
/// if another is no multiple of that.
std::optional<int64_t> span_within(const Tensor& tensor, int64_t period) {
  const auto item = static_cast<int64_t>(item_size(tensor.dtype()));
  int64_t span = item;
  for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
    const int64_t step = tensor.size(dim) > 1 ? tensor.stride(dim) * item : 0;
    if (step >= period && step % period != 0) return std::nullopt;
    if (step < period) span += step * (tensor.size(dim) - 1);
  }
  return span;
}

/// Whether one thread may write what another reads. A plan's tensors share memory without sharing
/// a storage, so this goes by addresses.
bool may_race(const Tensor& input, const Tensor& result) {
  if (input.device() != result.device() || input.numel() == 0) return false;
  const int64_t ahead =
      reinterpret_cast<intptr_t>(input.data()) - reinterpret_cast<intptr_t>(result.data());
  if (ahead >= span_within(result, INT64_MAX) || -ahead >= span_within(input, INT64_MAX))
    return false;
  if (ahead == 0 && item_size(input.dtype()) == item_size(result.dtype()) &&
      has_strides(result, broadcast_strides(input, result.sizes()))) {
    return false;
  }
  // Different columns of one matrix interleave, and never meet.
  return std::none_of(result.strides().begin(), result.strides().end(), [&](int64_t stride) {
    const int64_t period =
        std::max<int64_t>(stride, 1) * static_cast<int64_t>(item_size(result.dtype()));
    const int64_t start = (ahead % period + period) % period;
    return span_within(result, period).value_or(period) <= start &&
           span_within(input, period).value_or(period) <= period - start;
  });
}

void launch_map(const prims::Expression& expression, Operands inputs, const Tensor& result) {
  const Tensor on_host;
  SmallVector<Operand, 8> tensors{result};
  SmallVector<Dims, 4> strides{Dims(result.strides())};
  for (const Operand input : inputs) {
    tensors.push_back(input->device().is_cpu() ? on_host : *input);
    strides.push_back(broadcast_strides(input, result.sizes()));
  }
  MergedDims dims(result.sizes(), strides);
  const std::optional<int64_t> repeated = repeated_inputs(dims, tensors);
  if (repeated) dims.group_innermost(kLanes);
  Launch(result.device(), "map")
      .setting("kInputs", std::ssize(inputs))
      .setting("kLanes", repeated ? kLanes : 1)
      .setting("kRepeated", repeated.value_or(0))
      .tensors(tensors)
      .layout("kDims", dims)
      .formula(expression, inputs)
      .run(dims.count());
}

/// As if every input were read before the result is written.
void map_safely(const prims::Expression& expression, Operands inputs, const Tensor& result) {
  const auto races = [&](Operand input) { return may_race(input, result); };
  if (std::none_of(inputs.begin(), inputs.end(), races))
    return launch_map(expression, inputs, result);
  SmallVector<Tensor, 8> apart;
  for (const Operand input : inputs) {
    apart.push_back(races(input) ? scratch(input->device(), input->dtype(), input->sizes())
                                 : *input);
    if (!apart.back().is(input)) copy_on_gpu(apart.back(), input);
  }
  launch_map(expression, operands_of(apart), result);
}

}  // namespace

void evaluate_on_gpu(const prims::Expression& expression, Operands inputs, const Tensor& result) {
  const prims::Expression::Node& last = expression.nodes().back();
  if (last.op == prims::ScalarOp::kInput) return copy_on_gpu(result, inputs[last.operands[0]]);
  map_safely(expression, inputs, result);
}

void copy_on_gpu(const Tensor& result, const Tensor& source) {
  prims::Expression identity;
  identity.input(0, carrier_of(result.dtype()));
  map_safely(identity, {on_gpu(source, result.device())}, result);
}

void Backend::iota(const Tensor& result) {
  Launch(result.device(), "iota").tensors({result}).words({result.numel()}).run(result.numel());
}

void Backend::concatenate(Operands parts, int64_t dim, const Tensor& result) {
  int64_t start = 0;
  for (const Operand part : parts) {
    if (part->numel() == 0) continue;
    copy_on_gpu(alias(result, part->sizes(), result.strides(), start * result.stride(dim)), part);
    start += part->size(dim);
  }
}

void Backend::random_bits(prims::Draw draw, uint64_t seed, uint64_t first, const Tensor& result) {
  const Tensor stream = scratch(kCpu, DType::kInt64, {2});
  stream.data<uint64_t>()[0] = seed;
  stream.data<uint64_t>()[1] = first;
  Launch(result.device(), "random")
      .tensors({result, on_gpu(stream, result.device())})
      .words({result.size(0), static_cast<int64_t>(draw)})
      .run(result.size(0));
}

}  // namespace rl::cuda
