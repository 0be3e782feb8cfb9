#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

// The parts of NVIDIA's libraries that the backend calls. They are declared here so that it builds
// without the toolkit; tests/cuda/declarations.cpp checks them against NVIDIA's own headers.
namespace rl::cuda {

struct Releases;

/// What every function returns. Zero is success.
using Status = int;
/// Any of the libraries' opaque pointers.
using Handle = void*;
using Address = unsigned long long;

namespace cu {
inline constexpr Status kOutOfMemory = 2;
inline constexpr Status kStubLibrary = 34;
inline constexpr Status kNotReady = 600;
inline constexpr Status kCaptureImplicit = 906;
inline constexpr int kComputeCapabilityMajor = 75;
inline constexpr int kComputeCapabilityMinor = 76;
inline constexpr unsigned kStreamNonBlocking = 1;
inline constexpr unsigned kHostAllocPortable = 1;
inline constexpr unsigned kHostAllocDeviceMap = 2;
inline constexpr unsigned kEventDisableTiming = 2;
inline constexpr int kCaptureThreadLocal = 1;
inline constexpr int kCaptureRelaxed = 2;

inline Handle legacy_stream() { return std::bit_cast<Handle>(uintptr_t{1}); }
inline Handle per_thread_stream() { return std::bit_cast<Handle>(uintptr_t{2}); }

struct KernelNode {
  Handle function;
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes = 0;
  void** parameters;
  void** extra = nullptr;
  Handle kernel = nullptr;
  Handle context = nullptr;
};
}  // namespace cu

namespace blas {
inline constexpr int kAsItIs = 0;
inline constexpr int kTransposed = 1;
inline constexpr int kFloat32 = 0;
inline constexpr int kFloat64 = 1;
inline constexpr int kFloat16 = 2;
inline constexpr int kBFloat16 = 14;
inline constexpr int kCompute32 = 68;
inline constexpr int kCompute64 = 70;
inline constexpr int kDefaultAlgorithm = -1;
inline constexpr int kNoReducedPrecisionSums = 16;
}  // namespace blas

namespace dnn {
inline constexpr int kFloat32 = 0;
inline constexpr int kFloat64 = 1;
inline constexpr int kFloat16 = 2;
inline constexpr int kBFloat16 = 9;
inline constexpr int kChannelsFirst = 0;
inline constexpr int kChannelsLast = 1;
inline constexpr int kCrossCorrelation = 1;
inline constexpr int kTensorCoreMath = 1;
inline constexpr int kFmaMath = 3;
inline constexpr int kConvertingMath = 2;
/// Those before the first of these sum each window on its own.
inline constexpr int kFirstFourier = 4;
inline constexpr int kForwardAlgorithms = 8;

struct Candidate {
  int algorithm;
  Status status;
  float time;
  size_t memory;
  int determinism;
  int math;
  int reserved[3];
};
}  // namespace dnn

// Each is X(symbol, result, parameters...), under the name that the library exports.
#define RL_DRIVER_FUNCTIONS(X)                                                                  \
  X(cuInit, Status, unsigned)                                                                   \
  X(cuDriverGetVersion, Status, int*)                                                           \
  X(cuGetErrorString, Status, Status, const char**)                                             \
  X(cuDeviceGetCount, Status, int*)                                                             \
  X(cuDeviceGet, Status, int*, int)                                                             \
  X(cuDeviceGetName, Status, char*, int, int)                                                   \
  X(cuDeviceGetAttribute, Status, int*, int, int)                                               \
  X(cuDevicePrimaryCtxRetain, Status, Handle*, int)                                             \
  X(cuCtxPushCurrent_v2, Status, Handle)                                                        \
  X(cuCtxPopCurrent_v2, Status, Handle*)                                                        \
  X(cuCtxSynchronize, Status, void)                                                             \
  X(cuMemAlloc_v2, Status, Address*, size_t)                                                    \
  X(cuMemFree_v2, Status, Address)                                                              \
  X(cuMemGetInfo_v2, Status, size_t*, size_t*)                                                  \
  X(cuMemHostAlloc, Status, void**, size_t, unsigned)                                           \
  X(cuMemcpyHtoDAsync_v2, Status, Address, const void*, size_t, Handle)                         \
  X(cuMemcpyDtoHAsync_v2, Status, void*, Address, size_t, Handle)                               \
  X(cuMemcpyPeerAsync, Status, Address, Handle, Address, Handle, size_t, Handle)                \
  X(cuStreamCreate, Status, Handle*, unsigned)                                                  \
  X(cuStreamSynchronize, Status, Handle)                                                        \
  X(cuStreamQuery, Status, Handle)                                                              \
  X(cuStreamWaitEvent, Status, Handle, Handle, unsigned)                                        \
  X(cuEventCreate, Status, Handle*, unsigned)                                                   \
  X(cuEventRecord, Status, Handle, Handle)                                                      \
  X(cuThreadExchangeStreamCaptureMode, Status, int*)                                            \
  X(cuStreamIsCapturing, Status, Handle, int*)                                                  \
  X(cuStreamBeginCapture_v2, Status, Handle, int)                                               \
  X(cuStreamEndCapture, Status, Handle, Handle*)                                                \
  X(cuGraphCreate, Status, Handle*, unsigned)                                                   \
  X(cuGraphAddKernelNode_v2, Status, Handle*, Handle, const Handle*, size_t,                    \
    const cu::KernelNode*)                                                                      \
  X(cuGraphInstantiateWithFlags, Status, Handle*, Handle, unsigned long long)                   \
  X(cuGraphLaunch, Status, Handle, Handle)                                                      \
  X(cuGraphDestroy, Status, Handle)                                                             \
  X(cuGraphExecDestroy, Status, Handle)                                                         \
  X(cuModuleLoadData, Status, Handle*, const void*)                                             \
  X(cuModuleGetFunction, Status, Handle*, Handle, const char*)                                  \
  X(cuLaunchKernel, Status, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, Handle, void**, void**)

#define RL_NVRTC_FUNCTIONS(X)                                                               \
  X(nvrtcGetErrorString, const char*, Status)                                               \
  X(nvrtcGetNumSupportedArchs, Status, int*)                                                \
  X(nvrtcGetSupportedArchs, Status, int*)                                                   \
  X(nvrtcCreateProgram, Status, Handle*, const char*, const char*, int, const char* const*, \
    const char* const*)                                                                     \
  X(nvrtcDestroyProgram, Status, Handle*)                                                   \
  X(nvrtcCompileProgram, Status, Handle, int, const char* const*)                           \
  X(nvrtcGetProgramLogSize, Status, Handle, size_t*)                                        \
  X(nvrtcGetProgramLog, Status, Handle, char*)                                              \
  X(nvrtcGetCUBINSize, Status, Handle, size_t*)                                             \
  X(nvrtcGetCUBIN, Status, Handle, char*)                                                   \
  X(nvrtcGetPTXSize, Status, Handle, size_t*)                                               \
  X(nvrtcGetPTX, Status, Handle, char*)

#define RL_CUBLAS_FUNCTIONS(X)                                                                     \
  X(cublasGetStatusString, const char*, Status)                                                    \
  X(cublasCreate_v2, Status, Handle*)                                                              \
  X(cublasSetStream_v2, Status, Handle, Handle)                                                    \
  X(cublasSetWorkspace_v2, Status, Handle, void*, size_t)                                          \
  X(cublasSetMathMode, Status, Handle, int)                                                        \
  X(cublasGemmStridedBatchedEx, Status, Handle, int, int, int, int, int, const void*, const void*, \
    int, int, long long, const void*, int, int, long long, const void*, void*, int, int,           \
    long long, int, int, int)

#define RL_CUDNN_FUNCTIONS(X)                                                                     \
  X(cudnnGetErrorString, const char*, Status)                                                     \
  X(cudnnGetCudartVersion, size_t, void)                                                          \
  X(cudnnCreate, Status, Handle*)                                                                 \
  X(cudnnSetStream, Status, Handle, Handle)                                                       \
  X(cudnnCreateTensorDescriptor, Status, Handle*)                                                 \
  X(cudnnSetTensor4dDescriptor, Status, Handle, int, int, int, int, int, int)                     \
  X(cudnnCreateFilterDescriptor, Status, Handle*)                                                 \
  X(cudnnSetFilter4dDescriptor, Status, Handle, int, int, int, int, int, int)                     \
  X(cudnnCreateConvolutionDescriptor, Status, Handle*)                                            \
  X(cudnnSetConvolution2dDescriptor, Status, Handle, int, int, int, int, int, int, int, int)      \
  X(cudnnSetConvolutionGroupCount, Status, Handle, int)                                           \
  X(cudnnSetConvolutionMathType, Status, Handle, int)                                             \
  X(cudnnGetConvolutionForwardAlgorithm_v7, Status, Handle, Handle, Handle, Handle, Handle, int,  \
    int*, dnn::Candidate*)                                                                        \
  X(cudnnGetConvolutionForwardWorkspaceSize, Status, Handle, Handle, Handle, Handle, Handle, int, \
    size_t*)                                                                                      \
  X(cudnnConvolutionForward, Status, Handle, const void*, Handle, const void*, Handle,            \
    const void*, Handle, int, void*, size_t, const void*, Handle, void*)

#define RL_FUNCTION_POINTER(symbol, Result, ...) Result (*symbol)(__VA_ARGS__) = nullptr;

// `check` throws unless `status` is success. `action` completes "cannot ...".

struct Driver {
  void check(Status status, std::string_view action) const;

  /// 90 for compute capability 9.0.
  int architecture_of(int device) const;

  /// 12040 for CUDA 12.4.
  int version = 0;
  int device_count = 0;
  RL_DRIVER_FUNCTIONS(RL_FUNCTION_POINTER)
};

struct Nvrtc {
  void check(Status status, std::string_view action) const;

  /// The newest architecture that it knows and the GPU can run.
  int target = 0;
  RL_NVRTC_FUNCTIONS(RL_FUNCTION_POINTER)
};

struct Cublas {
  void check(Status status, std::string_view action) const;
  RL_CUBLAS_FUNCTIONS(RL_FUNCTION_POINTER)
};

struct Cudnn {
  void check(Status status, std::string_view action) const;
  RL_CUDNN_FUNCTIONS(RL_FUNCTION_POINTER)
};

#undef RL_FUNCTION_POINTER

// Each loads its library on first use, and throws an error that names it if it is missing or old.
const Driver& driver();
/// One that compiles for a GPU of this architecture.
Nvrtc load_nvrtc(int architecture);
const Cublas& cublas();
const Cudnn& cudnn();

/// Those that the driver and every GPU can run.
Releases usable_releases();

struct Binding {
  void** function;
  const char* symbol;
};
/// Whether the toolkit's library of this name is there, with all these functions. The number of its
/// file is `lag` below the toolkit's.
bool load_if_present(std::string_view name, int lag, std::initializer_list<Binding> bindings);

/// Whether this process was forked from one that had started the driver, which does not survive it.
bool is_forked();

}  // namespace rl::cuda
