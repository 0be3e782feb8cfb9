#pragma once

#include "torch/rushlight/calls.h"

// Modes, threads and devices at hand, and the switches that only tune libtorch.
namespace rushlight::libtorch {

struct GradMode {
  static bool is_enabled() { return rushlight::GradMode::is_enabled(); }
  static void set_enabled(bool enabled) { rushlight::GradMode::set_enabled(enabled); }
};

class AutoGradMode {
 public:
  explicit AutoGradMode(bool enabled) : mode_(enabled) {}

 private:
  rushlight::GradMode mode_;
};

struct NoGradGuard : AutoGradMode {
  NoGradGuard() : AutoGradMode(false) {}
};

class InferenceMode : AutoGradMode {
 public:
  explicit InferenceMode(bool enabled = true)
      : AutoGradMode(!enabled), outer_(std::exchange(setting(), enabled)) {}
  ~InferenceMode() { setting() = outer_; }

  static bool is_enabled() { return setting(); }

 private:
  RUSHLIGHT_API static bool& setting() {
    thread_local bool is_on = false;
    return is_on;
  }

  bool outer_;
};

namespace autograd {
using libtorch::AutoGradMode;
using libtorch::GradMode;
}  // namespace autograd

inline void set_num_threads(int count) {
  translated([&] { set_thread_count(count); });
}
inline int get_num_threads() { return thread_count(); }
inline void init_num_threads() {}
/// `fork` runs on the caller's thread, so there is no second pool to size.
inline void set_num_interop_threads(int) {}
inline int get_num_interop_threads() { return 1; }

namespace cuda {
inline size_t device_count() { return static_cast<size_t>(cuda_device_count()); }
inline bool is_available() { return device_count() > 0; }
inline bool cudnn_is_available() { return false; }
/// The GPUs share the CPU's seed, so with one of them this seeds the CPU too.
inline void manual_seed_all(uint64_t seed) {
  if (is_available()) run_operator<void>("aten::manual_seed", seed);
}
inline void manual_seed(uint64_t seed) { manual_seed_all(seed); }
}  // namespace cuda

namespace mps {
inline bool is_available() { return false; }
}  // namespace mps
namespace xpu {
inline bool is_available() { return false; }
}  // namespace xpu

inline bool hasCUDA() { return cuda::is_available(); }
inline bool hasHIP() { return false; }
inline bool hasMPS() { return false; }
inline bool hasXPU() { return false; }
inline bool hasMKL() { return false; }
inline bool hasOpenMP() { return false; }

/// Makes a GPU the one that "cuda" means in this thread's own code.
class OptionalDeviceGuard {
 public:
  explicit OptionalDeviceGuard(optional<Device> device = {}) {
    if (device) reset_device(*device);
  }
  OptionalDeviceGuard(const OptionalDeviceGuard&) = delete;
  OptionalDeviceGuard& operator=(const OptionalDeviceGuard&) = delete;
  ~OptionalDeviceGuard() {
    if (outer_) guarded_gpu() = *outer_;
  }

  void reset_device(Device device) {
    if (!device.is_cuda()) return;
    TORCH_CHECK(std::max(device.index(), 0) < cuda_device_count(), "there is no ", device);
    if (!outer_) outer_ = guarded_gpu();
    if (device.has_index()) guarded_gpu() = device.index();
  }

 private:
  optional<int> outer_;
};

struct DeviceGuard : OptionalDeviceGuard {
  explicit DeviceGuard(Device device) : OptionalDeviceGuard(device) {}
};

struct Context {
  static bool hasCUDA() { return cuda::is_available(); }
  void setFloat32MatmulPrecision(const std::string&) {}
  void setDeterministicAlgorithms(bool, bool) {}
  void setAllowTF32CuBLAS(bool) {}
  void setAllowTF32CuDNN(bool) {}
  void setBenchmarkCuDNN(bool) {}
  void setDeterministicCuDNN(bool) {}
  void setUserEnabledCuDNN(bool) {}
  void setUserEnabledMkldnn(bool) {}
};
inline Context& globalContext() {
  static Context context;
  return context;
}

namespace jit {

enum class FusionBehavior : uint8_t { STATIC, DYNAMIC };
using FusionStrategy = std::vector<std::pair<FusionBehavior, size_t>>;

inline void setTensorExprFuserEnabled(bool) {}
inline void overrideCanFuseOnCPU(bool) {}
inline void overrideCanFuseOnGPU(bool) {}

struct GraphOptimizerEnabledGuard {
  explicit GraphOptimizerEnabledGuard(bool) {}
};

/// A setting that can be assigned, and that nothing reads.
template <typename T, int kWhich>
T& unread_setting() {
  thread_local T setting{1};
  return setting;
}
inline bool& getProfilingMode() { return unread_setting<bool, 0>(); }
inline bool& getExecutorMode() { return unread_setting<bool, 1>(); }
inline bool getGraphExecutorOptimize() { return unread_setting<bool, 2>(); }
inline void setGraphExecutorOptimize(bool on) { unread_setting<bool, 2>() = on; }
inline size_t& getNumProfiledRuns() { return unread_setting<size_t, 0>(); }
inline size_t& getBailoutDepth() { return unread_setting<size_t, 1>(); }

inline FusionStrategy setFusionStrategy(const FusionStrategy& strategy) { return strategy; }
inline FusionStrategy getFusionStrategy() { return {{FusionBehavior::STATIC, 1}}; }

}  // namespace jit
}  // namespace rushlight::libtorch
