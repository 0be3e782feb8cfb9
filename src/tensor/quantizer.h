#pragma once

#include "tensor/tensor.h"

// A quantized tensor stores integer codes. Its quantizer says which real numbers they stand for.
namespace rl {

/// The values are the integers that stand for these schemes in TorchScript.
enum class QScheme : uint8_t {
  kPerTensor = 0,
  kPerChannel = 1,
  /// The zero points need not be integers. Embedding tables use it.
  kPerChannelFloat = 4,
};

/// real = scale * (code - zero point), with one pair in all or one for each position along `axis`.
class Quantizer final : public RefCounted {
 public:
  using Numbers = SmallVector<double, 1>;

  Quantizer(double scale, int64_t zero_point);
  Quantizer(QScheme scheme, int64_t axis, Numbers scales, Numbers zero_points);

  bool is_per_tensor() const { return scheme == QScheme::kPerTensor; }
  double scale_of(int64_t channel) const { return scales[is_per_tensor() ? 0 : channel]; }

  const QScheme scheme;
  const int64_t axis;
  const Numbers scales;
  const Numbers zero_points;
  /// Whether every zero point is 0.
  const bool is_symmetric;
};

struct CodeRange {
  int64_t lowest;
  int64_t highest;
};

/// The integer dtype that stores a quantized one. Throws for any other.
DType code_dtype(DType quantized);
CodeRange code_range(DType quantized);

/// Throws unless `tensor` is quantized, and its quantizer suits its sizes.
const Quantizer& quantizer_of(const Tensor& tensor);
/// The same memory as plain integers.
Tensor codes_of(const Tensor& quantized);
/// The same memory as a quantized tensor. Throws if the quantizer does not suit it.
Tensor with_quantizer(const Tensor& codes, const Quantizer& quantizer);

/// For a `result` that holds codes of `source`. A quantizer with channels goes along only if every
/// element keeps its position.
void pass_quantizer(const Tensor& source, const Tensor& result, bool keeps_positions);

/// The name in `torch` by which a pickle refers to a scheme: "per_tensor_affine".
std::string_view scheme_name(QScheme scheme);

}  // namespace rl
