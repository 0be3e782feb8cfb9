#pragma once

#include "backends/cuda/nvidia.h"

// The parts of cuFFT and cuSOLVER that the backend calls, declared as those of nvidia.h are. A
// machine may lack them, and the host then does their work.
namespace rl::cuda {

namespace fft {
inline constexpr int kForward = -1;
inline constexpr int kInverse = 1;
}  // namespace fft

namespace blas {
inline constexpr int kComplex64 = 4;
inline constexpr int kComplex128 = 5;
inline constexpr int kAdjoint = 2;
inline constexpr int kLower = 0;
inline constexpr int kUpper = 1;
inline constexpr int kLeft = 0;
inline constexpr int kOwnDiagonal = 0;
inline constexpr int kUnitDiagonal = 1;
inline constexpr int kOnlyValues = 0;
inline constexpr int kWithVectors = 1;

struct alignas(16) Complex {
  double real;
  double imag = 0;
};
}  // namespace blas

#define RL_CUFFT_FUNCTIONS(X)                                                                 \
  X(cufftCreate, Status, int*)                                                                \
  X(cufftDestroy, Status, int)                                                                \
  X(cufftSetAutoAllocation, Status, int, int)                                                 \
  X(cufftSetStream, Status, int, Handle)                                                      \
  X(cufftSetWorkArea, Status, int, void*)                                                     \
  X(cufftXtMakePlanMany, Status, int, int, long long*, long long*, long long, long long, int, \
    long long*, long long, long long, int, long long, size_t*, int)                           \
  X(cufftXtExec, Status, int, void*, void*, int)

#define RL_REFLECTING_FUNCTIONS(X, symbol, T)                                                   \
  X(symbol##_bufferSize, Status, Handle, int, int, int, int, int, const T*, int, const T*,      \
    const T*, int, int*)                                                                        \
  X(symbol, Status, Handle, int, int, int, int, int, const T*, int, const T*, T*, int, T*, int, \
    int*)

#define RL_CUSOLVER_FUNCTIONS(X)                                                                  \
  X(cusolverDnCreate, Status, Handle*)                                                            \
  X(cusolverDnCreateParams, Status, Handle*)                                                      \
  X(cusolverDnSetStream, Status, Handle, Handle)                                                  \
  X(cusolverDnXpotrf_bufferSize, Status, Handle, Handle, int, int64_t, int, const void*, int64_t, \
    int, size_t*, size_t*)                                                                        \
  X(cusolverDnXpotrf, Status, Handle, Handle, int, int64_t, int, void*, int64_t, int, void*,      \
    size_t, void*, size_t, int*)                                                                  \
  X(cusolverDnXgetrf_bufferSize, Status, Handle, Handle, int64_t, int64_t, int, const void*,      \
    int64_t, int, size_t*, size_t*)                                                               \
  X(cusolverDnXgetrf, Status, Handle, Handle, int64_t, int64_t, int, void*, int64_t, int64_t*,    \
    int, void*, size_t, void*, size_t, int*)                                                      \
  X(cusolverDnXgeqrf_bufferSize, Status, Handle, Handle, int64_t, int64_t, int, const void*,      \
    int64_t, int, const void*, int, size_t*, size_t*)                                             \
  X(cusolverDnXgeqrf, Status, Handle, Handle, int64_t, int64_t, int, void*, int64_t, int, void*,  \
    int, void*, size_t, void*, size_t, int*)                                                      \
  X(cusolverDnXsyevd_bufferSize, Status, Handle, Handle, int, int, int64_t, int, const void*,     \
    int64_t, int, const void*, int, size_t*, size_t*)                                             \
  X(cusolverDnXsyevd, Status, Handle, Handle, int, int, int64_t, int, void*, int64_t, int, void*, \
    int, void*, size_t, void*, size_t, int*)                                                      \
  X(cusolverDnXgesvd_bufferSize, Status, Handle, Handle, signed char, signed char, int64_t,       \
    int64_t, int, const void*, int64_t, int, const void*, int, const void*, int64_t, int,         \
    const void*, int64_t, int, size_t*, size_t*)                                                  \
  X(cusolverDnXgesvd, Status, Handle, Handle, signed char, signed char, int64_t, int64_t, int,    \
    void*, int64_t, int, void*, int, void*, int64_t, int, void*, int64_t, int, void*, size_t,     \
    void*, size_t, int*)                                                                          \
  RL_REFLECTING_FUNCTIONS(X, cusolverDnSormqr, float)                                             \
  RL_REFLECTING_FUNCTIONS(X, cusolverDnDormqr, double)                                            \
  RL_REFLECTING_FUNCTIONS(X, cusolverDnZunmqr, blas::Complex)

#define RL_TRIANGULAR_FUNCTION(X, symbol, T) \
  X(symbol, Status, Handle, int, int, int, int, int, int, const T*, const T*, int, T*, int)

/// These are in cuBLAS, which cuSOLVER needs too.
#define RL_TRIANGULAR_FUNCTIONS(X)                  \
  RL_TRIANGULAR_FUNCTION(X, cublasStrsm_v2, float)  \
  RL_TRIANGULAR_FUNCTION(X, cublasDtrsm_v2, double) \
  RL_TRIANGULAR_FUNCTION(X, cublasZtrsm_v2, blas::Complex)

#define RL_FUNCTION_POINTER(symbol, Result, ...) Result (*symbol)(__VA_ARGS__) = nullptr;

struct Cufft {
  static void check(Status status, std::string_view action);
  RL_CUFFT_FUNCTIONS(RL_FUNCTION_POINTER)
};

struct Cusolver {
  static void check(Status status, std::string_view action);
  RL_CUSOLVER_FUNCTIONS(RL_FUNCTION_POINTER)
  RL_TRIANGULAR_FUNCTIONS(RL_FUNCTION_POINTER)
};

#undef RL_FUNCTION_POINTER

// Each loads its library on first use, and is null if it is missing or old.
const Cufft* cufft();
const Cusolver* cusolver();

}  // namespace rl::cuda
