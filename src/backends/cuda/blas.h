#pragma once

#include <array>
#include <map>

#include "backends/cuda/gpu.h"

namespace rl::cuda {

/// cuBLAS, on one GPU's stream.
class Blas {
 public:
  explicit Blas(Gpu& gpu);

  /// result[B, M, N] = left[B, M, K] right[B, K, N], for floats whose sizes are between 1 and
  /// INT32_MAX. The result is contiguous, and has the operands' dtype or its compute type.
  /// False if cuBLAS has no way to do it.
  static bool multiply(const Tensor& left, const Tensor& right, const Tensor& result);

 private:
  Handle handle_ = nullptr;
  Ref<Storage> workspace_;
  /// The types, layouts and sizes that cuBLAS has been given, and whether it took them.
  std::map<std::array<int64_t, 8>, bool> verdicts_;
};

}  // namespace rl::cuda
