#pragma once

#include "ops/aten/adaptors.h"
#include "ops/aten/factories.h"

namespace rl::ops {

using Options = const TensorOptions&;

#define RL_OPTIONS \
  "ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None"

/// The schemas of a factory with options, and with `out=`.
#define RL_FACTORY_SCHEMAS(name, overload, out_overload, parameters)      \
  "aten::" name overload "(" parameters ", *, " RL_OPTIONS ") -> Tensor", \
      "aten::" name out_overload "(" parameters ", *, Tensor(a!) out) -> Tensor(a!)"

/// The forms of a function whose first parameter is the options.
template <auto kMake>
struct Factory;

template <typename... Parameters, Tensor (*kMake)(const TensorOptions&, Parameters...)>
struct Factory<kMake> {
  static Tensor with_options(Parameters... arguments, std::optional<DType> dtype,
                             std::optional<int64_t> layout, std::optional<Device> device,
                             std::optional<bool> pin_memory) {
    return kMake({dtype, layout, device, pin_memory}, arguments...);
  }
  /// `new_zeros` from `zeros`.
  static Tensor after(const Tensor& self, Parameters... arguments, std::optional<DType> dtype,
                      std::optional<int64_t> layout, std::optional<Device> device,
                      std::optional<bool> pin_memory) {
    return kMake({dtype.value_or(self.dtype()), layout, device.value_or(self.device()), pin_memory},
                 arguments...);
  }
  static Tensor into(Parameters... arguments, const Tensor& out) {
    return write_out(out, kMake({out.dtype(), {}, out.device(), {}}, arguments...));
  }
  static void declare(Registry& registry, std::string_view plain, std::string_view with_out) {
    registry.add(plain, with_options);
    registry.add(with_out, into, kChangesMetadata);
  }
};

}  // namespace rl::ops
