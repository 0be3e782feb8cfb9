#include "passes/layout_kernel.h"

#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::passes {

bool LayoutKernel::try_run(const ops::Call& call) const {
  try {
    if (Tensor result = compute(call); result.defined()) {
      call.output(0) = std::move(result);
      return true;
    }
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    // The unfused nodes fail too, each at its own line and in its own words.
  }
  for (uint32_t i = 0; i < call.input_count; ++i) {
    if (call.input(i).is_tensor()) restore_layout(call.input(i).as_tensor());
  }
  return false;
}

void LayoutKernel::present_as_contiguous(const Tensor& result) const {
  result.state().is_relaid = true;
  if (!relays_ || result.is_contiguous()) restore_layout(result);
}

void restore_layout(const Tensor& tensor) {
  if (!is_relaid(tensor)) return;
  const Tensor moved = prims::contiguous(tensor);
  tensor.state().is_relaid = false;
  tensor.state().storage = moved.state().storage;
  tensor.state().base = moved.state().base;
  tensor.set_geometry(tensor.sizes(), contiguous_strides(tensor.sizes()), moved.offset());
}

LayoutKernel* layout_kernel_of(const ir::Node* node) {
  return node != nullptr ? dynamic_cast<LayoutKernel*>(node->kernel.get()) : nullptr;
}

}  // namespace rl::passes
