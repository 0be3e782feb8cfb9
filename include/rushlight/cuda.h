#pragma once

#include <optional>
#include <string_view>

#include "rushlight/tensor.h"

// For a host that has CUDA code of its own. docs/cuda.md gives the rules. Each `gpu` is an index.
namespace rushlight {

/// A `cudaStream_t` or a `CUstream` of the GPU's primary context. Null is the default stream.
using CudaStream = void*;

/// Names this thread's stream on a GPU: its calls there come after what that stream has been given.
/// The stream must exist for as long as it is named. Returns the setting that it replaces.
RUSHLIGHT_API std::optional<CudaStream> set_cuda_stream(std::optional<CudaStream> stream,
                                                        int gpu = 0);
/// The default stream, if this thread has named none.
RUSHLIGHT_API CudaStream cuda_stream(int gpu = 0);

/// Names a stream while the object lives.
class CudaStreamScope {
 public:
  explicit CudaStreamScope(CudaStream stream, int gpu = 0)
      : gpu_(gpu), outer_(set_cuda_stream(stream, gpu)) {}
  CudaStreamScope(const CudaStreamScope&) = delete;
  CudaStreamScope& operator=(const CudaStreamScope&) = delete;
  ~CudaStreamScope() { set_cuda_stream(outer_, gpu_); }

 private:
  int gpu_;
  std::optional<CudaStream> outer_;
};

/// Lets another stream use a tensor: it waits for this thread's, and the memory is not reused until
/// the work that it has when the tensor goes is done. Does nothing for a tensor that is on no GPU.
RUSHLIGHT_API void share_with_cuda_stream(const Tensor& tensor, CudaStream stream);

/// One of 32 streams in turn, which do not wait for the default stream and last for good.
RUSHLIGHT_API CudaStream pooled_cuda_stream(int gpu = 0);
RUSHLIGHT_API bool is_cuda_stream_idle(CudaStream stream, int gpu = 0);
RUSHLIGHT_API void synchronize_cuda_stream(CudaStream stream, int gpu = 0);
/// Waits for all the work that the process has begun on a GPU.
RUSHLIGHT_API void cuda_synchronize(int gpu = 0);

/// Gives the GPUs' memory that no tensor or model holds back to the driver.
RUSHLIGHT_API void cuda_empty_cache();

/// A `site-packages` folder in which to look for pip's `nvidia-*` packages.
RUSHLIGHT_API void add_cuda_package_folder(std::string_view folder);

}  // namespace rushlight
