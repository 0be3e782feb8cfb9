#pragma once

#include <unordered_map>

#include "backends/cuda/allocator.h"
#include "backends/cuda/kernel_source.h"

namespace rl::cuda {

/// The kernels that one GPU has loaded. A new one comes from the disk cache, or else from NVRTC.
class KernelLibrary {
 public:
  KernelLibrary(Handle context, int device, Allocator& allocator);

  Handle function_for(const KernelSpec& spec);

 private:
  Handle load(const KernelSpec& spec);

  Handle context_;
  Allocator& allocator_;
  /// 90 for compute capability 9.0.
  int architecture_;
  /// What a compiled kernel depends on, other than its source.
  std::string target_;
  std::optional<Nvrtc> compiler_;
  std::string key_;
  std::unordered_map<std::string, Handle> functions_;
};

}  // namespace rl::cuda
