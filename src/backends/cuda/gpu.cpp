#include "backends/cuda/gpu.h"

#include <bitset>

#include "backends/cuda/blas.h"
#include "backends/cuda/context.h"
#include "backends/cuda/dnn.h"
#include "backends/cuda/host_streams.h"
#include "prims/backend.h"
#include "prims/pending_work.h"

namespace rl::cuda {
namespace {

constinit std::atomic<Gpu*> started[kMostGpus] = {};
constinit std::mutex starting;
constinit thread_local std::bitset<kMostGpus> used_by_thread;
constinit thread_local uint64_t given_up_by_thread = 0;

int ordinal_of(int index) {
  const Driver& api = driver();
  RL_CHECK(index < api.device_count, "the machine has {} GPU{}", api.device_count,
           api.device_count == 1 ? "" : "s");
  int ordinal = 0;
  api.check(api.cuDeviceGet(&ordinal, index), "find a GPU");
  return ordinal;
}

Handle primary_context(int ordinal) {
  Handle context = nullptr;
  driver().check(driver().cuDevicePrimaryCtxRetain(&context, ordinal), "start a GPU");
  return context;
}

/// Gives a storage's memory back.
class Block final : public RefCounted {
 public:
  Block(Gpu& gpu, size_t bytes) : gpu_(gpu), bytes_(bytes), address_(gpu.allocator.take(bytes)) {}
  ~Block() override {
    if (is_forked()) return;
    const std::lock_guard lock(gpu_.mutex);
    gpu_.allocator.give_back(address_, bytes_,
                             [&](Handle reader) { return gpu_.is_sure_to_exist(reader); });
    ++given_up_by_thread;
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives addresses as integers
  void* data() const { return reinterpret_cast<void*>(address_); }

 private:
  Gpu& gpu_;
  size_t bytes_;
  Address address_;
};

}  // namespace

Gpu::Gpu(int index)
    : device{DeviceType::kCuda, static_cast<int8_t>(index)},
      ordinal(ordinal_of(index)),
      context(primary_context(ordinal)),
      stream(context),
      allocator(context, stream, index),
      staging(context, stream),
      kernels(context, ordinal, allocator) {}

Gpu::~Gpu() = default;

Gpu& gpu_at(Device device) {
  RL_CHECK(!is_forked(),
           "CUDA cannot be used in a process that was forked after its parent had used it. Start "
           "the process anew, or fork earlier");
  std::atomic<Gpu*>& slot = started[device.index];
  if (slot.load() == nullptr) [[unlikely]] {
    const std::lock_guard lock(starting);
    try {
      if (slot.load() == nullptr) slot.store(new Gpu(device.index));
    } catch (const Error& error) {
      fail("device {} is not available: {}", to_string(device), error.what());
    }
  }
  return *slot.load();
}

Gpu* gpu_if_started(size_t index) { return started[index].load(); }

uint64_t blocks_given_up() { return given_up_by_thread; }

GpuLock::GpuLock(Device device) : gpu_(gpu_at(device)), lock_(gpu_.mutex) {
  if (!used_by_thread[device.index]) gpu_.stream.order(gpu_.host_stream(), gpu_.stream.handle());
  used_by_thread.set(device.index);
  prims::pending_work().backend = &prims::backend_for(device);
}

Ref<Storage> allocate_on(Device device, size_t bytes) {
  const GpuLock gpu(device);
  if (bytes == 0) return Storage::borrowed(nullptr, 0, device, nullptr);
  const Ref<Block> block = make_ref<Block>(*gpu, bytes);
  return Storage::borrowed(block->data(), bytes, device, block);
}

void wait_for_used_gpus() {
  std::bitset<kMostGpus> used = std::exchange(used_by_thread, {});
  std::optional<Error> failure;
  for (size_t index = 0; used.any() && !is_forked(); ++index, used >>= 1) {
    if (!used[0]) continue;
    Gpu& gpu = *started[index].load();
    const std::lock_guard lock(gpu.mutex);
    try {
      gpu.staging.finish();
    } catch (const Error& error) {
      failure = error;
    }
  }
  if (failure) throw Error(*failure);
}

}  // namespace rl::cuda
