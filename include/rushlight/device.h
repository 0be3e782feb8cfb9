#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rushlight/export.h"

namespace rushlight {

namespace detail {
struct Access;
}

/// As `torch.device`. Naming a device does not need it to be there.
class RUSHLIGHT_API Device {
 public:
  /// The CPU.
  Device();
  /// "cpu", "meta", "cuda" or "cuda:1". Throws if that names no device.
  explicit Device(std::string_view name);
  /// `Device("cuda", 1)`
  Device(std::string_view type, int index);

  /// "cuda"
  std::string_view type() const;
  /// Empty for `Device("cuda")`. The device of a tensor on a GPU always has one.
  std::optional<int> index() const;
  std::string to_string() const;
  bool operator==(const Device& other) const { return code_ == other.code_; }
  bool operator!=(const Device& other) const { return code_ != other.code_; }

 private:
  friend detail::Access;

  uint16_t code_;
};

/// Zero without a GPU or its driver, which the first use of this loads.
RUSHLIGHT_API int cuda_device_count();

}  // namespace rushlight
