#include "rushlight/tensor.h"

#include <random>

#include "api/boundary.h"
#include "prims/memory.h"
#include "tensor/element.h"

namespace rushlight {
namespace {

using detail::Access;
using detail::guarded;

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

rl::Tensor empty(DType dtype, std::span<const int64_t> sizes, rl::Device device) {
  detail::initialize();
  return rl::prims::empty(sizes, rl::dtype_from_code(static_cast<int>(dtype)), device);
}

}  // namespace

std::string_view to_string(DType dtype) { return rl::to_string(static_cast<rl::DType>(dtype)); }

Device::Device(std::string_view name)
    : code_(guarded([&] { return std::bit_cast<uint16_t>(rl::Device::parse(name)); })) {}

std::string Device::to_string() const { return rl::to_string(Access::unwrap(*this)); }

Tensor Tensor::random(DType dtype, std::span<const int64_t> sizes, uint64_t seed) {
  return guarded([&] {
    const rl::Tensor tensor = empty(dtype, sizes, rl::kCpu);
    if (rl::is_complex(tensor.dtype())) {
      constexpr int kToReal =
          static_cast<int>(DType::kComplex64) - static_cast<int>(DType::kFloat32);
      const auto part = static_cast<rl::DType>(static_cast<int>(dtype) - kToReal);
      fill_randomly(tensor.data(), 2 * tensor.numel(), part, seed);
    } else {
      fill_randomly(tensor.data(), tensor.numel(), tensor.dtype(), seed);
    }
    return Tensor(Access::wrap(tensor));
  });
}

Tensor Tensor::without_data(DType dtype, std::span<const int64_t> sizes) {
  return guarded([&] { return Tensor(Access::wrap(empty(dtype, sizes, rl::kMeta))); });
}

DType Tensor::dtype() const {
  return static_cast<DType>(Access::unwrap(value_).as_tensor().dtype());
}

std::span<const int64_t> Tensor::sizes() const {
  const rl::Ints sizes = Access::unwrap(value_).as_tensor().sizes();
  return {sizes.data(), sizes.size()};
}

Device Tensor::device() const { return Access::wrap(Access::unwrap(value_).as_tensor().device()); }

}  // namespace rushlight
