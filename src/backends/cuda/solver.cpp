#include "backends/cuda/solver.h"

#include <algorithm>

#include "backends/cuda/blas.h"
#include "backends/cuda/context.h"
#include "backends/cuda/math_libraries.h"
#include "backends/cuda/operands.h"
#include "base/deadline.h"
#include "base/large_stack.h"

namespace rl::cuda {
namespace {

/// Null for an empty tensor.
template <typename T = void>
T* item_of(const Tensor& batch, int64_t index) {
  if (batch.numel() == 0) return nullptr;
  return reinterpret_cast<T*>(batch.data() + index * batch.stride(0) * item_size(batch.dtype()));
}

/// Real matrices have no adjoint but their transpose.
int operation_on(const Tensor& a, bool is_adjoint) {
  return !is_adjoint ? blas::kAsItIs : is_complex(a.dtype()) ? blas::kAdjoint : blas::kTransposed;
}

}  // namespace

// Its defaults give the same bits on every call, and never use TF32.
Solver::Solver(Gpu& gpu) : gpu_(gpu) {
  const Cusolver& api = *cusolver();
  Cusolver::check(gpu.allocator.with_room([&] { return api.cusolverDnCreate(&handle_); }), "start");
  Cusolver::check(api.cusolverDnCreateParams(&options_), "start");
}

// Unlike `with_room`, it makes no second try, which would meet a matrix that is half factored.
void Solver::call(std::string_view action, FunctionRef<Status()> work) {
  Deadline::check();
  gpu_.stream.open();
  run_on_large_stack([&] {
    const ContextScope scope(gpu_.context);
    Cusolver::check(cusolver()->cusolverDnSetStream(handle_, gpu_.stream.handle()), action);
    Cusolver::check(work(), action);
  });
}

void Solver::for_each(const Tensor& a, std::string_view action,
                      FunctionRef<Status(Workspace&)> measure,
                      FunctionRef<Status(int64_t, const Workspace&)> work) {
  Workspace space;
  call(action, [&] { return measure(space); });
  const Ref<Storage> on_device = allocate_on(gpu_.device, std::max<size_t>(space.device_bytes, 1));
  const Ref<Storage> on_host = Storage::on_host(space.host_bytes);
  space.device = on_device->data();
  space.host = on_host->data();
  for (int64_t i = 0; i < a.size(0); ++i) {
    call(action, [&] { return work(i, space); });
    // Nothing says that it is done with the host's memory when it returns.
    if (space.host_bytes > 0 || Deadline::has_time_limit()) gpu_.stream.wait();
  }
}

void Solver::cholesky(const Tensor& a, const Tensor& codes) {
  const Cusolver& api = *cusolver();
  const int type = blas_type(a.dtype());
  const int64_t size = a.size(1);
  for_each(
      a, "find a Cholesky factor",
      [&](Workspace& space) {
        return api.cusolverDnXpotrf_bufferSize(handle_, options_, blas::kLower, size, type,
                                               a.data(), size, type, &space.device_bytes,
                                               &space.host_bytes);
      },
      [&](int64_t i, const Workspace& space) {
        return api.cusolverDnXpotrf(handle_, options_, blas::kLower, size, type, item_of(a, i),
                                    size, type, space.device, space.device_bytes, space.host,
                                    space.host_bytes, item_of<int>(codes, i));
      });
}

void Solver::lu(const Tensor& a, const Tensor& pivots, const Tensor& codes) {
  const Cusolver& api = *cusolver();
  const int type = blas_type(a.dtype());
  const int64_t rows = a.size(1);
  for_each(
      a, "find LU factors",
      [&](Workspace& space) {
        return api.cusolverDnXgetrf_bufferSize(handle_, options_, rows, a.size(2), type, a.data(),
                                               rows, type, &space.device_bytes, &space.host_bytes);
      },
      [&](int64_t i, const Workspace& space) {
        return api.cusolverDnXgetrf(handle_, options_, rows, a.size(2), type, item_of(a, i), rows,
                                    item_of<int64_t>(pivots, i), type, space.device,
                                    space.device_bytes, space.host, space.host_bytes,
                                    item_of<int>(codes, i));
      });
}

void Solver::qr(const Tensor& a, const Tensor& taus) {
  const Cusolver& api = *cusolver();
  const int type = blas_type(a.dtype());
  const int64_t rows = a.size(1);
  const Tensor code = scratch(gpu_.device, DType::kInt32, {1});
  for_each(
      a, "find QR factors",
      [&](Workspace& space) {
        return api.cusolverDnXgeqrf_bufferSize(handle_, options_, rows, a.size(2), type, a.data(),
                                               rows, type, taus.data(), type, &space.device_bytes,
                                               &space.host_bytes);
      },
      [&](int64_t i, const Workspace& space) {
        return api.cusolverDnXgeqrf(handle_, options_, rows, a.size(2), type, item_of(a, i), rows,
                                    type, item_of(taus, i), type, space.device, space.device_bytes,
                                    space.host, space.host_bytes, item_of<int>(code, 0));
      });
}

void Solver::reflect(const Tensor& packed, const Tensor& taus, bool is_adjoint, const Tensor& c) {
  const Cusolver& api = *cusolver();
  const int operation = operation_on(c, is_adjoint);
  const int64_t rows = c.size(1);
  const Tensor code = scratch(gpu_.device, DType::kInt32, {1});
  const auto with = [&]<typename T>(T, auto measure, auto multiply) {
    int numbers = 0;
    for_each(
        c, "apply reflections",
        [&](Workspace& space) {
          const Status status = measure(handle_, blas::kLeft, operation, rows, c.size(2),
                                        taus.size(1), item_of<T>(packed, 0), rows,
                                        item_of<T>(taus, 0), item_of<T>(c, 0), rows, &numbers);
          space.device_bytes = numbers * sizeof(T);
          return status;
        },
        [&](int64_t i, const Workspace& space) {
          return multiply(handle_, blas::kLeft, operation, rows, c.size(2), taus.size(1),
                          item_of<T>(packed, i), rows, item_of<T>(taus, i), item_of<T>(c, i), rows,
                          static_cast<T*>(space.device), numbers, item_of<int>(code, 0));
        });
  };
  switch (c.dtype()) {
    case DType::kFloat32: return with(0.0F, api.cusolverDnSormqr_bufferSize, api.cusolverDnSormqr);
    case DType::kFloat64: return with(0.0, api.cusolverDnDormqr_bufferSize, api.cusolverDnDormqr);
    default: return with(blas::Complex{0}, api.cusolverDnZunmqr_bufferSize, api.cusolverDnZunmqr);
  }
}

void Solver::substitute(const Tensor& a, prims::Triangle triangle, bool is_adjoint,
                        const Tensor& b) {
  const Cusolver& api = *cusolver();
  const BlasSession session = Blas::session(gpu_);
  const int64_t rows = b.size(1);
  const auto with = [&]<typename T>(T one, auto solve) {
    for (int64_t i = 0; i < b.size(0); ++i) {
      call("solve with a triangle", [&] {
        if (const Status status = session.use(gpu_.stream.handle())) return status;
        return solve(session.handle, blas::kLeft, triangle.is_upper ? blas::kUpper : blas::kLower,
                     operation_on(a, is_adjoint),
                     triangle.is_unit ? blas::kUnitDiagonal : blas::kOwnDiagonal, rows, b.size(2),
                     &one, item_of<T>(a, i), rows, item_of<T>(b, i), rows);
      });
    }
  };
  switch (b.dtype()) {
    case DType::kFloat32: return with(1.0F, api.cublasStrsm_v2);
    case DType::kFloat64: return with(1.0, api.cublasDtrsm_v2);
    default: return with(blas::Complex{1}, api.cublasZtrsm_v2);
  }
}

void Solver::eigen(const Tensor& a, bool wants_vectors, const Tensor& values, const Tensor& codes) {
  const Cusolver& api = *cusolver();
  const int type = blas_type(a.dtype());
  const int real = blas_type(values.dtype());
  const int job = wants_vectors ? blas::kWithVectors : blas::kOnlyValues;
  const int64_t size = a.size(1);
  for_each(
      a, "find eigenvalues",
      [&](Workspace& space) {
        return api.cusolverDnXsyevd_bufferSize(handle_, options_, job, blas::kLower, size, type,
                                               a.data(), size, real, values.data(), type,
                                               &space.device_bytes, &space.host_bytes);
      },
      [&](int64_t i, const Workspace& space) {
        return api.cusolverDnXsyevd(handle_, options_, job, blas::kLower, size, type, item_of(a, i),
                                    size, real, item_of(values, i), type, space.device,
                                    space.device_bytes, space.host, space.host_bytes,
                                    item_of<int>(codes, i));
      });
}

void Solver::svd(const Tensor& a, const Tensor& values, const Tensor& u, const Tensor& v_adjoint,
                 const Tensor& codes) {
  const Cusolver& api = *cusolver();
  const int type = blas_type(a.dtype());
  const int real = blas_type(values.dtype());
  const int64_t rows = a.size(1);
  const int64_t size = a.size(2);
  // None, all or some of the vectors.
  const signed char job = u.numel() == 0 ? 'N' : u.size(2) == rows ? 'A' : 'S';
  for_each(
      a, "find singular values",
      [&](Workspace& space) {
        return api.cusolverDnXgesvd_bufferSize(handle_, options_, job, job, rows, size, type,
                                               a.data(), rows, real, values.data(), type,
                                               item_of(u, 0), rows, type, item_of(v_adjoint, 0),
                                               size, type, &space.device_bytes, &space.host_bytes);
      },
      [&](int64_t i, const Workspace& space) {
        return api.cusolverDnXgesvd(
            handle_, options_, job, job, rows, size, type, item_of(a, i), rows, real,
            item_of(values, i), type, item_of(u, i), rows, type, item_of(v_adjoint, i), size, type,
            space.device, space.device_bytes, space.host, space.host_bytes, item_of<int>(codes, i));
      });
}

}  // namespace rl::cuda
