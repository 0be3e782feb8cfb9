#include "backends/cuda/blas.h"

#include "backends/cuda/context.h"
#include "backends/cuda/math_libraries.h"
#include "backends/cuda/operands.h"

namespace rl::cuda {
namespace {

/// With memory of its own, cuBLAS allocates nothing while a graph is being captured.
constexpr size_t kBlasWorkspace = size_t{32} << 20;
constexpr size_t kMostVerdicts = 4096;

/// cuBLAS reads columns where we have rows, so it sees each of our matrices transposed.
struct Matrices {
  /// Nothing if neither the rows nor the columns of `tensor` are dense and apart.
  static std::optional<Matrices> of(const Tensor& tensor) {
    for (const int64_t dense : {2, 1}) {
      const int64_t other = 3 - dense;
      const int64_t leading = tensor.size(other) == 1 ? tensor.size(dense) : tensor.stride(other);
      if ((tensor.size(dense) == 1 || tensor.stride(dense) == 1) && leading >= tensor.size(dense) &&
          leading <= INT32_MAX) {
        return Matrices{tensor.data(), dense == 2 ? blas::kAsItIs : blas::kTransposed, leading,
                        tensor.size(0) == 1 ? 0 : tensor.stride(0)};
      }
    }
    return std::nullopt;
  }

  const void* data;
  int64_t operation;
  int64_t leading;
  int64_t batch_step;
};

/// The transpose of the result is the product of the transposes, in the other order.
struct Gemm {
  void issue(Handle stream, Ints) const { cublas().check(call(stream), "multiply matrices"); }

  Status call(Handle stream) const {
    if (const Status status = session.use(stream)) return status;
    static constexpr float kSingles[] = {1, 0};
    static constexpr double kDoubles[] = {1, 0};
    const bool is_double = type == blas::kFloat64;
    const auto scalar = [&](int i) -> const void* {
      return is_double ? static_cast<const void*>(kDoubles + i) : kSingles + i;
    };
    return cublas().cublasGemmStridedBatchedEx(
        session.handle, right.operation, left.operation, columns, rows, depth, scalar(0),
        right.data, type, right.leading, right.batch_step, left.data, type, left.leading,
        left.batch_step, scalar(1), result, result_type, columns, rows * columns, batches,
        is_double ? blas::kCompute64 : blas::kCompute32, blas::kDefaultAlgorithm);
  }

  BlasSession session;
  Matrices left;
  Matrices right;
  void* result;
  int64_t type;
  int64_t result_type;
  int64_t batches;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

}  // namespace

int blas_type(DType dtype) {
  switch (dtype) {
    case DType::kFloat16: return blas::kFloat16;
    case DType::kBFloat16: return blas::kBFloat16;
    case DType::kFloat32: return blas::kFloat32;
    case DType::kComplex64: return blas::kComplex64;
    case DType::kComplex128: return blas::kComplex128;
    default: return blas::kFloat64;
  }
}

// In this order, since a new stream resets the workspace.
Status BlasSession::use(Handle stream) const {
  const Status status = cublas().cublasSetStream_v2(handle, stream);
  return status != 0 ? status : cublas().cublasSetWorkspace_v2(handle, workspace, kBlasWorkspace);
}

BlasSession Blas::session(Gpu& gpu) {
  if (!gpu.blas) gpu.blas = std::make_unique<Blas>(gpu);
  return {gpu.blas->handle_, gpu.blas->workspace_->data()};
}

Blas::Blas(Gpu& gpu) {
  const Cublas& api = cublas();
  workspace_ = allocate_on(gpu.device, kBlasWorkspace);
  const ContextScope scope(gpu.context);
  api.check(gpu.allocator.with_room([&] { return api.cublasCreate_v2(&handle_); }), "start");
  // The default mode, which never uses TF32, and with float32 sums of halves.
  api.check(api.cublasSetMathMode(handle_, blas::kNoReducedPrecisionSums), "set its precision");
}

bool Blas::multiply(const Tensor& left, const Tensor& right, const Tensor& result) {
  const GpuLock gpu(result.device());
  const Tensor a = Matrices::of(left) ? left : row_major(left);
  const Tensor b = Matrices::of(right) ? right : row_major(right);
  const Gemm gemm{session(*gpu),  *Matrices::of(a),     *Matrices::of(b),
                  result.data(),  blas_type(a.dtype()), blas_type(result.dtype()),
                  result.size(0), result.size(1),       result.size(2),
                  a.size(2)};
  const std::array kind{gemm.type,    gemm.result_type, gemm.left.operation, gemm.right.operation,
                        gemm.batches, gemm.rows,        gemm.columns,        gemm.depth};
  auto& verdicts = gpu->blas->verdicts_;
  if (const auto found = verdicts.find(kind); found != verdicts.end()) {
    if (found->second) gpu->stream.add(gemm);
    return found->second;
  }
  // The first of a kind is not left to a batch, where a refusal could not be made good.
  const Status status =
      gpu->allocator.with_room([&] { return gpu->stream.open(), gemm.call(gpu->stream.handle()); });
  if (verdicts.size() == kMostVerdicts) verdicts.clear();
  return verdicts[kind] = status == 0;
}

}  // namespace rl::cuda
