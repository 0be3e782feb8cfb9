// cuSOLVER, and cuBLAS's triangular solver.
#include <algorithm>
#include <cmath>

#include "linear_algebra.h"

namespace stand_in {
namespace {

constexpr size_t kSolverDeviceBytes = 4096;
constexpr size_t kSolverHostBytes = 64;

template <typename T>
constexpr int kTypeOf = sizeof(T) == 4   ? blas::kFloat32
                        : sizeof(T) == 8 ? blas::kFloat64
                                         : blas::kComplex128;

Status ask_for_room(size_t* on_device, size_t* on_host) {
  *on_device = kSolverDeviceBytes;
  *on_host = kSolverHostBytes;
  return 0;
}

Array checked(const void* data, int type, int64_t rows, int64_t columns, int64_t leading) {
  const Array array{data, type, rows, columns};
  array.require_valid(leading);
  return array;
}

Array values_of(const Array& a, const void* data, int type) {
  const Array values = checked(data, type, a.columns, 1, a.columns);
  require(values.item_bytes() == a.part_bytes() && !values.is_complex(), "the values are real");
  return values;
}

struct Call {
  /// `work` returns `info`.
  Status enqueue(const std::function<int()>& work) const {
    require_no_capture();
    require(device_bytes >= kSolverDeviceBytes && host_bytes >= kSolverHostBytes,
            "too little room");
    require(holds(current_gpu(), info, sizeof(int)), "`info` lies in device memory");
    const Workspace space(on_device, device_bytes);
    std::memset(on_host, 0xFF, host_bytes);
    log_event("cusolver");
    stand_in::enqueue(library_handle(handle).stream, [=, info = info] {
      space.spoil();
      *info = work();
    });
    return 0;
  }

  Handle handle;
  void* on_device;
  size_t device_bytes;
  void* on_host;
  size_t host_bytes;
  int* info;
};

bool asks_for_adjoint(int operation, const Array& a) {
  require(operation == blas::kAsItIs ||
              operation == (a.is_complex() ? blas::kAdjoint : blas::kTransposed),
          "the operation does not suit the type");
  return operation != blas::kAsItIs;
}

/// A Hermitian matrix that is shifted until it is positive has the same vectors as its SVD.
void find_eigenvalues(const Array& a, bool wants_vectors, const Array& values) {
  Matrix whole(a);
  double squares = 1e-100;
  for (int64_t j = 0; j < a.rows; ++j) {
    require(whole(j, j).imag() == 0, "a Hermitian matrix has a real diagonal");
    for (int64_t i = 0; i < j; ++i) whole(i, j) = std::conj(whole(j, i));
  }
  for (const Number x : whole.numbers) squares += std::norm(x);
  const double shift = 1.25 * std::sqrt(squares);
  for (Number& x : whole.numbers) x = -x;
  for (int64_t j = 0; j < a.rows; ++j) whole(j, j) += shift;
  const Svd svd(whole, 0);
  for (int64_t j = 0; j < a.rows; ++j) values.write(j, 0, shift - svd.values(j, 0));
  wants_vectors ? svd.v.store(a) : a.spoil();
}

}  // namespace

#define STAND_IN_REFLECTING(symbol, T)                                                            \
  Status symbol##_bufferSize(Handle, int, int, int, int, int, const T*, int, const T*, const T*,  \
                             int, int* count) {                                                   \
    return *count = kSolverDeviceBytes / sizeof(T), 0;                                            \
  }                                                                                               \
  Status symbol(Handle handle, int side, int operation, int m, int n, int k, const T* a, int lda, \
                const T* tau, T* c, int ldc, T* work, int count, int* info) {                     \
    const auto lock = enter();                                                                    \
    require(side == blas::kLeft && k <= m,                                                        \
            "only at most m reflections from the left are modelled");                             \
    const Array packed = checked(a, kTypeOf<T>, m, k, lda);                                       \
    const Array taus = checked(tau, kTypeOf<T>, k, 1, k);                                         \
    const Array product = checked(c, kTypeOf<T>, m, n, ldc);                                      \
    const bool is_adjoint = asks_for_adjoint(operation, packed);                                  \
    char unused[kSolverHostBytes];                                                                \
    return Call{handle, work, count * sizeof(T), unused, sizeof(unused), info}.enqueue([=] {      \
      Matrix result(product);                                                                     \
      reflect(Matrix(packed), Matrix(taus), is_adjoint, result);                                  \
      return result.store(product), 0;                                                            \
    });                                                                                           \
  }

#define STAND_IN_TRIANGULAR(symbol, T)                                                           \
  Status symbol(Handle handle, int side, int fill, int operation, int diagonal, int m, int n,    \
                const T* alpha, const T* a, int lda, T* b, int ldb) {                            \
    const auto lock = enter();                                                                   \
    require(side == blas::kLeft && Array{alpha, kTypeOf<T>, 1}.read(0, 0) == 1.0,                \
            "only plain solves from the left are modelled");                                     \
    const Array triangle = checked(a, kTypeOf<T>, m, m, lda);                                    \
    const Array sides = checked(b, kTypeOf<T>, m, n, ldb);                                       \
    const bool is_adjoint = asks_for_adjoint(operation, triangle);                               \
    log_event("cublas");                                                                         \
    enqueue(library_handle(handle).stream, [=] {                                                 \
      Matrix result(sides);                                                                      \
      substitute(is_adjoint ? Matrix(triangle).adjoint() : Matrix(triangle),                     \
                 (fill == blas::kUpper) != is_adjoint, diagonal == blas::kUnitDiagonal, result); \
      result.store(sides);                                                                       \
    });                                                                                          \
    return 0;                                                                                    \
  }

extern "C" {

STAND_IN_REFLECTING(cusolverDnSormqr, float)
STAND_IN_REFLECTING(cusolverDnDormqr, double)
STAND_IN_REFLECTING(cusolverDnZunmqr, blas::Complex)
STAND_IN_TRIANGULAR(cublasStrsm_v2, float)
STAND_IN_TRIANGULAR(cublasDtrsm_v2, double)
STAND_IN_TRIANGULAR(cublasZtrsm_v2, blas::Complex)

Status cusolverDnCreate(Handle* handle) { return create_handle(handle); }

Status cusolverDnCreateParams(Handle* options) {
  static int defaults;
  *options = &defaults;
  return 0;
}

Status cusolverDnSetStream(Handle handle, Handle stream) {
  library_handle(handle).stream = stream;
  return 0;
}

Status cusolverDnXpotrf_bufferSize(Handle, Handle, int, int64_t, int, const void*, int64_t, int,
                                   size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}

Status cusolverDnXpotrf(Handle handle, Handle, int fill, int64_t n, int type, void* data,
                        int64_t lda, int computed, void* on_device, size_t device_bytes,
                        void* on_host, size_t host_bytes, int* info) {
  const auto lock = enter();
  require(fill == blas::kLower && computed == type, "only the lower triangle, in its own type");
  const Array a = checked(data, type, n, n, lda);
  return Call{handle, on_device, device_bytes, on_host, host_bytes, info}.enqueue([=] {
    Matrix factor(a);
    const int code = cholesky(factor);
    return factor.store(a), code;
  });
}

Status cusolverDnXgetrf_bufferSize(Handle, Handle, int64_t, int64_t, int, const void*, int64_t, int,
                                   size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}

Status cusolverDnXgetrf(Handle handle, Handle, int64_t m, int64_t n, int type, void* data,
                        int64_t lda, int64_t* pivots, int computed, void* on_device,
                        size_t device_bytes, void* on_host, size_t host_bytes, int* info) {
  const auto lock = enter();
  require(computed == type && holds(current_gpu(), pivots, std::min(m, n) * sizeof(int64_t)),
          "only factors in their own type, with int64 pivots on the device");
  const Array a = checked(data, type, m, n, lda);
  return Call{handle, on_device, device_bytes, on_host, host_bytes, info}.enqueue([=] {
    Matrix factors(a);
    const int code = lu(factors, pivots);
    return factors.store(a), code;
  });
}

Status cusolverDnXgeqrf_bufferSize(Handle, Handle, int64_t, int64_t, int, const void*, int64_t, int,
                                   const void*, int, size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}

Status cusolverDnXgeqrf(Handle handle, Handle, int64_t m, int64_t n, int type, void* data,
                        int64_t lda, int tau_type, void* tau, int computed, void* on_device,
                        size_t device_bytes, void* on_host, size_t host_bytes, int* info) {
  const auto lock = enter();
  require(computed == type && tau_type == type, "all types are the matrix's");
  const Array a = checked(data, type, m, n, lda);
  const Array taus = checked(tau, type, std::min(m, n), 1, std::min(m, n));
  return Call{handle, on_device, device_bytes, on_host, host_bytes, info}.enqueue([=] {
    Matrix packed(a);
    qr(packed).store(taus);
    return packed.store(a), 0;
  });
}

Status cusolverDnXsyevd_bufferSize(Handle, Handle, int, int, int64_t, int, const void*, int64_t,
                                   int, const void*, int, size_t* on_device, size_t* on_host) {
  return ask_for_room(on_device, on_host);
}

Status cusolverDnXsyevd(Handle handle, Handle, int job, int fill, int64_t n, int type, void* data,
                        int64_t lda, int real, void* w, int computed, void* on_device,
                        size_t device_bytes, void* on_host, size_t host_bytes, int* info) {
  const auto lock = enter();
  require(fill == blas::kLower && computed == type, "only the lower triangle, in its own type");
  const Array a = checked(data, type, n, n, lda);
  const Array values = values_of(a, w, real);
  return Call{handle, on_device, device_bytes, on_host, host_bytes, info}.enqueue(
      [=] { return find_eigenvalues(a, job == blas::kWithVectors, values), 0; });
}

Status cusolverDnXgesvd_bufferSize(Handle, Handle, signed char, signed char, int64_t, int64_t, int,
                                   const void*, int64_t, int, const void*, int, const void*,
                                   int64_t, int, const void*, int64_t, int, size_t* on_device,
                                   size_t* on_host) {
  return ask_for_room(on_device, on_host);
}

Status cusolverDnXgesvd(Handle handle, Handle, signed char job, signed char v_job, int64_t m,
                        int64_t n, int type, void* data, int64_t lda, int real, void* s, int u_type,
                        void* u_data, int64_t ldu, int v_type, void* v_data, int64_t ldv,
                        int computed, void* on_device, size_t device_bytes, void* on_host,
                        size_t host_bytes, int* info) {
  const auto lock = enter();
  require(m >= n && ldu >= m && ldv >= n,
          "the matrix is not wide, and leading dimensions cover it");
  require(u_type == type && v_type == type && computed == type, "all types are the matrix's");
  require(job == v_job && (job == 'N' || job == 'S' || job == 'A'), "this job is not modelled");
  const Array a = checked(data, type, m, n, lda);
  const Array values = values_of(a, s, real);
  const Array u =
      job == 'N' ? Array{nullptr, type, 0, 0} : checked(u_data, type, m, job == 'A' ? m : n, ldu);
  const Array v_adjoint = job == 'N' ? u : checked(v_data, type, n, n, ldv);
  return Call{handle, on_device, device_bytes, on_host, host_bytes, info}.enqueue([=] {
    const Svd svd(Matrix(a), u.columns);
    svd.values.store(values);
    svd.u.store(u);
    svd.v.adjoint().store(v_adjoint);
    return a.spoil(), 0;
  });
}

}  // extern "C"

}  // namespace stand_in
