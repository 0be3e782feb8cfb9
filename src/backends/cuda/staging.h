#pragma once

#include <vector>

#include "backends/cuda/stream.h"
#include "tensor/tensor.h"

namespace rl::cuda {

/// Copies between the host and a GPU through pinned memory, which the GPU reaches on its own. The
/// tensors are dense, with equal strides. Neither direction waits until that memory is full.
class Staging {
 public:
  Staging(Handle context, Stream& stream) : context_(context), stream_(stream) {}

  /// The source may be changed as soon as this returns.
  void upload(const Tensor& source, const Tensor& result);
  /// The result has its values after `finish`.
  void download(const Tensor& source, const Tensor& result);
  /// Waits for the stream.
  void finish();

 private:
  struct Arrival {
    Ref<Storage> keeper;
    std::byte* to;
    const std::byte* from;
    size_t bytes;
  };

  /// Calls `copy(offset, bytes, pinned)` for each piece of a tensor.
  template <typename Copy>
  void in_pieces(const Tensor& tensor, const Copy& copy);

  Handle context_;
  Stream& stream_;
  void* pinned_ = nullptr;
  size_t used_ = 0;
  std::vector<Arrival> arrivals_;
};

}  // namespace rl::cuda
