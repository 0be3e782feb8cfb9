#pragma once

#include <memory>

#include "base/function_ref.h"
#include "tensor/tensor.h"

namespace rl::cpu {

/// The orders in which kernels read weights.
enum class Packing : uint8_t {
  kRightMatrix,
  kTransposedMatrix,
  kConvolution,
  kDepthwise,
  kWinograd2,
  kWinograd4,
  kInt8,
};

/// A weight in a kernel's order. That of a constant is made once and kept with its storage.
class PackedWeights {
 public:
  /// `pack` fills `count` floats. `variant` tells apart packings that depend on more than the
  /// weight.
  PackedWeights(const Tensor& weight, Packing packing, int64_t variant, int64_t count,
                FunctionRef<void(float*)> pack);

  const float* data() const { return data_; }

 private:
  const float* data_;
  std::unique_ptr<Storage::Derived> temporary_;
};

}  // namespace rl::cpu
