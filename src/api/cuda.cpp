#include "rushlight/cuda.h"

#include "api/boundary.h"
#include "backends/cuda/host_streams.h"
#include "backends/cuda/library.h"

namespace rushlight {
namespace {

using detail::Access;
using detail::guarded;

rl::Device gpu_numbered(int gpu) {
  RL_CHECK(gpu >= 0 && gpu <= INT8_MAX, "{} is not the index of a GPU", gpu);
  detail::initialize();
  return {rl::DeviceType::kCuda, static_cast<int8_t>(gpu)};
}

}  // namespace

std::optional<CudaStream> set_cuda_stream(std::optional<CudaStream> stream, int gpu) {
  return guarded([&] {
    const rl::Device device = gpu_numbered(gpu);
    const std::optional<CudaStream> outer = rl::cuda::named_stream(device);
    rl::cuda::name_stream(device, stream);
    return outer;
  });
}

CudaStream cuda_stream(int gpu) {
  return guarded([&] { return rl::cuda::named_stream(gpu_numbered(gpu)).value_or(nullptr); });
}

void share_with_cuda_stream(const Tensor& tensor, CudaStream stream) {
  const rl::Tensor& inner = Access::unwrap(tensor);
  if (!inner.device().is_cuda()) return;
  // A conjugated view gets other memory when its data is first asked for.
  tensor.data();
  guarded([&] { rl::cuda::share_with_stream(inner.storage(), stream); });
}

CudaStream pooled_cuda_stream(int gpu) {
  return guarded([&] { return rl::cuda::pooled_stream(gpu_numbered(gpu)); });
}

bool is_cuda_stream_idle(CudaStream stream, int gpu) {
  return guarded([&] { return rl::cuda::is_idle(gpu_numbered(gpu), stream); });
}

void synchronize_cuda_stream(CudaStream stream, int gpu) {
  guarded([&] { rl::cuda::wait_for_stream(gpu_numbered(gpu), stream); });
}

void cuda_synchronize(int gpu) {
  guarded([&] { rl::cuda::wait_for_device(gpu_numbered(gpu)); });
}

void cuda_empty_cache() { guarded(rl::cuda::empty_caches); }

void add_cuda_package_folder(std::string_view folder) {
  guarded([&] { rl::cuda::add_package_folder(folder); });
}

}  // namespace rushlight
