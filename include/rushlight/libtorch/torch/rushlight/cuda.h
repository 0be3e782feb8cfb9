#pragma once

#include "rushlight/cuda.h"
#include "torch/rushlight/settings.h"

// As NVIDIA's headers have it, which need not be installed.
struct CUstream_st;

namespace rushlight::libtorch::cuda {

inline int current_device() { return std::max(guarded_gpu(), 0); }
inline void set_device(int index) {
  TORCH_CHECK(index >= 0 && index < cuda_device_count(), "there is no GPU of index ", index);
  guarded_gpu() = index;
}

/// -1 means the current one.
inline int gpu_or_current(int64_t index) {
  TORCH_CHECK(index >= -1 && std::max<int64_t>(index, 0) < cuda_device_count(),
              "there is no GPU of index ", std::max<int64_t>(index, 0));
  return index == -1 ? current_device() : static_cast<int>(index);
}

inline void synchronize(int64_t index = -1) {
  translated([gpu = gpu_or_current(index)] { cuda_synchronize(gpu); });
}
inline void device_synchronize() { synchronize(); }

class CUDAStream {
 public:
  CUDAStream(CudaStream stream, int gpu) : stream_(stream), gpu_(gpu) {}

  CUstream_st* stream() const { return static_cast<CUstream_st*>(stream_); }
  operator CUstream_st*() const { return stream(); }
  int64_t id() const { return reinterpret_cast<intptr_t>(stream_); }
  DeviceType device_type() const { return kCUDA; }
  int device_index() const { return gpu_; }
  Device device() const { return {kCUDA, gpu_}; }
  CUDAStream unwrap() const { return *this; }
  bool query() const {
    return translated([&] { return is_cuda_stream_idle(stream_, gpu_); });
  }
  void synchronize() const {
    translated([&] { synchronize_cuda_stream(stream_, gpu_); });
  }

  friend bool operator==(CUDAStream a, CUDAStream b) {
    return a.stream_ == b.stream_ && a.gpu_ == b.gpu_;
  }
  friend bool operator!=(CUDAStream a, CUDAStream b) { return !(a == b); }
  friend std::ostream& operator<<(std::ostream& text, CUDAStream stream) {
    return text << "stream " << stream.id() << " on device " << stream.device();
  }

 private:
  CudaStream stream_;
  int gpu_;
};

inline CUDAStream getStreamFromExternal(CUstream_st* stream, int index) {
  return {stream, gpu_or_current(index)};
}
inline CUDAStream getDefaultCUDAStream(int index = -1) { return {nullptr, gpu_or_current(index)}; }
inline CUDAStream getCurrentCUDAStream(int index = -1) {
  const int gpu = gpu_or_current(index);
  return {cuda_stream(gpu), gpu};
}
/// All have the same priority.
inline CUDAStream getStreamFromPool(int /*priority*/ = 0, int index = -1) {
  const int gpu = gpu_or_current(index);
  return {translated([&] { return pooled_cuda_stream(gpu); }), gpu};
}
inline void setCurrentCUDAStream(CUDAStream stream) {
  set_cuda_stream(stream.stream(), stream.device_index());
}

class OptionalCUDAGuard : public OptionalDeviceGuard {
 public:
  explicit OptionalCUDAGuard(optional<Device> device = {}) {
    if (device) set_device(*device);
  }
  explicit OptionalCUDAGuard(int index) { set_index(index); }

  void set_device(Device device) {
    TORCH_CHECK(device.is_cuda(), "a CUDA guard cannot take ", device);
    reset_device(device);
  }
  void set_index(int index) { reset_device({kCUDA, index}); }
};

struct CUDAGuard : OptionalCUDAGuard {
  explicit CUDAGuard(Device device) : OptionalCUDAGuard(device) {}
  explicit CUDAGuard(int index) : OptionalCUDAGuard(index) {}
};

/// Makes a stream, and its GPU, the current ones.
class OptionalCUDAStreamGuard {
 public:
  explicit OptionalCUDAStreamGuard(optional<CUDAStream> stream = {}) {
    if (stream) reset_stream(*stream);
  }

  void reset_stream(CUDAStream stream) {
    reset();
    device_.emplace(stream.device());
    scope_.emplace(stream.stream(), stream.device_index());
  }
  void reset() {
    scope_.reset();
    device_.reset();
  }

 private:
  optional<DeviceGuard> device_;
  optional<CudaStreamScope> scope_;
};

class CUDAStreamGuard {
 public:
  explicit CUDAStreamGuard(CUDAStream stream)
      : original_(getCurrentCUDAStream()), current_(stream), guard_(stream) {}

  void reset_stream(CUDAStream stream) { guard_.reset_stream(current_ = stream); }
  CUDAStream original_stream() const { return original_; }
  CUDAStream current_stream() const { return current_; }
  Device original_device() const { return original_.device(); }
  Device current_device() const { return current_.device(); }

 private:
  CUDAStream original_;
  CUDAStream current_;
  OptionalCUDAStreamGuard guard_;
};

namespace CUDACachingAllocator {
inline void emptyCache() { translated(cuda_empty_cache); }
}  // namespace CUDACachingAllocator

}  // namespace rushlight::libtorch::cuda
