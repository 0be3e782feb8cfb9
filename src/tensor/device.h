#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rl {

/// PyTorch's further types ("mps", "xla") parse too, and follow these. No tensor can live on them.
enum class DeviceType : uint8_t { kCpu, kCuda, kMeta };

struct Device {
  static constexpr int8_t kNoIndex = -1;

  /// The one place where a device string is read: "cpu", "cuda", "cuda:1".
  static Device parse(std::string_view text);
  /// `torch.device("cuda", 1)`
  static Device parse(std::string_view type, int64_t index);

  bool is_cpu() const { return type == DeviceType::kCpu; }
  bool is_cuda() const { return type == DeviceType::kCuda; }
  bool is_meta() const { return type == DeviceType::kMeta; }
  /// The device as a tensor on it reports it: "cuda" is "cuda:0", and "cpu:0" is "cpu".
  Device placed() const {
    if (is_cpu() || is_meta()) return {type};
    return {type, index == kNoIndex ? int8_t{0} : index};
  }
  bool operator==(const Device&) const = default;

  DeviceType type = DeviceType::kCpu;
  int8_t index = kNoIndex;
};

inline constexpr Device kCpu{DeviceType::kCpu};
inline constexpr Device kMeta{DeviceType::kMeta};

std::string_view to_string(DeviceType type);
std::string to_string(Device device);

}  // namespace rl
