#include "backends/cuda/launch.h"

#include <algorithm>
#include <array>
#include <bit>

#include "backends/cuda/faults.h"
#include "base/checked.h"
#include "prims/call_state.h"

namespace rl::cuda {
namespace {

constexpr size_t kMostArgumentBytes = 4096;

}  // namespace

Launch& Launch::type(const char* name, DType dtype) {
  spec_.settings.push_back({name, static_cast<int64_t>(dtype), true});
  return *this;
}

Launch& Launch::setting(const char* name, int64_t value) {
  spec_.settings.push_back({name, value, false});
  return *this;
}

Launch& Launch::words(Ints values) {
  arguments_.append(values);
  return *this;
}

Launch& Launch::real(double value) { return words({std::bit_cast<int64_t>(value)}); }

Launch& Launch::address(const void* pointer) { return words({reinterpret_cast<int64_t>(pointer)}); }

Launch& Launch::tensors(Operands tensors) {
  for (const Operand tensor : tensors) {
    if (!tensor->defined() || tensor->numel() == 0) {
      address(nullptr);
      continue;
    }
    RL_CHECK(tensor->device() == gpu_->device, "a kernel on {} cannot reach {}",
             to_string(gpu_->device), describe(tensor));
    address(tensor->data());
    note_extent(tensor->numel());
    note_extent(static_cast<int64_t>(tensor->storage().bytes() / item_size(tensor->dtype())));
  }
  return *this;
}

Launch& Launch::fault() {
  may_fault_ = true;
  return address(fault_record(*gpu_));
}

Launch& Launch::layout(const char* setting_name, const MergedDims& dims) {
  // Few enough choices that one kernel serves most shapes.
  const int64_t room = round_up(dims.rank(), 4);
  setting(setting_name, room);
  words({dims.count(), dims.rank()});
  note_extent(dims.count());
  const size_t end = arguments_.size() + room * (1 + dims.operand_count());
  for (int64_t dim = 0; dim < dims.rank(); ++dim) {
    arguments_.push_back(dims.size(dim));
    for (size_t i = 0; i < dims.operand_count(); ++i) arguments_.push_back(dims.stride(dim, i));
  }
  arguments_.resize(end, 0);
  return *this;
}

Launch& Launch::formula(const prims::Expression& expression, Operands inputs) {
  const auto nodes = expression.nodes();
  std::any_of(nodes.begin(), nodes.end(), may_fault) ? fault() : address(nullptr);
  size_t constants = 0;
  for (prims::Expression::Node node : nodes) {
    const bool is_input = node.op == prims::ScalarOp::kInput && !inputs.empty();
    if (is_input && inputs[node.operands[0]]->device().is_cpu()) {
      const Scalar value = Scalar::load(node.dtype, inputs[node.operands[0]]->data());
      node = {prims::ScalarOp::kConstant, node.dtype, {}, {}};
      value.store(compute_dtype(node.dtype), node.constant);
    }
    if (node.op == prims::ScalarOp::kConstant && ++constants <= kMostPassedConstants) {
      words(std::bit_cast<std::array<int64_t, 2>>(node.constant));
    }
    spec_.formula.push_back(node);
  }
  return *this;
}

void Launch::run(int64_t threads) {
  if (threads == 0) return;
  note_extent(threads);
  const int64_t blocks = ceil_div(threads, kBlock);
  RL_CHECK(blocks <= INT32_MAX, "{} threads are past the limit of one CUDA kernel", threads);
  RL_CHECK(8 * arguments_.size() <= kMostArgumentBytes,
           "the operands have too many dimensions for one CUDA kernel, whose arguments may take {} "
           "bytes",
           kMostArgumentBytes);
  spec_.argument_words = arguments_.size();
  gpu_->stream.add(
      KernelCommand{gpu_->kernels.function_for(spec_), static_cast<unsigned>(blocks), kBlock},
      arguments_);
  if (may_fault_ && prims::call_state().checks_at_once) {
    gpu_->stream.wait();
    take_faults();
  }
}

}  // namespace rl::cuda
