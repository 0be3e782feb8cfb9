#pragma once

#include <algorithm>
#include <array>
#include <ostream>

#include "rushlight/rushlight.h"

// Errors, dtypes, devices, options and numbers.
namespace rushlight::libtorch {

using std::nullopt;
using std::optional;

class Error : public rushlight::Error {
 public:
  using rushlight::Error::Error;

  std::string msg() const { return what(); }
  const char* what_without_backtrace() const noexcept { return what(); }
};

/// Runs `work`, and throws its errors as the Error above.
template <typename Work>
decltype(auto) translated(const Work& work) {
  try {
    return work();
  } catch (const rushlight::Error& error) {
    throw Error(error.what());
  }
}

enum class ScalarType : uint8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexHalf,
  ComplexFloat,
  ComplexDouble,
  Bool,
  QInt8,
  QUInt8,
  QInt32,
  BFloat16,
};
using Dtype = ScalarType;

inline constexpr ScalarType kByte = ScalarType::Byte, kUInt8 = kByte, kU8 = kByte;
inline constexpr ScalarType kChar = ScalarType::Char, kInt8 = kChar, kI8 = kChar;
inline constexpr ScalarType kShort = ScalarType::Short, kInt16 = kShort, kI16 = kShort;
inline constexpr ScalarType kInt = ScalarType::Int, kInt32 = kInt, kI32 = kInt;
inline constexpr ScalarType kLong = ScalarType::Long, kInt64 = kLong, kI64 = kLong;
inline constexpr ScalarType kHalf = ScalarType::Half, kFloat16 = kHalf, kF16 = kHalf;
inline constexpr ScalarType kFloat = ScalarType::Float, kFloat32 = kFloat, kF32 = kFloat;
inline constexpr ScalarType kDouble = ScalarType::Double, kFloat64 = kDouble, kF64 = kDouble;
inline constexpr ScalarType kComplexFloat = ScalarType::ComplexFloat;
inline constexpr ScalarType kComplexDouble = ScalarType::ComplexDouble;
inline constexpr ScalarType kBool = ScalarType::Bool, kBFloat16 = ScalarType::BFloat16;

inline std::ostream& operator<<(std::ostream& stream, ScalarType type) {
  return stream << to_string(static_cast<DType>(type));
}

enum class DeviceType : uint8_t { CPU, CUDA, Meta };

inline constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
inline constexpr DeviceType kMeta = DeviceType::Meta;

class Device {
 public:
  Device(DeviceType type, int index = -1)
      : native_(translated([&] {
          if (type == kCPU && index == -1) return rushlight::Device();
          const char* name = type == kCPU ? "cpu" : type == kCUDA ? "cuda" : "meta";
          return index == -1 ? rushlight::Device(name) : rushlight::Device(name, index);
        })) {}
  Device(const std::string& name) : native_(translated([&] { return rushlight::Device(name); })) {}
  Device(rushlight::Device native) : native_(native) {}

  rushlight::Device native() const { return native_; }
  bool is_cpu() const { return native_.type() == "cpu"; }
  bool is_cuda() const { return native_.type() == "cuda"; }
  bool is_meta() const { return native_.type() == "meta"; }
  DeviceType type() const {
    if (is_cpu() || is_cuda() || is_meta()) return is_cpu() ? kCPU : is_cuda() ? kCUDA : kMeta;
    throw Error("the device " + str() + " is not supported");
  }
  bool has_index() const { return native_.index().has_value(); }
  int index() const { return native_.index().value_or(-1); }
  std::string str() const { return native_.to_string(); }
  bool operator==(const Device&) const = default;

 private:
  rushlight::Device native_;
};

inline std::ostream& operator<<(std::ostream& stream, Device device) {
  return stream << device.str();
}

class TensorOptions {
 public:
  TensorOptions() = default;
  TensorOptions(ScalarType dtype) : dtype_(dtype) {}
  TensorOptions(Device device) : device_(device) {}
  TensorOptions(DeviceType type) : device_(type) {}

  TensorOptions dtype(ScalarType dtype) const { return with(&TensorOptions::dtype_, dtype); }
  TensorOptions device(Device device) const { return with(&TensorOptions::device_, device); }
  TensorOptions device(DeviceType type, int index) const { return device({type, index}); }
  TensorOptions requires_grad(bool wanted) const {
    return with(&TensorOptions::requires_grad_, wanted);
  }

  ScalarType dtype() const { return dtype_.value_or(kFloat); }
  Device device() const { return device_.value_or(kCPU); }
  bool requires_grad() const { return requires_grad_; }
  bool has_dtype() const { return dtype_.has_value(); }
  bool has_device() const { return device_.has_value(); }

  optional<DType> native_dtype() const {
    return dtype_ ? optional(static_cast<DType>(*dtype_)) : nullopt;
  }
  optional<rushlight::Device> native_device() const {
    return device_ ? optional(device_->native()) : nullopt;
  }

 private:
  template <typename Member, typename T>
  TensorOptions with(Member TensorOptions::*member, T value) const {
    TensorOptions changed = *this;
    changed.*member = value;
    return changed;
  }

  optional<ScalarType> dtype_;
  optional<Device> device_;
  bool requires_grad_ = false;
};

inline TensorOptions dtype(ScalarType dtype) { return dtype; }
inline TensorOptions device(Device device) { return device; }
inline TensorOptions requires_grad(bool wanted = true) {
  return TensorOptions().requires_grad(wanted);
}

template <typename T>
class ArrayRef : public std::span<const T> {
 public:
  ArrayRef() = default;
  ArrayRef(const T& item) : std::span<const T>(&item, 1) {}
  ArrayRef(const T* data, size_t size) : std::span<const T>(data, size) {}
  ArrayRef(std::span<const T> items) : std::span<const T>(items) {}
  ArrayRef(const std::vector<T>& items) : std::span<const T>(items) {}
  template <size_t kSize>
  ArrayRef(const std::array<T, kSize>& items) : std::span<const T>(items) {}
  ArrayRef(const std::initializer_list<T>& items)
      : std::span<const T>(items.begin(), items.size()) {}

  std::vector<T> vec() const { return {this->begin(), this->end()}; }
  friend bool operator==(ArrayRef a, ArrayRef b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }
  friend std::ostream& operator<<(std::ostream& stream, ArrayRef items) {
    stream << '[';
    for (const T& item : items) stream << (&item == items.data() ? "" : ", ") << item;
    return stream << ']';
  }
};
using IntArrayRef = ArrayRef<int64_t>;

class Scalar {
 public:
  template <typename T>
  requires std::is_arithmetic_v<T> Scalar(T number)
      : native_(static_cast<std::conditional_t<std::is_integral_v<T>, T, double>>(number)) {}
  explicit Scalar(Value native) : native_(std::move(native)) {}

  const Value& native() const { return native_; }
  template <typename T>
  T to() const {
    if (native_.kind() == Value::Kind::kBool) return static_cast<T>(native_.as_bool());
    if (native_.kind() == Value::Kind::kInt) return static_cast<T>(native_.as_int());
    return static_cast<T>(translated([&] { return native_.as_float(); }));
  }
  bool toBool() const { return to<bool>(); }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
  float toFloat() const { return to<float>(); }
  double toDouble() const { return to<double>(); }

 private:
  Value native_;
};

class AutoGradMode {
 public:
  explicit AutoGradMode(bool enabled) : mode_(enabled) {}

 private:
  rushlight::GradMode mode_;
};

struct NoGradGuard : AutoGradMode {
  NoGradGuard() : AutoGradMode(false) {}
};

struct InferenceMode : AutoGradMode {
  explicit InferenceMode(bool enabled = true) : AutoGradMode(!enabled) {}
};

inline void set_num_threads(int count) {
  translated([&] { set_thread_count(count); });
}
inline int get_num_threads() { return thread_count(); }
/// `fork` runs on the caller's thread, so there is no second pool to size.
inline void set_num_interop_threads(int) {}

namespace cuda {
inline size_t device_count() { return static_cast<size_t>(cuda_device_count()); }
inline bool is_available() { return device_count() > 0; }
/// Every call has finished its work on the GPU when it returns.
inline void synchronize(int64_t = -1) {}
}  // namespace cuda

}  // namespace rushlight::libtorch
