#pragma once

#include "backends/cuda/gpu.h"
#include "tensor/merged_dims.h"

namespace rl::cuda {

/// One run of a kernel. Settings shape its source, and arguments are given in the order of the
/// fields of its `Arguments`, each of which is a word.
class Launch {
 public:
  /// `file` and all names must be literals.
  Launch(Device device, const char* file) : gpu_(device), spec_{file} {}

  Launch& type(const char* name, DType dtype);
  Launch& setting(const char* name, int64_t value);

  Launch& words(Ints values);
  Launch& real(double value);
  /// The address of each one's first element, which is on this GPU. Null for an undefined one.
  Launch& tensors(Operands tensors);
  Launch& address(const void* pointer);
  Launch& fault();
  /// A `Layout`, and the setting that gives it room for its dimensions.
  Launch& layout(const char* setting_name, const MergedDims& dims);
  /// A `Formula`. Those of `inputs` that are on the CPU become constants of it.
  Launch& formula(const prims::Expression& expression, Operands inputs = {});

  /// With at least so many threads.
  void run(int64_t threads);

 private:
  void note_extent(int64_t elements) { spec_.has_wide_indices |= elements > INT32_MAX / 2; }

  GpuLock gpu_;
  KernelSpec spec_;
  SmallVector<int64_t, 96> arguments_;
  bool may_fault_ = false;
};

}  // namespace rl::cuda
