#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "rushlight/value.h"

namespace rushlight {

/// The values are the integers that stand for dtypes in TorchScript.
enum class DType : uint8_t {
  kUInt8 = 0,
  kInt8 = 1,
  kInt16 = 2,
  kInt32 = 3,
  kInt64 = 4,
  kFloat16 = 5,
  kFloat32 = 6,
  kFloat64 = 7,
  kComplex32 = 8,
  kComplex64 = 9,
  kComplex128 = 10,
  kBool = 11,
  kBFloat16 = 15,
};

/// PyTorch's name, without "torch.": "float32".
std::string_view to_string(DType dtype);

class Device {
 public:
  /// "cpu", "meta", "cuda" or "cuda:1". Throws if that names no device.
  explicit Device(std::string_view name);

  std::string to_string() const;
  bool operator==(const Device&) const = default;

 private:
  friend detail::Access;

  uint16_t code_;
};

/// A handle: its copies are the same tensor.
class Tensor {
 public:
  /// On the CPU. Floats are standard normal, uint8 takes any value, and other integers are 0 or 1,
  /// which suits masks and indices alike. A seed always gives the same values.
  static Tensor random(DType dtype, std::span<const int64_t> sizes, uint64_t seed = 0);
  /// A tensor on `meta`, which takes no memory.
  static Tensor without_data(DType dtype, std::span<const int64_t> sizes);

  DType dtype() const;
  std::span<const int64_t> sizes() const;
  Device device() const;

 private:
  friend Value;
  explicit Tensor(Value value) : value_(std::move(value)) {}

  Value value_;
};

}  // namespace rushlight
