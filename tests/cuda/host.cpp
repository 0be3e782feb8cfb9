// A host with CUDA code of its own, for test_streams.py.
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <rushlight/c_api.h>

extern "C" {
int cuDeviceGet(int*, int);
int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxPushCurrent_v2(void*);
int cuMemAlloc_v2(void**, size_t);
int cuMemGetInfo_v2(size_t*, size_t*);
int cuMemHostAlloc(void**, size_t, unsigned);
int cuMemcpyHtoDAsync_v2(void*, const void*, size_t, void*);
int cuMemcpyDtoHAsync_v2(void*, const void*, size_t, void*);
}

namespace {

float* pinned(float value) {
  void* memory = nullptr;
  cuMemHostAlloc(&memory, sizeof(float), 0);
  return new (memory) float(value);
}

void start_fill(void* buffer, float value, void* stream) {
  cuMemcpyHtoDAsync_v2(buffer, pinned(value), sizeof(float), stream);
}

const float* start_read(const torch::Tensor& tensor, void* stream) {
  float* const seen = pinned(0);
  cuMemcpyDtoHAsync_v2(seen, tensor.const_data_ptr(), sizeof(float), stream);
  return seen;
}

/// Writes to all the blocks that tensors have given up.
void reuse_memory() {
  std::vector<torch::Tensor> later(8);
  for (torch::Tensor& each : later) each = torch::ones({1}).cuda();
  torch::cuda::synchronize();
}

size_t free_bytes() {
  size_t free = 0;
  size_t total = 0;
  cuMemGetInfo_v2(&free, &total);
  return free;
}

template <typename Empty>
bool frees_memory(const Empty& empty) {
  torch::empty({1 << 20}, torch::kCUDA);
  const size_t before = free_bytes();
  empty();
  return free_bytes() > before;
}

float doubled(const torch::Tensor& x) { return (x * 2).item<float>(); }

}  // namespace

int main() {
  const c10::cuda::CUDAStream stream = c10::cuda::getStreamFromPool();
  int device = 0;
  void* context = nullptr;
  void* buffer = nullptr;
  cuDeviceGet(&device, 0);
  cuDevicePrimaryCtxRetain(&context, device);
  cuCtxPushCurrent_v2(context);
  cuMemAlloc_v2(&buffer, sizeof(float));

  start_fill(buffer, 1, stream);
  const torch::Tensor x = torch::from_blob(buffer, {1}, torch::kCUDA);
  std::cout << "wrapped " << doubled(x) << '\n';

  const auto is_current = [&] { return at::cuda::getCurrentCUDAStream() == stream; };
  torch::Tensor result;
  {
    const c10::cuda::CUDAStreamGuard guard(stream);
    start_fill(buffer, 2, at::cuda::getCurrentCUDAStream());
    std::cout << "guarded " << is_current() << ' ' << doubled(x);
  }
  std::cout << ' ' << is_current() << '\n';

  const float* seen = nullptr;
  {
    const c10::cuda::CUDAStreamGuard guard(stream);
    seen = start_read(result = x * 2, stream);
  }
  result = torch::Tensor();
  reuse_memory();
  std::cout << "released " << *seen << '\n';

  (result = x * 2).record_stream(stream);
  seen = start_read(result, stream);
  result = torch::Tensor();
  reuse_memory();
  std::cout << "recorded " << *seen << '\n';

  start_fill(buffer, 3, stream);
  std::cout << "synchronized " << stream.query();
  torch::cuda::synchronize();
  std::cout << ' ' << stream.query() << '\n';

  void* named = nullptr;
  rushlight_set_cuda_stream(stream, 0);
  rushlight_cuda_stream(0, &named);
  start_fill(buffer, 5, named);
  std::cout << "from c " << doubled(x) << ' ' << rushlight_set_cuda_stream(named, -1) << '\n';

  std::cout << "emptied " << frees_memory(c10::cuda::CUDACachingAllocator::emptyCache) << ' '
            << frees_memory(rushlight_cuda_empty_cache) << '\n';
}
