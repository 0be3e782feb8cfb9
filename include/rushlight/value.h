#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rushlight {

class Tensor;

namespace detail {
struct Access;
}

/// An argument or a result: anything that TorchScript has a type for. As in Python, copies share
/// their tensors and containers.
class Value {
 public:
  /// None.
  Value();
  Value(std::same_as<bool> auto value) : Value(from_bool(value)) {}
  Value(int64_t value);
  Value(int value) : Value(int64_t{value}) {}
  Value(double value);
  Value(std::string text);
  Value(const Tensor& tensor);

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  /// A Python literal: "16000", "[0.5, 1]", "{'mode': None}".
  static Value parse(std::string_view literal);
  /// A .npy file, a file from torch.save, or a .safetensors file with one tensor.
  static Value load(const std::string& path);
  /// Writes .npy or .safetensors if the name says so, and otherwise what
  /// `torch.load(weights_only=True)` reads. A failure leaves the file that was there.
  void save(const std::string& path) const;

  bool is_none() const;
  bool is_tensor() const;
  /// A list or a tuple.
  bool is_sequence() const;

  // Each of these throws if the value is something else.
  bool as_bool() const;
  int64_t as_int() const;
  double as_float() const;
  const std::string& as_string() const;
  Tensor as_tensor() const;
  std::vector<Value> items() const;

  /// For people: tensors with their elements, and containers of them on several lines.
  std::string to_string() const;
  /// The same, but tensors show only their dtype, shape and device.
  std::string outline() const;

 private:
  friend detail::Access;
  static Value from_bool(bool value);

  alignas(8) std::byte storage_[16];
};

}  // namespace rushlight
