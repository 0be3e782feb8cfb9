#pragma once

#include "prims/fused.h"

namespace rl::cuda {

/// What follows the sums of a product, as one expression: the scale and the bias, the residual and
/// the activation, each rounded to the result's dtype.
class Ending {
 public:
  /// `bias` runs along `bias_dim` of the result.
  Ending(const Tensor& bias, int64_t bias_dim, const prims::fused::Epilogue& epilogue,
         const Tensor& result);

  /// These have the result's sizes, or are undefined. A scale is laid out as the bias is.
  const Tensor& scale() const { return scale_; }
  const Tensor& bias() const { return bias_; }
  const Tensor& residual() const { return residual_; }
  /// Zeros for an undefined tensor.
  Dims strides_of(const Tensor& tensor) const;

  bool is_empty() const { return !bias_.defined() && !residual_.defined() && !activation_; }
  /// Of the sum, the bias, the residual and the scale.
  prims::Expression formula(DType sum) const;
  /// As a kernel of its own, after a library's. `sums` may be the result.
  void apply(const Tensor& sums) const;

 private:
  Tensor scale_;
  Tensor bias_;
  Tensor residual_;
  const prims::Expression* activation_;
  const Tensor& result_;
};

}  // namespace rl::cuda
