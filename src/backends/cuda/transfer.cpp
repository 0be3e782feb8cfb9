#include "backends/cuda/backend.h"
#include "backends/cuda/faults.h"
#include "backends/cuda/operands.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

void upload(const Tensor& source, const Tensor& result) {
  Tensor dense = source;
  if (!has_strides(source, result.strides())) {
    dense = scratch(kCpu, source.dtype(), source.sizes(), result.strides());
    prims::Expression identity;
    identity.input(0, source.dtype());
    prims::backend_for(kCpu).run(prims::op::Map{identity.nodes()}, {source}, {dense});
  }
  GpuLock(result.device())->staging.upload(dense, result);
}

struct PeerCopy {
  void issue(Handle stream, Ints) const {
    const Driver& api = driver();
    api.check(api.cuMemcpyPeerAsync(to, to_context, from, from_context, bytes, stream),
              "copy between GPUs");
  }

  Address to;
  Handle to_context;
  Address from;
  Handle from_context;
  size_t bytes;
};

/// One lock is held at a time, so that copies in both directions cannot deadlock.
void copy_between_gpus(const Tensor& source, const Tensor& result) {
  const Tensor dense = with_strides(source, result.strides());
  Handle source_context = nullptr;
  {
    const GpuLock gpu(source.device());
    // Even with no work of its own, it waits for the host's stream.
    gpu->stream.open();
    gpu->stream.wait();
    source_context = gpu->context;
  }
  const GpuLock gpu(result.device());
  gpu->stream.add(PeerCopy{reinterpret_cast<Address>(result.data()), gpu->context,
                           reinterpret_cast<Address>(dense.data()), source_context,
                           result.numel() * item_size(result.dtype())});
  // The source's stream does not know of the copy, and could reuse its memory.
  gpu->stream.wait();
}

}  // namespace

Tensor on_gpu(const Tensor& tensor, Device device) {
  if (!tensor.defined() || !tensor.device().is_cpu()) return tensor;
  Tensor result = scratch(device, tensor.dtype(), tensor.sizes());
  if (tensor.numel() > 0) upload(tensor, result);
  return result;
}

void Backend::start_download(const Tensor& source, const Tensor& result) {
  GpuLock(source.device())->staging.download(with_strides(source, result.strides()), result);
}

void Backend::complete_downloads() { wait_for_used_gpus(); }

void Backend::transfer(const Tensor& source, const Tensor& result) {
  if (source.device().is_cpu()) return upload(source, result);
  if (result.device().is_cuda()) return copy_between_gpus(source, result);
  start_download(source, result);
  complete_downloads();
  // The record is not cleared, so the call fails even if this error ends up in a future.
  check_faults();
}

}  // namespace rl::cuda
