#include "rushlight/device.h"

#include "api/boundary.h"
#include "prims/backend.h"

namespace rushlight {

using detail::Access;
using detail::guarded;

Device::Device() : code_(std::bit_cast<uint16_t>(rl::kCpu)) {}

Device::Device(std::string_view name)
    : code_(guarded([&] { return std::bit_cast<uint16_t>(rl::Device::parse(name)); })) {}

Device::Device(std::string_view type, int index)
    : code_(guarded([&] { return std::bit_cast<uint16_t>(rl::Device::parse(type, index)); })) {}

std::string_view Device::type() const { return rl::to_string(Access::unwrap(*this).type); }

std::optional<int> Device::index() const {
  const int8_t index = Access::unwrap(*this).index;
  return index == rl::Device::kNoIndex ? std::nullopt : std::optional<int>(index);
}

std::string Device::to_string() const { return rl::to_string(Access::unwrap(*this)); }

int cuda_device_count() {
  return guarded([] {
    detail::initialize();
    return rl::prims::device_count(rl::DeviceType::kCuda);
  });
}

}  // namespace rushlight
