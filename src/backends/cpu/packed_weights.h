#pragma once

#include <optional>

#include "base/function_ref.h"
#include "tensor/tensor.h"

namespace rl::cpu {

/// The orders in which kernels read weights.
enum class Packing : uint8_t {
  kRightMatrix,
  kTransposedMatrix,
  kPlainRows,
  kConvolution,
  kDepthwise,
  kWinograd2,
  kWinograd4,
  /// One float, which is 1 if the weight may be transformed.
  kWinogradVerdict,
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
  /// Whether it is known that no float is infinite or NaN. Only what is kept is worth a look.
  bool is_finite() const;

 private:
  struct Entry;

  float* data_;
  const Entry* entry_ = nullptr;
  std::optional<Scratch<float>> temporary_;
};

}  // namespace rl::cpu
