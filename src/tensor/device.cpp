#include "tensor/device.h"

#include <algorithm>

#include "base/error.h"
#include "base/numerals.h"

namespace rl {
namespace {

// In the order of DeviceType.
constexpr std::string_view kTypeNames[] = {
    "cpu", "cuda", "meta", "ipu", "xpu",  "mkldnn", "opengl", "opencl", "ideep", "hip",
    "ve",  "fpga", "maia", "xla", "lazy", "vulkan", "mps",    "hpu",    "mtia",  "privateuseone"};

DeviceType parse_type(std::string_view name, std::string_view text) {
  const auto* found = std::find(std::begin(kTypeNames), std::end(kTypeNames), name);
  RL_CHECK(found != std::end(kTypeNames),
           "invalid device string '{}': expected a device type such as cpu, cuda or meta", text);
  return static_cast<DeviceType>(found - std::begin(kTypeNames));
}

int8_t checked_index(int64_t index) {
  RL_CHECK(index >= 0, "device index must not be negative, but is {}", index);
  RL_CHECK(index <= INT8_MAX, "device index {} is past the largest, {}", index, INT8_MAX);
  return static_cast<int8_t>(index);
}

}  // namespace

Device Device::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const DeviceType type = parse_type(text.substr(0, colon), text);
  if (colon == std::string_view::npos) return {type};
  const std::string_view digits = text.substr(colon + 1);
  uint32_t index = 0;
  RL_CHECK(is_number(digits, index) && (digits[0] != '0' || digits.size() == 1),
           "invalid device string '{}': expected an index such as 0 after the colon", text);
  return {type, checked_index(index)};
}

Device Device::parse(std::string_view type, int64_t index) {
  const Device device = parse(type);
  RL_CHECK(device.index == kNoIndex, "device '{}' has an index, and cannot be given another", type);
  return {device.type, checked_index(index)};
}

std::string_view to_string(DeviceType type) { return kTypeNames[static_cast<int>(type)]; }

std::string to_string(Device device) {
  if (device.index == Device::kNoIndex) return std::string(to_string(device.type));
  return fmt::format("{}:{}", to_string(device.type), int{device.index});
}

}  // namespace rl
