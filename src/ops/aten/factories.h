#pragma once

#include "ops/boxing.h"

namespace rl::ops {

/// The arguments that end most factories' schemas: `ScalarType? dtype, Layout? layout,
/// Device? device, bool? pin_memory`.
struct TensorOptions {
  TensorOptions() = default;
  /// Throws for a layout other than `torch.strided`.
  TensorOptions(std::optional<DType> dtype, std::optional<int64_t> layout,
                std::optional<Device> device, std::optional<bool> pin_memory);

  /// Uninitialized and contiguous. On the CPU, and of `fallback`, unless the options say otherwise.
  Tensor empty(Ints sizes, DType fallback = kDefaultFloat) const;
  /// Uninitialized, with what the options leave open taken from `model`.
  Tensor empty_like(const Tensor& model, std::optional<MemoryFormat> format = {}) const;

  std::optional<DType> dtype;
  std::optional<Device> device;
};

Tensor full(Ints sizes, const Scalar& value, DType dtype, Device device);
Tensor zeros(Ints sizes, DType dtype, Device device);
/// With the dtype and device of `self`.
Tensor new_zeros(const Tensor& self, Ints sizes);
Tensor zeros_like(const Tensor& self);

}  // namespace rl::ops
