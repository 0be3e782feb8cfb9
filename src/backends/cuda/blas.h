#pragma once

#include "backends/cuda/gpu.h"

namespace rl::cuda {

/// cuBLAS, on one GPU's stream.
class Blas {
 public:
  explicit Blas(Gpu& gpu);

  /// result[B, M, N] = left[B, M, K] right[B, K, N], for floats whose sizes are between 1 and
  /// INT32_MAX. The result is contiguous, and has the operands' dtype or its compute type.
  static void multiply(const Tensor& left, const Tensor& right, const Tensor& result);

 private:
  Handle handle_ = nullptr;
  Ref<Storage> workspace_;
};

}  // namespace rl::cuda
