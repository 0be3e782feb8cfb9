#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rushlight/device.h"
#include "rushlight/dtype.h"
#include "rushlight/span.h"

namespace rushlight {

class Tensor;

/// An argument or a result: anything that TorchScript has a type for. As in Python, copies share
/// their tensors and containers. A value may outlive the model that made it.
class RUSHLIGHT_API Value {
 public:
  enum class Kind : uint8_t {
    kNone,
    kBool,
    kInt,
    kFloat,
    kComplex,
    kString,
    kDevice,
    kTensor,
    kList,
    /// Plain or named.
    kTuple,
    kDict,
    /// An instance of a script class.
    kObject,
    kModule,
    kEnum,
    kFuture,
  };

  /// None.
  Value();
  Value(int64_t value);
  template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
  Value(T value) : Value(from_integral(value)) {}
  Value(double value);
  Value(std::complex<double> value);
  Value(std::string text);
  Value(const char* text) : Value(std::string(text)) {}
  Value(std::nullptr_t) = delete;
  Value(Device device);
  /// An int, as in TorchScript.
  Value(DType dtype) : Value(static_cast<int64_t>(dtype)) {}
  Value(const Tensor& tensor);

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  // A call converts these to the types that it declares, named tuples included.
  static Value list(Span<Value> items);
  static Value tuple(Span<Value> items);
  static Value dict(Span<std::pair<Value, Value>> entries);
  /// A quicker way to a list of ints, such as sizes.
  static Value ints(Span<int64_t> numbers);

  /// A Python literal: "16000", "[0.5, 1]", "{'mode': None}".
  static Value parse(std::string_view literal);
  /// A .npy file, a file from torch.save, or a .safetensors file with one tensor.
  static Value load(const std::string& path);
  /// Writes .npy or .safetensors if the name says so, and otherwise what
  /// `torch.load(weights_only=True)` reads. A failure leaves the file that was there.
  void save(const std::string& path) const;
  /// The same in memory, where it is always the format of torch.save that is written.
  static Value load_bytes(const void* data, size_t size);
  std::string save_bytes() const;
  /// Throws, as `save` would, if the name is that of another format, such as .csv.
  static void check_file_name(const std::string& path);

  Kind kind() const;
  bool is_none() const { return kind() == Kind::kNone; }
  bool is_tensor() const { return kind() == Kind::kTensor; }
  bool is_sequence() const { return kind() == Kind::kList || kind() == Kind::kTuple; }
  /// Whether both are the very same tensor, container or object.
  bool is(const Value& other) const;
  /// Whether anything else holds this very tensor, container or object.
  bool is_shared() const;
  /// "List[int]", or the qualified name of a class.
  std::string type_name() const;

  // Each of these throws if the value is something else.
  bool as_bool() const;
  int64_t as_int() const;
  double as_float() const;
  std::complex<double> as_complex() const;
  const std::string& as_string() const;
  Device as_device() const;
  Tensor as_tensor() const;
  /// The same, but it leaves None behind, and so is quicker.
  Tensor take_tensor();
  /// The value of an enum's member, or the result of a future.
  Value contents() const;

  /// Of a list, a tuple or a dict.
  size_t size() const;
  /// By position in a list or a tuple, by key in a dict, or by name in a named tuple or an object.
  Value at(const Value& key) const;
  /// Of a list or a tuple.
  std::vector<Value> items() const;
  /// Of a dict, in order.
  std::vector<std::pair<Value, Value>> entries() const;
  /// Gives a list or a dict the contents of another, converted to its types. For the arguments of
  /// an operator: no other thread may be using it.
  void assign_contents(const Value& other) const;
  /// Of a named tuple, an object or a module. Empty for anything else.
  std::vector<std::string> field_names() const;

  /// For people: tensors with their elements, and containers of them on several lines.
  std::string to_string() const;
  /// The same, but tensors show only their dtype, shape and device.
  std::string outline() const;

 private:
  friend detail::Access;
  static Value from_bool(bool value);
  template <typename T>
  static Value from_integral(T value) {
    if constexpr (std::is_same_v<T, bool>) {
      return from_bool(value);
    } else {
      return static_cast<int64_t>(value);
    }
  }

  alignas(8) std::byte storage_[16];
};

/// An argument that is passed by name.
struct Keyword {
  std::string name;
  Value value;
};

}  // namespace rushlight
