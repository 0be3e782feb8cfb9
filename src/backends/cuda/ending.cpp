#include "backends/cuda/ending.h"

#include "backends/cuda/operands.h"

namespace rl::cuda {

Ending::Ending(const Tensor& bias, int64_t bias_dim, const prims::fused::Epilogue& epilogue,
               const Tensor& result)
    : residual_(epilogue.residual), activation_(epilogue.activation), result_(result) {
  const auto along_channels = [&](const Tensor& vector) {
    if (!vector.defined()) return vector;
    Dims strides(result.sizes().size(), 0);
    strides[bias_dim] = vector.stride(0);
    return alias(vector, result.sizes(), strides);
  };
  scale_ = along_channels(epilogue.scale);
  bias_ = along_channels(bias);
}

Dims Ending::strides_of(const Tensor& tensor) const {
  return tensor.defined() ? Dims(tensor.strides()) : Dims(result_.sizes().size(), 0);
}

prims::Expression Ending::formula(DType sum) const {
  prims::Expression expression;
  const DType dtype = result_.dtype();
  prims::Term term = expression.input(0, sum);
  if (scale_.defined()) term = term * expression.input(3, scale_.dtype());
  if (bias_.defined()) term = term + expression.input(1, bias_.dtype());
  term = term.to(dtype);
  if (residual_.defined()) term = (term + expression.input(2, residual_.dtype())).to(dtype);
  if (activation_ != nullptr) term = expression.splice(activation_->nodes(), {term});
  expression.finish(term);
  return expression;
}

void Ending::apply(const Tensor& sums) const {
  if (is_empty() && sums.is(result_)) return;
  const auto or_unused = [&](const Tensor& tensor) -> const Tensor& {
    return tensor.defined() ? tensor : sums;
  };
  evaluate_on_gpu(formula(sums.dtype()),
                  {sums, or_unused(bias_), or_unused(residual_), or_unused(scale_)}, result_);
}

}  // namespace rl::cuda
