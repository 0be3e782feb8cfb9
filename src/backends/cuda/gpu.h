#pragma once

#include <memory>
#include <mutex>

#include "backends/cuda/allocator.h"
#include "backends/cuda/kernel_library.h"
#include "backends/cuda/staging.h"

namespace rl::cuda {

class Blas;
class Dnn;

inline constexpr size_t kMostGpus = INT8_MAX + 1;

/// One device. It is never destroyed, since the driver may be gone by the time that statics are.
struct Gpu {
  /// Of the device that the driver numbers so.
  explicit Gpu(int index);
  ~Gpu();

  /// The stream of the host's that this thread's work comes after.
  Handle host_stream() const;
  /// Of a stream of the host's.
  bool is_sure_to_exist(Handle other) const;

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
  /// For hosts. The one that was handed out last is last.
  std::vector<Handle> stream_pool;
  /// Made on first use.
  std::unique_ptr<Blas> blas;
  std::unique_ptr<Dnn> dnn;
};

/// Starts the GPU if need be. Throws, saying why, if there is no such device.
Gpu& gpu_at(Device device);
Gpu* gpu_if_started(size_t index);

/// Holds a GPU for this thread, whose call comes after the host's stream, and must wait for the GPU
/// before it ends.
class GpuLock {
 public:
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
