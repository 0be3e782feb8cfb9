#include "backends/cuda/host_streams.h"

#include <algorithm>

#include "backends/cuda/context.h"
#include "backends/cuda/gpu.h"

namespace rl::cuda {
namespace {

constexpr size_t kPooledStreams = 32;

/// Null where the host has named none.
constinit thread_local Handle streams_of_thread[kMostGpus] = {};

/// The legacy stream waits for each thread's own default stream, and they for it, so it stands for
/// them on any thread.
Handle usable_anywhere(Handle stream) {
  return stream == nullptr || stream == cu::per_thread_stream() ? cu::legacy_stream() : stream;
}

/// Holds a GPU without giving it work.
template <typename Use>
auto with_gpu(Device device, const Use& use) {
  Gpu& gpu = gpu_at(device);
  const std::lock_guard lock(gpu.mutex);
  return use(gpu);
}

void note_reader(Gpu& gpu, const Storage& storage, Handle stream) {
  gpu.allocator.note_reader(reinterpret_cast<Address>(storage.data()), stream);
}

}  // namespace

Handle Gpu::host_stream() const { return usable_anywhere(streams_of_thread[device.index]); }

bool Gpu::is_sure_to_exist(Handle other) const {
  return other == cu::legacy_stream() || other == host_stream() ||
         std::count(stream_pool.begin(), stream_pool.end(), other) > 0;
}

std::optional<void*> named_stream(Device device) {
  Handle stream = streams_of_thread[device.index];
  if (stream == nullptr) return std::nullopt;
  return stream == cu::legacy_stream() ? nullptr : stream;
}

void name_stream(Device device, std::optional<void*> stream) {
  streams_of_thread[device.index] =
      stream == nullptr ? cu::legacy_stream() : stream.value_or(nullptr);
}

void* pooled_stream(Device device) {
  return with_gpu(device, [](Gpu& gpu) {
    if (gpu.stream_pool.size() < kPooledStreams) {
      const ContextScope scope(gpu.context);
      Handle stream = nullptr;
      driver().check(driver().cuStreamCreate(&stream, cu::kStreamNonBlocking), "create a stream");
      gpu.stream_pool.push_back(stream);
    } else {
      std::rotate(gpu.stream_pool.begin(), gpu.stream_pool.begin() + 1, gpu.stream_pool.end());
    }
    return gpu.stream_pool.back();
  });
}

void wait_for_stream(Device device, void* stream) {
  const ContextScope scope(gpu_at(device).context);
  driver().check(driver().cuStreamSynchronize(stream), "wait for a stream");
}

bool is_idle(Device device, void* stream) {
  const ContextScope scope(gpu_at(device).context);
  const Status status = driver().cuStreamQuery(stream);
  if (status != cu::kNotReady) driver().check(status, "ask after a stream");
  return status == 0;
}

void wait_for_device(Device device) {
  with_gpu(device, [](Gpu& gpu) { gpu.stream.wait_for_device(); });
}

void follow_writers(Device device) {
  // Taking it orders our stream after the thread's. A host that has named none may have used any.
  const GpuLock gpu(device);
  if (!named_stream(device)) gpu->stream.wait_for_device();
}

void finish_reading(Device device) noexcept {
  try {
    with_gpu(device, [](Gpu& gpu) { gpu.stream.wait(); });
  } catch (const std::exception&) {
    // The GPU is broken or out of reach, and reads nothing more.
  }
}

void note_host_use(const Storage& storage) {
  with_gpu(storage.device(), [&](Gpu& gpu) { note_reader(gpu, storage, gpu.host_stream()); });
}

void share_with_stream(const Storage& storage, void* stream) {
  with_gpu(storage.device(), [&](Gpu& gpu) {
    Handle reader = usable_anywhere(stream);
    if (reader != gpu.host_stream()) gpu.stream.order(gpu.host_stream(), reader);
    note_reader(gpu, storage, reader);
  });
}

void empty_caches() {
  for (size_t index = 0; index < kMostGpus && !is_forked(); ++index) {
    if (Gpu* const gpu = gpu_if_started(index)) {
      const std::lock_guard lock(gpu->mutex);
      gpu->allocator.release_kept();
    }
  }
}

}  // namespace rl::cuda
