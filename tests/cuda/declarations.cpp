// Compiles only if backends/cuda/nvidia.h and math_libraries.h agree with NVIDIA's own headers.
#include <cublas_v2.h>
#include <cuda.h>
#include <cudnn.h>
#include <cufftXt.h>
#include <cusolverDn.h>
#include <nvrtc.h>

#include <type_traits>

#include "backends/cuda/math_libraries.h"

namespace rl::cuda {
namespace {

/// Whether our type is passed as theirs is. Theirs may be an enumeration or an opaque pointer.
template <typename Ours, typename Theirs>
constexpr bool passes_as() {
  if constexpr (std::is_same_v<Ours, Handle> && std::is_pointer_v<Theirs>) {
    return true;
  } else if constexpr (std::is_same_v<Ours, const Handle>) {
    return std::is_pointer_v<Theirs> && std::is_const_v<Theirs>;
  } else if constexpr (std::is_same_v<Ours, const cu::KernelNode>) {
    return std::is_same_v<Theirs, const CUDA_KERNEL_NODE_PARAMS>;
  } else if constexpr (std::is_same_v<Ours, dnn::Candidate>) {
    return std::is_same_v<Theirs, cudnnConvolutionFwdAlgoPerf_t>;
  } else if constexpr (std::is_same_v<std::remove_const_t<Ours>, blas::Complex>) {
    return std::is_same_v<Theirs,
                          std::conditional_t<std::is_const_v<Ours>, const double2, double2>>;
  } else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    return passes_as<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
  } else if constexpr (std::is_enum_v<Theirs>) {
    return std::is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
  } else {
    return std::is_same_v<Ours, Theirs>;
  }
}

template <typename Ours>
struct Declared;

template <typename Result, typename... Parameters>
struct Declared<Result(Parameters...)> {
  template <typename TheirResult, typename... Theirs>
  static constexpr bool matches(TheirResult (*)(Theirs...)) {
    return passes_as<Result, TheirResult>() && (passes_as<Parameters, Theirs>() && ...);
  }
};

// C++ has a second overload of this, for old programs.
constexpr cublasStatus_t (*cublasGemmStridedBatchedEx)(
    cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*, const void*,
    cudaDataType, int, long long, const void*, cudaDataType, int, long long, const void*, void*,
    cudaDataType, int, long long, int, cublasComputeType_t,
    cublasGemmAlgo_t) = ::cublasGemmStridedBatchedEx;

// A name that the headers define as a macro for a later version would be bound to an older one.
#define RL_EXPANDED(name) #name
#define RL_COMPARE(symbol, Result, ...)                                   \
  static_assert(Declared<Result(__VA_ARGS__)>::matches(symbol), #symbol); \
  static_assert(std::string_view(#symbol) == RL_EXPANDED(symbol), #symbol);
RL_DRIVER_FUNCTIONS(RL_COMPARE)
RL_NVRTC_FUNCTIONS(RL_COMPARE)
RL_CUBLAS_FUNCTIONS(RL_COMPARE)
RL_CUDNN_FUNCTIONS(RL_COMPARE)
RL_CUFFT_FUNCTIONS(RL_COMPARE)
RL_CUSOLVER_FUNCTIONS(RL_COMPARE)
RL_TRIANGULAR_FUNCTIONS(RL_COMPARE)

static_assert(cu::kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(cu::kComputeCapabilityMajor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(cu::kComputeCapabilityMinor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(cu::kStreamNonBlocking == CU_STREAM_NON_BLOCKING);
static_assert(cu::kHostAllocPortable == CU_MEMHOSTALLOC_PORTABLE);
static_assert(cu::kHostAllocDeviceMap == CU_MEMHOSTALLOC_DEVICEMAP);
static_assert(cu::kCaptureThreadLocal == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
static_assert(cu::kCaptureRelaxed == CU_STREAM_CAPTURE_MODE_RELAXED);
static_assert(cu::kStubLibrary == CUDA_ERROR_STUB_LIBRARY && cu::kNotReady == CUDA_ERROR_NOT_READY);
static_assert(cu::kCaptureImplicit == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
static_assert(cu::kEventDisableTiming == CU_EVENT_DISABLE_TIMING);
static_assert(CU_STREAM_CAPTURE_STATUS_NONE == 0);
static_assert(sizeof(cu::KernelNode) == sizeof(CUDA_KERNEL_NODE_PARAMS));
static_assert(offsetof(cu::KernelNode, grid) == offsetof(CUDA_KERNEL_NODE_PARAMS, gridDimX));
static_assert(offsetof(cu::KernelNode, block) == offsetof(CUDA_KERNEL_NODE_PARAMS, blockDimX));
static_assert(offsetof(cu::KernelNode, parameters) ==
              offsetof(CUDA_KERNEL_NODE_PARAMS, kernelParams));

static_assert(blas::kAsItIs == CUBLAS_OP_N && blas::kTransposed == CUBLAS_OP_T);
static_assert(blas::kFloat32 == CUDA_R_32F && blas::kFloat64 == CUDA_R_64F);
static_assert(blas::kFloat16 == CUDA_R_16F && blas::kBFloat16 == CUDA_R_16BF);
static_assert(blas::kCompute32 == CUBLAS_COMPUTE_32F && blas::kCompute64 == CUBLAS_COMPUTE_64F);
static_assert(blas::kDefaultAlgorithm == CUBLAS_GEMM_DEFAULT);
static_assert(blas::kNoReducedPrecisionSums == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);

static_assert(blas::kComplex64 == CUDA_C_32F && blas::kComplex128 == CUDA_C_64F);
static_assert(blas::kAdjoint == CUBLAS_OP_C && blas::kLeft == CUBLAS_SIDE_LEFT);
static_assert(blas::kLower == CUBLAS_FILL_MODE_LOWER && blas::kUpper == CUBLAS_FILL_MODE_UPPER);
static_assert(blas::kOwnDiagonal == CUBLAS_DIAG_NON_UNIT &&
              blas::kUnitDiagonal == CUBLAS_DIAG_UNIT);
static_assert(blas::kOnlyValues == CUSOLVER_EIG_MODE_NOVECTOR);
static_assert(blas::kWithVectors == CUSOLVER_EIG_MODE_VECTOR);
static_assert(sizeof(blas::Complex) == sizeof(double2));
static_assert(alignof(blas::Complex) % alignof(double2) == 0);
static_assert(fft::kForward == CUFFT_FORWARD && fft::kInverse == CUFFT_INVERSE);

static_assert(dnn::kFloat32 == CUDNN_DATA_FLOAT && dnn::kFloat64 == CUDNN_DATA_DOUBLE);
static_assert(dnn::kFloat16 == CUDNN_DATA_HALF && dnn::kBFloat16 == CUDNN_DATA_BFLOAT16);
static_assert(dnn::kChannelsFirst == CUDNN_TENSOR_NCHW && dnn::kChannelsLast == CUDNN_TENSOR_NHWC);
static_assert(dnn::kCrossCorrelation == CUDNN_CROSS_CORRELATION);
static_assert(dnn::kTensorCoreMath == CUDNN_TENSOR_OP_MATH && dnn::kFmaMath == CUDNN_FMA_MATH);
static_assert(dnn::kConvertingMath == CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION);
static_assert(dnn::kFirstFourier == CUDNN_CONVOLUTION_FWD_ALGO_FFT);
static_assert(dnn::kFirstFourier < CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD);
static_assert(dnn::kForwardAlgorithms == CUDNN_CONVOLUTION_FWD_ALGO_COUNT);
static_assert(sizeof(dnn::Candidate) == sizeof(cudnnConvolutionFwdAlgoPerf_t));
static_assert(offsetof(dnn::Candidate, algorithm) == offsetof(cudnnConvolutionFwdAlgoPerf_t, algo));
static_assert(offsetof(dnn::Candidate, status) == offsetof(cudnnConvolutionFwdAlgoPerf_t, status));

}  // namespace
}  // namespace rl::cuda
