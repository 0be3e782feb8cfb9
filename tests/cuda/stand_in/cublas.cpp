#include <numeric>

#include "numbers.h"

namespace stand_in {
namespace {

constexpr Status kBlasNotSupported = 15;

rl::DType dtype_of_blas(int type) {
  if (type == blas::kFloat16) return rl::DType::kFloat16;
  if (type == blas::kBFloat16) return rl::DType::kBFloat16;
  require(type == blas::kFloat32 || type == blas::kFloat64, "this data type is not modelled");
  return type == blas::kFloat32 ? rl::DType::kFloat32 : rl::DType::kFloat64;
}

/// A batch of matrices that lie column by column, as the product sees them after `operation`.
struct ColumnMajor {
  int64_t offset(int64_t batch, int64_t row, int64_t column) const {
    return batch * step +
           (operation == blas::kAsItIs ? row + column * leading : column + row * leading);
  }

  void require_valid(int64_t batches) const {
    require(operation == blas::kAsItIs || operation == blas::kTransposed, "unknown operation");
    require(leading >= (operation == blas::kAsItIs ? rows : columns),
            "a leading dimension is less than the length of a stored column");
    numbers.require_on_gpu(offset(batches - 1, rows - 1, columns - 1) + 1);
  }

  Numbers numbers;
  int operation;
  int64_t rows;
  int64_t columns;
  int64_t leading;
  int64_t step;
};

void multiply(const ColumnMajor& a, const ColumnMajor& b, const ColumnMajor& c, int64_t batch) {
  const int64_t depth = a.columns;
  std::vector<double> rows(a.rows * depth);
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    rows[i] = a.numbers.read(a.offset(batch, i / depth, i % depth));
  }
  std::vector<double> column(depth);
  for (int64_t j = 0; j < b.columns; ++j) {
    for (int64_t k = 0; k < depth; ++k) column[k] = b.numbers.read(b.offset(batch, k, j));
    for (int64_t i = 0; i < a.rows; ++i) {
      c.numbers.write(c.offset(batch, i, j),
                      std::transform_reduce(column.begin(), column.end(), &rows[i * depth], 0.0));
    }
  }
}

}  // namespace

extern "C" {

const char* cublasGetStatusString(Status) { return "the stand-in refuses"; }

Status cublasCreate_v2(Handle* handle) { return create_handle(handle); }

Status cublasSetStream_v2(Handle handle, Handle stream) {
  library_handle(handle).stream = stream;
  library_handle(handle).has_workspace = false;
  return 0;
}

Status cublasSetWorkspace_v2(Handle handle, void* workspace, size_t bytes) {
  const auto lock = enter();
  require(holds(current_gpu(), workspace, bytes) && reinterpret_cast<Address>(workspace) % 256 == 0,
          "a workspace is device memory, aligned to 256 bytes");
  library_handle(handle).has_workspace = true;
  return 0;
}

Status cublasSetMathMode(Handle, int mode) {
  require((mode & ~blas::kNoReducedPrecisionSums) == 0, "only exact arithmetic is modelled");
  return 0;
}

Status cublasGemmStridedBatchedEx(Handle handle, int a_operation, int b_operation, int m, int n,
                                  int k, const void* alpha, const void* a_data, int a_type, int lda,
                                  long long a_step, const void* b_data, int b_type, int ldb,
                                  long long b_step, const void* beta, void* c_data, int c_type,
                                  int ldc, long long c_step, int batches, int compute,
                                  int algorithm) {
  const auto lock = enter();
  const LibraryHandle& state = library_handle(handle);
  if (setting("LACKS_ALGORITHMS", 0) != 0) return log_event("refusal"), kBlasNotSupported;
  if (!state.has_workspace) require_no_capture();
  const bool is_double = a_type == blas::kFloat64;
  require(a_type == b_type && (c_type == a_type || (!is_double && c_type == blas::kFloat32)) &&
              compute == (is_double ? blas::kCompute64 : blas::kCompute32),
          "cuBLAS has no product for these types");
  require(m > 0 && n > 0 && k > 0 && batches > 0 && algorithm == blas::kDefaultAlgorithm,
          "only products that are not empty are modelled");
  require_one_and_zero(alpha, beta, is_double);
  const ColumnMajor a{{a_data, dtype_of_blas(a_type)}, a_operation, m, k, lda, a_step};
  const ColumnMajor b{{b_data, dtype_of_blas(b_type)}, b_operation, k, n, ldb, b_step};
  const ColumnMajor c{{c_data, dtype_of_blas(c_type)}, blas::kAsItIs, m, n, ldc, c_step};
  for (const ColumnMajor& each : {a, b, c}) each.require_valid(batches);
  log_event("cublas");
  enqueue(state.stream, [=] {
    for (int batch = 0; batch < batches; ++batch) multiply(a, b, c, batch);
  });
  return 0;
}

}  // extern "C"

}  // namespace stand_in
