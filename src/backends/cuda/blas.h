#pragma once

#include <array>
#include <map>

#include "backends/cuda/gpu.h"

namespace rl::cuda {

/// The number that all of NVIDIA's math libraries have for a float or complex dtype.
int blas_type(DType dtype);

struct BlasSession {
  /// Sends the handle's next calls to this stream.
  Status use(Handle stream) const;

  Handle handle;
  void* workspace;
};

/// cuBLAS, on one GPU.
class Blas {
 public:
  explicit Blas(Gpu& gpu);

  /// Starts cuBLAS if need be.
  static BlasSession session(Gpu& gpu);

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
