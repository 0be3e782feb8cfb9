#include "ops/aten/devices.h"

#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "prims/backend.h"
#include "prims/call_state.h"
#include "prims/sparse.h"
#include "prims/transfer.h"
#include "tensor/geometry.h"
#include "tensor/shared_indices.h"

// Moving, converting and copying tensors, and devices as values.
namespace rl::ops {
namespace {

using MaybeDevice = std::optional<Device>;

constexpr Device kAnyCuda{DeviceType::kCuda};

Tensor copy_(const Tensor& self, const Tensor& source) {
  prims::copy_into(self, source);
  return self;
}

template <DType kDType>
Tensor cast(const Tensor& self) {
  return to(self, {}, kDType);
}

bool is_under_autocast(const Tensor& self, bool on_cuda, bool on_cpu) {
  return self.device().is_cuda() ? on_cuda : self.device().is_cpu() && on_cpu;
}

Tensor autocast_down(const Tensor& self, bool on_cuda, bool on_cpu, DType for_cuda, DType for_cpu) {
  if (self.dtype() != DType::kFloat32 || !is_under_autocast(self, on_cuda, on_cpu)) return self;
  return to(self, {}, self.device().is_cuda() ? for_cuda : for_cpu);
}

Tensor autocast_up(const Tensor& self, bool on_cuda, bool on_cpu) {
  const bool widens = is_floating(self.dtype()) && item_size(self.dtype()) == 2 &&
                      is_under_autocast(self, on_cuda, on_cpu);
  return widens ? to(self, {}, DType::kFloat32) : self;
}

Tensor contiguous(const Tensor& self, MemoryFormat format) {
  if (self.is_contiguous(format)) return self;
  RL_CHECK(format != MemoryFormat::kPreserve, "contiguous does not take preserve_format");
  return prims::clone(self, format);
}

/// A model that was moved to the CPU finds no GPU, so that it need not load the driver to ask.
int64_t cuda_device_count() {
  const prims::CallState& state = prims::call_state();
  if (state.claims_devices) return 1;
  return state.target == kCpu ? 0 : prims::device_count(DeviceType::kCuda);
}

/// `to`, where a plain copy from a GPU to the CPU need not wait for the GPU.
Tensor to_unblocked(const Tensor& self, MaybeDevice device, MaybeDType dtype, bool non_blocking,
                    bool copy, Format format = {}) {
  if (non_blocking && self.device().is_cuda() && self.has_data() && device == kCpu &&
      dtype.value_or(self.dtype()) == self.dtype() && !format && !prims::needs_history({self})) {
    return prims::start_download(self);
  }
  return to(self, device, dtype, copy, format);
}

#define RL_COPY_FLAGS "bool non_blocking=False, bool copy=False"
#define RL_TO_END RL_COPY_FLAGS ", MemoryFormat? memory_format=None) -> Tensor(a|b)"

void declare_to(Registry& registry) {
  registry.add(
      "aten::to.device(Tensor(a) self, Device device, ScalarType dtype, " RL_TO_END,
      [](const Tensor& self, Device device, DType dtype, bool non_blocking, bool copy,
         Format format) { return to_unblocked(self, device, dtype, non_blocking, copy, format); },
      kKeepsRank);
  registry.add(
      "aten::to.dtype(Tensor(a) self, ScalarType dtype, " RL_TO_END,
      [](const Tensor& self, DType dtype, bool, bool copy, Format format) {
        return to(self, {}, dtype, copy, format);
      },
      kKeepsRank);
  registry.add(
      "aten::to.other(Tensor(a) self, Tensor other, " RL_TO_END,
      [](const Tensor& self, const Tensor& other, bool non_blocking, bool copy, Format format) {
        return to_unblocked(self, other.device(), other.dtype(), non_blocking, copy, format);
      },
      kKeepsRank);
  registry.add(
      "aten::to.dtype_layout(Tensor(a) self, *, " RL_OPTIONS ", " RL_TO_END,
      [](const Tensor& self, MaybeDType dtype, std::optional<int64_t> layout, MaybeDevice device,
         std::optional<bool> pin_memory, bool non_blocking, bool copy, Format format) {
        const TensorOptions options(dtype, layout, device, pin_memory);
        return to_unblocked(self, options.device, options.dtype, non_blocking, copy, format);
      },
      kKeepsRank);
  registry.add(
      "aten::to.prim_Device(Tensor(a) self, Device? device, int? dtype=None, " RL_COPY_FLAGS
      ") -> Tensor(a|b)",
      [](const Tensor& self, MaybeDevice device, MaybeDType dtype, bool non_blocking, bool copy) {
        return to_unblocked(self, device, dtype, non_blocking, copy);
      },
      kKeepsRank);
  registry.add(
      "aten::to.prim_dtype(Tensor(a) self, int? dtype=None, " RL_COPY_FLAGS ") -> Tensor(a|b)",
      [](const Tensor& self, MaybeDType dtype, bool, bool copy) {
        return to(self, {}, dtype, copy);
      },
      kKeepsRank);
  registry.add(
      "aten::to.prim_other(Tensor(a) self, " RL_COPY_FLAGS ") -> Tensor(a|b)",
      [](const Tensor& self, bool, bool copy) { return to(self, {}, {}, copy); }, kKeepsRank);
  registry.add(
      "aten::_to_copy(Tensor self, *, " RL_OPTIONS
      ", bool non_blocking=False, MemoryFormat? memory_format=None) -> Tensor",
      [](const Tensor& self, MaybeDType dtype, std::optional<int64_t> layout, MaybeDevice device,
         std::optional<bool> pin_memory, bool non_blocking, Format format) {
        const TensorOptions options(dtype, layout, device, pin_memory);
        return to_unblocked(self, options.device, options.dtype, non_blocking, true, format);
      },
      kKeepsRank);
  registry.add(
      "aten::type_as(Tensor(a) self, Tensor other) -> Tensor(a|b)",
      [](const Tensor& self, const Tensor& other) {
        return to(self, other.device(), other.dtype());
      },
      kKeepsRank);
  registry.add(
      "aten::as_tensor(Tensor(a) data, *, ScalarType? dtype=None, Device? device=None) -> "
      "Tensor(a|b)",
      [](const Tensor& data, MaybeDType dtype, MaybeDevice device) {
        return to(data, device, dtype);
      },
      kKeepsRank);
}

constexpr std::pair<std::string_view, UnaryFunction> kNamedMoves[] = {
    {"cpu", [](const Tensor& self) { return to(self, kCpu, {}); }},
    {"cuda", [](const Tensor& self) { return to(self, kAnyCuda, {}); }},
    {"bool", cast<DType::kBool>},
    {"byte", cast<DType::kUInt8>},
    {"char", cast<DType::kInt8>},
    {"short", cast<DType::kInt16>},
    {"int", cast<DType::kInt32>},
    {"long", cast<DType::kInt64>},
    {"half", cast<DType::kFloat16>},
    {"bfloat16", cast<DType::kBFloat16>},
    {"float", cast<DType::kFloat32>},
    {"double", cast<DType::kFloat64>},
};

void declare_copies(Registry& registry) {
  registry.add(
      "aten::copy_(Tensor(a!) self, Tensor src, bool non_blocking=False) -> Tensor(a!)",
      [](const Tensor& self, const Tensor& source, bool) { return copy_(self, source); },
      kKeepsRank);
  for (const std::string_view type : {"int", "float"}) {
    registry.add(
        "aten::copy_.{0}(Tensor(a!) self, {0} other) -> Tensor(a!)", {type},
        [](const Tensor& self, const Scalar& value) {
          return copy_(self, prims::wrap_number(value));
        },
        kKeepsRank);
  }
  registry.add(
      "aten::copy(Tensor self, Tensor src, bool non_blocking=False) -> Tensor",
      [](const Tensor& self, const Tensor& source, bool) {
        return copy_(TensorOptions().empty_like(self), source);
      },
      kKeepsRank);
  for (const std::string_view space : {"aten", "prims"}) {
    registry.add(
        "{0}::clone(Tensor self, *, MemoryFormat? memory_format=None) -> Tensor", {space},
        [](const Tensor& self, Format format) { return to(self, {}, {}, true, format); },
        kKeepsRank);
  }
  registry.add(
      "aten::contiguous(Tensor(a) self, *, MemoryFormat memory_format=contiguous_format) -> "
      "Tensor(a|b)",
      contiguous, kKeepsRank);
}

void declare_device_values(Registry& registry) {
  registry.add("aten::device(str a) -> Device",
               [](std::string_view text) { return Device::parse(text); });
  registry.add("aten::device.with_index(str type, int index) -> Device",
               [](std::string_view type, int64_t index) { return Device::parse(type, index); });
  registry.add(
      "prim::type(Device self) -> str",
      [](Device device) { return std::string(to_string(device.type)); }, kProperty);
  registry.add(
      "prim::index(Device self) -> int?",
      [](Device device) {
        return device.index == Device::kNoIndex ? Value() : Value(int64_t{device.index});
      },
      kProperty);
  registry.add("aten::eq.device(Device a, Device b) -> bool",
               [](Device a, Device b) { return a == b; });
  registry.add("aten::ne.device(Device a, Device b) -> bool",
               [](Device a, Device b) { return a != b; });
  registry.add(
      "aten::_autocast_to_reduced_precision(Tensor(a) self, bool cuda_enabled, bool cpu_enabled, "
      "ScalarType cuda_dtype, ScalarType cpu_dtype) -> Tensor(a|b)",
      autocast_down, kKeepsRank);
  registry.add(
      "aten::_autocast_to_full_precision(Tensor(a) self, bool cuda_enabled, bool cpu_enabled) -> "
      "Tensor(a|b)",
      autocast_up, kKeepsRank);
  registry.add(
      "cuda::is_available() -> bool", [] { return cuda_device_count() > 0; },
      kReadsState | kReplayable);
  registry.add("cuda::device_count() -> int", cuda_device_count, kReadsState | kReplayable);
  for (const std::string_view schema :
       {"cuda::current_device() -> int", "cuda::_current_device() -> int"}) {
    registry.add(
        schema, [] { return int64_t{prims::Placement::on(kAnyCuda).device.index}; },
        kReadsState | kReplayable);
  }
}

}  // namespace

Tensor to(const Tensor& self, MaybeDevice device, MaybeDType dtype, bool copy, Format format) {
  if (is_sparse(self)) [[unlikely]] {
    check_indices_intact(self);
    const Tensor values = prims::values_of(self);
    const Tensor moved = to(values, device, dtype, copy, format);
    return moved.is(values) ? self : prims::sparse_from(pattern_of(self), moved);
  }
  const bool stays = !device || (device->type == self.device().type &&
                                 (device->index == Device::kNoIndex || *device == self.device()));
  // As in PyTorch, "cpu:0" is not the device of a CPU tensor, though its copy is on "cpu" again.
  copy |= device && device->is_cpu() && device->index != Device::kNoIndex;
  Tensor moved = stays ? self : prims::device_put(self, *device);
  const DType wanted = dtype.value_or(self.dtype());
  const MemoryFormat order = format.value_or(MemoryFormat::kPreserve);
  if (wanted == self.dtype()) {
    const bool preserves = order == MemoryFormat::kPreserve;
    if (moved.is(self) ? !copy && (preserves || order == suggested_format(self)) : preserves) {
      return moved;
    }
  }
  RL_CHECK(!is_quantized(wanted) || wanted == self.dtype(), "converting to {} is not supported",
           to_string(wanted));
  return copy_(
      prims::empty_strided(self.sizes(), strides_like(self, order), wanted, moved.device()), moved);
}

void declare_devices(Registry& registry) {
  declare_to(registry);
  for (const auto& [name, function] : kNamedMoves)
    registry.add("aten::{0}(Tensor(a) self) -> Tensor(a|b)", {name}, function, kKeepsRank);
  declare_copies(registry);
  declare_device_values(registry);
}

}  // namespace rl::ops
