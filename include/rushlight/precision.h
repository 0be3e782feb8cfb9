#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rushlight/device.h"

namespace rushlight {

/// How the products of a float32 model with its weights are computed on the CPU: "float32",
/// "bfloat16" or "int8-weights". Tensors, sums and results are float32 with each.
class RUSHLIGHT_API Precision {
 public:
  /// "float32"
  Precision() = default;
  /// Throws if there is none of that name.
  Precision(std::string_view name);
  Precision(const char* name) : Precision(std::string_view(name)) {}
  Precision(const std::string& name) : Precision(std::string_view(name)) {}

  /// It is followed by a zero byte, and lasts for ever.
  std::string_view name() const;
  friend bool operator==(Precision a, Precision b) { return a.code_ == b.code_; }
  friend bool operator!=(Precision a, Precision b) { return a.code_ != b.code_; }

 private:
  friend detail::Access;

  uint8_t code_ = 0;
};

}  // namespace rushlight
