#pragma once

#include <optional>

#include "prims/fused.h"

// Kernels for 8-bit quantized models, which a backend may offer in place of the composed forms.
// Activations are uint8 codes, and weights are symmetric qint8 tensors.
namespace rl::prims::int8 {

/// real = scale * (code - zero_point)
struct Affine {
  float scale;
  int32_t zero_point;
  /// For `quantize`: the zero point is added after rounding, which settles some ties otherwise.
  bool rounds_first = false;
};

/// Both ends are NaN if an element is not finite.
struct Range {
  float lowest;
  float highest;
};

struct Choice {
  double scale;
  int64_t zero_point;
};

/// What spreads a range, and zero, over these codes. The scale is NaN if the range is not finite.
Choice choose(Range range, int64_t lowest_code, int64_t highest_code);

/// Codes from codes, element by element, as they would come out between two conversions.
struct Recoding {
  enum class Kind : uint8_t {
    /// table[left]
    kLookup,
    /// Of the two real values.
    kSum,
    /// Of the two codes less their zero points, times `factor`. It rounds first.
    kProduct,
  };

  Kind kind;
  const std::array<uint8_t, 256>* table = nullptr;
  Affine left = {};
  Affine right = {};
  Affine result = {};
  float factor = 1;
  bool relu = false;
};

/// A linear layer or a convolution, but for its tensors.
struct Settings {
  /// Of the input's codes.
  Affine input;
  /// A float32 input is first spread over the codes up to this one, as `choose` says.
  int32_t highest_code = UINT8_MAX;
  /// Of the result's codes. Without it, the result is float32.
  std::optional<Affine> output;
  bool relu = false;
  fused::Window window = {};
  int64_t groups = 1;
};

/// Its sums of products are exact.
struct Layer : Settings {
  /// [outputs, inputs] or [outputs, inputs / groups, height, width], with any scales along outputs.
  const Tensor& weight;
  /// Optional, and float32.
  const Tensor& bias;
};

/// The deepest sum that cannot overflow 32 bits.
inline constexpr int64_t kMostDepth = INT32_MAX / (255 * 128);

/// Whether these tensors, the first of which must be defined, can go to the kernels: they have data
/// on one device, none is empty, and the backend has kernels.
bool offered(Operands tensors);

/// Of float32 values.
Range range(const Tensor& input);
/// From float32 to uint8, and back. The results have the given dense strides.
Tensor quantize(const Tensor& input, Affine affine, bool relu, Ints strides);
Tensor dequantize(const Tensor& codes, Affine affine, Ints strides);

/// The caller has checked the layer against its input, and gives the sizes of the result. That is
/// contiguous for `linear`, and channels-last for `convolution`.
Tensor linear(const Tensor& input, const Layer& layer, Ints sizes);
Tensor convolution(const Tensor& input, const Layer& layer, Ints sizes);

}  // namespace rl::prims::int8
