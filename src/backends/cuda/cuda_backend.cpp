#include "backends/cuda/cuda_backend.h"

#include "backends/cuda/backend.h"
#include "backends/cuda/faults.h"
#include "base/memory_charge.h"

namespace rl::cuda {

void install() {
  static Backend backend;
  prims::register_backend(DeviceType::kCuda, backend);
}

int Backend::device_count() {
  try {
    return is_forked() ? 0 : driver().device_count;
  } catch (const Error&) {
    return 0;
  }
}

void Backend::start(Device device) { const GpuLock gpu(device); }

void Backend::finish() {
  wait_for_used_gpus();
  take_faults();
}

Ref<Storage> Backend::allocate(size_t bytes, Device device) {
  check_block_limit(bytes);
  return allocate_on(device, bytes);
}

bool Backend::offers(prims::fused::Kernel kernel, DType dtype) const {
  return kernel <= prims::fused::Kernel::kLstm && is_floating(dtype);
}

// Tensor cores want the channels innermost. cuDNN's kernels for exact float32 do not.
bool Backend::prefers_channels_last(DType dtype) const { return item_size(dtype) == 2; }

}  // namespace rl::cuda
