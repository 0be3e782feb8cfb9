#pragma once

#include "backends/cuda/gpu.h"
#include "prims/decomposition.h"

namespace rl::cuda {

/// cuSOLVER on one GPU, a matrix at a time. Matrices are dense column-major batches of rank 3, in
/// float32, float64 or complex128, and are overwritten. Vectors and int32 codes are contiguous.
/// The calls may wait for the GPU, so none is left to a batch or a graph.
class Solver {
 public:
  explicit Solver(Gpu& gpu);

  /// It leaves the upper triangle as it was.
  void cholesky(const Tensor& a, const Tensor& codes);
  /// The pivots are int64.
  void lu(const Tensor& a, const Tensor& pivots, const Tensor& codes);
  void qr(const Tensor& a, const Tensor& taus);
  void reflect(const Tensor& packed, const Tensor& taus, bool is_adjoint, const Tensor& c);
  void substitute(const Tensor& a, prims::Triangle triangle, bool is_adjoint, const Tensor& b);
  /// The vectors take the place of `a`.
  void eigen(const Tensor& a, bool wants_vectors, const Tensor& values, const Tensor& codes);
  /// `u` and `v_adjoint` may both be empty.
  void svd(const Tensor& a, const Tensor& values, const Tensor& u, const Tensor& v_adjoint,
           const Tensor& codes);

 private:
  struct Workspace {
    void* device = nullptr;
    size_t device_bytes = 0;
    void* host = nullptr;
    size_t host_bytes = 0;
  };

  void call(std::string_view action, FunctionRef<Status()> work);
  /// `measure` sets the sizes of the workspace that `work` is then given for each matrix of `a`.
  void for_each(const Tensor& a, std::string_view action, FunctionRef<Status(Workspace&)> measure,
                FunctionRef<Status(int64_t, const Workspace&)> work);

  Gpu& gpu_;
  Handle handle_ = nullptr;
  Handle options_ = nullptr;
};

}  // namespace rl::cuda
