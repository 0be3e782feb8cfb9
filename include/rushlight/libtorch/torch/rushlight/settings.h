#pragma once

#include "torch/rushlight/options.h"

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

struct InferenceMode : AutoGradMode {
  explicit InferenceMode(bool enabled = true) : AutoGradMode(!enabled) {}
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
/// Every call has finished its work on the GPU when it returns.
inline void synchronize(int64_t = -1) {}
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

/// "cuda" always means the first GPU, so a guard for another one is an error.
class OptionalDeviceGuard {
 public:
  explicit OptionalDeviceGuard(optional<Device> device = {}) {
    if (device) reset_device(*device);
  }
  ~OptionalDeviceGuard() {}  // NOLINT(modernize-use-equals-default): so that it counts as used.

  void reset_device(Device device) {
    TORCH_CHECK(device.index() <= 0, "cannot make ", device,
                " the current device: name it for each tensor and module");
  }
};

struct DeviceGuard : OptionalDeviceGuard {
  explicit DeviceGuard(Device device) : OptionalDeviceGuard(device) {}
};

struct Context {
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

inline FusionStrategy setFusionStrategy(const FusionStrategy& strategy) { return strategy; }
inline void setGraphExecutorOptimize(bool) {}
inline void setTensorExprFuserEnabled(bool) {}
inline void overrideCanFuseOnCPU(bool) {}
inline void overrideCanFuseOnGPU(bool) {}

struct GraphOptimizerEnabledGuard {
  explicit GraphOptimizerEnabledGuard(bool) {}
};

/// A setting that can be assigned, and that nothing reads.
template <typename T>
T& unread_setting() {
  thread_local T setting{1};
  return setting;
}
inline bool& getProfilingMode() { return unread_setting<bool>(); }
inline bool& getExecutorMode() { return unread_setting<bool>(); }
inline size_t& getNumProfiledRuns() { return unread_setting<size_t>(); }
inline size_t& getBailoutDepth() { return unread_setting<size_t>(); }

}  // namespace jit
}  // namespace rushlight::libtorch
