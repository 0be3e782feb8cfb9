#pragma once

#include <set>

#include "torch/rushlight/errors.h"

// So that a host that can turn libtorch's profiler on compiles. Turning it on is an error.
namespace rushlight::libtorch {

namespace profiler::impl {

enum class ActivityType : uint8_t { CPU, XPU, CUDA };
enum class ProfilerState : uint8_t { Disabled, CPU, CUDA, NVTX, KINETO };
struct ExperimentalConfig {};

struct ProfilerConfig {
  template <typename... Choices>
  explicit ProfilerConfig(ProfilerState, const Choices&...) {}
};

}  // namespace profiler::impl

namespace autograd::profiler {

using namespace libtorch::profiler::impl;

struct ProfilerResult {
  void save(const std::string& /*path*/) {}
};

inline void prepareProfiler(const ProfilerConfig&, const std::set<ActivityType>&) {}
inline void enableProfiler(const ProfilerConfig&, const std::set<ActivityType>&) {
  throw Error("libtorch's profiler is not available: use `rushlight bench --profile`");
}
inline std::unique_ptr<ProfilerResult> disableProfiler() { return nullptr; }

}  // namespace autograd::profiler
}  // namespace rushlight::libtorch
