#include <cstring>
#include <random>

#include "api/boundary.h"
#include "backends/cuda/host_streams.h"
#include "base/checked.h"
#include "prims/memory.h"
#include "rushlight/tensor.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rushlight {
namespace {

using detail::Access;
using detail::guarded;

struct HostOwner final : rl::RefCounted {
  HostOwner(std::shared_ptr<const void> owner, rl::Device device)
      : owner(std::move(owner)), device(device) {}
  ~HostOwner() override {
    // A model may drop its state in the middle of a call.
    if (device.is_cuda()) rl::cuda::finish_reading(device);
    const rl::ActivityScope releasing(rl::Activity::kInHost);
    owner.reset();
  }

  std::shared_ptr<const void> owner;
  rl::Device device;
};

/// `dtype` is a real one.
void fill_randomly(std::byte* data, int64_t count, rl::DType dtype, uint64_t seed) {
  std::mt19937_64 generator(seed);
  std::normal_distribution<float> normal;
  rl::visit_dtype(dtype, [&]<typename T>(T) {
    for (T& element : std::span(reinterpret_cast<T*>(data), count)) {
      if (rl::is_floating(dtype)) {
        element = rl::convert_element<T>(normal(generator));
      } else {
        const uint64_t mask = dtype == rl::DType::kUInt8 ? 0xFF : 1;
        element = rl::convert_element<T>(static_cast<int64_t>(generator() & mask));
      }
    }
  });
}

rl::DType element_dtype(DType dtype) {
  detail::initialize();
  const rl::DType inner = Access::unwrap(dtype);
  RL_CHECK(!rl::is_quantized(inner), "only aten::quantize_per_tensor and its kin make a {} tensor",
           rl::to_string(inner));
  return inner;
}

rl::Tensor new_tensor(DType dtype, rl::Ints sizes, rl::Device device) {
  return rl::prims::empty(sizes, element_dtype(dtype), device);
}

}  // namespace

Tensor Tensor::wrap(void* data, DType dtype, Span<int64_t> sizes, WrapOptions options) {
  return guarded([&] {
    const rl::DType element = element_dtype(dtype);
    const bool is_empty = rl::element_count(sizes) == 0;
    const rl::Dims strides =
        options.strides.empty() ? rl::contiguous_strides(sizes) : rl::Dims(options.strides);
    RL_CHECK(data != nullptr || is_empty, "the memory to wrap is a null pointer");
    const size_t alignment = rl::item_size(element) / (rl::is_complex(element) ? 2 : 1);
    RL_CHECK(is_empty || reinterpret_cast<uintptr_t>(data) % alignment == 0,
             "the memory of a {} tensor must be aligned to {} bytes", to_string(dtype), alignment);
    const rl::Device device = Access::unwrap(options.device).placed();
    RL_CHECK(device.is_cpu() || device.is_cuda(), "there is no memory to wrap on {}",
             rl::to_string(device));
    if (device.is_cuda()) rl::cuda::follow_writers(device);
    const int64_t bytes = rl::checked_mul(rl::storage_extent(sizes, strides),
                                          static_cast<int64_t>(rl::item_size(element)));
    rl::Ref<HostOwner> owner;
    if (options.owner.use_count() > 0)
      owner = rl::make_ref<HostOwner>(std::move(options.owner), device);
    rl::Ref<rl::Storage> storage = rl::Storage::borrowed(
        is_empty ? nullptr : data, rl::addressable(bytes), device, std::move(owner));
    storage->expose();
    return Access::wrap_tensor({std::move(storage), element, sizes, strides});
  });
}

Tensor Tensor::copy_of(const void* data, DType dtype, Span<int64_t> sizes) {
  return guarded([&] {
    const rl::Tensor tensor = new_tensor(dtype, sizes, rl::kCpu);
    if (tensor.numel() > 0) {
      RL_CHECK(data != nullptr, "the memory to copy is a null pointer");
      std::memcpy(tensor.data(), data, tensor.numel() * rl::item_size(tensor.dtype()));
    }
    return Access::wrap_tensor(tensor);
  });
}

Tensor Tensor::zeros(DType dtype, Span<int64_t> sizes, Device device) {
  return guarded([&] {
    return Access::wrap_tensor(
        rl::prims::full(sizes, 0, element_dtype(dtype), Access::unwrap(device)));
  });
}

Tensor Tensor::random(DType dtype, Span<int64_t> sizes, uint64_t seed) {
  return guarded([&] {
    const rl::Tensor tensor = new_tensor(dtype, sizes, rl::kCpu);
    if (rl::is_complex(tensor.dtype())) {
      constexpr int kToReal =
          static_cast<int>(DType::kComplex64) - static_cast<int>(DType::kFloat32);
      const auto part = static_cast<rl::DType>(static_cast<int>(dtype) - kToReal);
      fill_randomly(tensor.data(), 2 * tensor.numel(), part, seed);
    } else if (rl::is_shell(tensor.dtype())) {
      const auto wide = static_cast<DType>(rl::compute_dtype(tensor.dtype()));
      rl::prims::copy_into(tensor, Access::unwrap(random(wide, sizes, seed)));
    } else {
      fill_randomly(tensor.data(), tensor.numel(), tensor.dtype(), seed);
    }
    return Access::wrap_tensor(tensor);
  });
}

Tensor Tensor::without_data(DType dtype, Span<int64_t> sizes) {
  return guarded([&] { return Access::wrap_tensor(new_tensor(dtype, sizes, rl::kMeta)); });
}

}  // namespace rushlight
