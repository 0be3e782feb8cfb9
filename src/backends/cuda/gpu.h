#pragma once

#include <memory>
#include <mutex>

#include "backends/cuda/allocator.h"
#include "backends/cuda/kernel_library.h"
#include "backends/cuda/staging.h"

namespace rl::cuda {

class Blas;
class Dnn;

/// One device. It is never destroyed, since the driver may be gone by the time that statics are.
struct Gpu {
  /// Of the device that the driver numbers so.
  explicit Gpu(int index);
  ~Gpu();

  const Device device;
  const int ordinal;
  /// The device's primary context, which any other CUDA code in the process shares.
  const Handle context;
  /// Guards all below.
  std::recursive_mutex mutex;
  Stream stream;
  Allocator allocator;
  Staging staging;
  KernelLibrary kernels;
  /// Made on first use.
  std::unique_ptr<Blas> blas;
  std::unique_ptr<Dnn> dnn;
};

/// Holds a GPU for this thread, and notes that the thread's call must wait for it before it ends.
class GpuLock {
 public:
  /// Starts the GPU if need be. Throws, saying why, if there is no such device.
  explicit GpuLock(Device device);

  Gpu* operator->() const { return &gpu_; }
  Gpu& operator*() const { return gpu_; }

 private:
  Gpu& gpu_;
  std::lock_guard<std::recursive_mutex> lock_;
};

Ref<Storage> allocate_on(Device device, size_t bytes);
/// Waits for each GPU that this thread has used since it last called this.
void wait_for_used_gpus();

}  // namespace rl::cuda
