#pragma once

#include "torch/rushlight/numbers.h"

// Devices, and the options of a new tensor.
namespace rushlight::libtorch {

// clang-format off
enum class DeviceType : int8_t {
  CPU, CUDA, MKLDNN, OPENGL, OPENCL, IDEEP, HIP, FPGA, MAIA, XLA, Vulkan, Metal, XPU, MPS, Meta,
  HPU, VE, Lazy, IPU, MTIA, PrivateUse1
};
inline constexpr std::string_view kDeviceTypeNames[] = {
  "cpu", "cuda", "mkldnn", "opengl", "opencl", "ideep", "hip", "fpga", "maia", "xla", "vulkan",
  "metal", "xpu", "mps", "meta", "hpu", "ve", "lazy", "ipu", "mtia", "privateuseone"};
// clang-format on
using DeviceIndex = int8_t;

inline constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA,
                            kHIP = DeviceType::HIP, kFPGA = DeviceType::FPGA,
                            kMAIA = DeviceType::MAIA, kXLA = DeviceType::XLA,
                            kVulkan = DeviceType::Vulkan, kMetal = DeviceType::Metal,
                            kXPU = DeviceType::XPU, kMPS = DeviceType::MPS,
                            kMeta = DeviceType::Meta, kHPU = DeviceType::HPU, kVE = DeviceType::VE,
                            kLazy = DeviceType::Lazy, kIPU = DeviceType::IPU,
                            kMTIA = DeviceType::MTIA, kPrivateUse1 = DeviceType::PrivateUse1;

inline std::string DeviceTypeName(DeviceType type, bool lower_case = false) {
  std::string name(kDeviceTypeNames[static_cast<size_t>(type)]);
  for (char& letter : name) letter = lower_case ? letter : static_cast<char>(letter - 'a' + 'A');
  return name;
}
inline std::ostream& operator<<(std::ostream& stream, DeviceType type) {
  return stream << DeviceTypeName(type, true);
}

/// The GPU that "cuda" means on this thread, or -1 if no guard has named one.
RUSHLIGHT_API inline int& guarded_gpu() {
  thread_local int index = -1;
  return index;
}

class Device {
 public:
  using Type = DeviceType;

  Device(DeviceType type, int index = -1) : type_(type), index_(index) {
    TORCH_CHECK(index >= -1, "a device's index cannot be ", index);
  }
  Device(const std::string& name) : Device(translated([&] { return rushlight::Device(name); })) {}
  Device(rushlight::Device native) : type_(kCPU), index_(native.index().value_or(-1)) {
    size_t code = 0;
    while (kDeviceTypeNames[code] != native.type()) ++code;
    type_ = static_cast<DeviceType>(code);
  }

  rushlight::Device native() const {
    if (is_cpu() && !has_index()) return {};
    const std::string_view name = kDeviceTypeNames[static_cast<size_t>(type_)];
    const int index = is_cuda() && !has_index() ? guarded_gpu() : index_;
    return translated(
        [&] { return index >= 0 ? rushlight::Device(name, index) : rushlight::Device(name); });
  }
  DeviceType type() const { return type_; }
  bool is_cpu() const { return type_ == kCPU; }
  bool is_cuda() const { return type_ == kCUDA; }
  bool is_meta() const { return type_ == kMeta; }
  bool is_mps() const { return type_ == kMPS; }
  bool is_xpu() const { return type_ == kXPU; }
  bool is_hip() const { return type_ == kHIP; }
  bool has_index() const { return index_ != -1; }
  int index() const { return index_; }
  void set_index(int index) { *this = Device(type_, index); }
  std::string str() const {
    return DeviceTypeName(type_, true) + (has_index() ? ":" + std::to_string(index_) : "");
  }
  friend bool operator==(Device a, Device b) { return a.type_ == b.type_ && a.index_ == b.index_; }
  friend bool operator!=(Device a, Device b) { return !(a == b); }
  friend std::ostream& operator<<(std::ostream& stream, Device device) {
    return stream << device.str();
  }

 private:
  DeviceType type_;
  int index_;
};

enum class Layout : int8_t { Strided };
inline constexpr Layout kStrided = Layout::Strided;

enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

inline std::ostream& operator<<(std::ostream& stream, Layout) { return stream << "Strided"; }
inline std::ostream& operator<<(std::ostream& stream, MemoryFormat format) {
  static constexpr const char* kNames[] = {"Contiguous", "Preserve", "ChannelsLast",
                                           "ChannelsLast3d"};
  return stream << kNames[static_cast<size_t>(format)];
}

class TensorOptions {
 public:
  TensorOptions() = default;
  TensorOptions(ScalarType dtype) : dtype_(dtype) {}
  TensorOptions(TypeMeta dtype) : dtype_(dtype.toScalarType()) {}
  TensorOptions(Layout) {}
  TensorOptions(MemoryFormat format) : format_(format) {}
  TensorOptions(Device device) : device_(device) {}
  TensorOptions(DeviceType type, int index = -1) : device_(Device(type, index)) {}
  template <typename Text, If<std::is_convertible_v<const Text&, std::string>> = 0>
  TensorOptions(const Text& device) : device_(Device(std::string(device))) {}

  TensorOptions dtype(optional<ScalarType> dtype) const {
    return with(&TensorOptions::dtype_, dtype);
  }
  template <typename T>
  TensorOptions dtype() const {
    return dtype(scalar_type_of<T>());
  }
  TensorOptions device(optional<Device> device) const {
    return with(&TensorOptions::device_, device);
  }
  TensorOptions device(DeviceType type, int index) const { return device(Device(type, index)); }
  TensorOptions requires_grad(bool wanted) const {
    return with(&TensorOptions::requires_grad_, wanted);
  }
  TensorOptions layout(Layout) const { return *this; }
  TensorOptions memory_format(optional<MemoryFormat> format) const {
    return with(&TensorOptions::format_, format);
  }
  TensorOptions pinned_memory(bool) const { return *this; }

  TypeMeta dtype() const { return TypeMeta(dtype_.value_or(kFloat)); }
  Device device() const { return device_.value_or(kCPU); }
  Layout layout() const { return kStrided; }
  bool requires_grad() const { return requires_grad_; }
  bool has_dtype() const { return dtype_.has_value(); }
  bool has_device() const { return device_.has_value(); }
  bool has_memory_format() const { return format_.has_value(); }
  optional<MemoryFormat> memory_format_opt() const { return format_; }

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
  optional<MemoryFormat> format_;
  bool requires_grad_ = false;
};

inline TensorOptions dtype(ScalarType dtype) { return dtype; }
template <typename T>
TensorOptions dtype() {
  return scalar_type_of<T>();
}
inline TensorOptions device(Device device) { return device; }
inline TensorOptions requires_grad(bool wanted = true) {
  return TensorOptions().requires_grad(wanted);
}

}  // namespace rushlight::libtorch

template <>
struct std::hash<rushlight::libtorch::Device> {
  size_t operator()(rushlight::libtorch::Device device) const noexcept {
    return static_cast<size_t>(device.type()) << 16 ^ static_cast<size_t>(device.index());
  }
};
