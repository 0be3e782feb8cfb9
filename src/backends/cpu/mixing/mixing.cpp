#include "backends/cpu/mixing/mixing.h"

namespace rl::cpu {

const Kernel& prepare(const op::Pool& pool, Operands inputs, const Tensor& result, Region& region) {
  if (result.dtype() == DType::kUInt8 && suits_code_maxima(pool.window, inputs[0], result))
    return prepare_code_maxima(pool.window, inputs[0], result, region);
  using prims::mixing::Blend;
  const bool takes_maxima = pool.pooling == prims::fused::Pooling::kMax;
  prims::mixing::Axes axes{takes_maxima ? Blend::kMax : Blend::kMean, 2};
  const prims::fused::Window& window = pool.window;
  for (size_t i = 0; takes_maxima && i < 2; ++i) {
    axes.rules[i] = prims::rule::Windows{window.size[i], window.stride[i], window.padding[i],
                                         window.dilation[i]};
  }
  return prepare_mix(axes, inputs, result, region);
}

const Kernel& prepare(const op::Mix& mix, Operands inputs, const Tensor& result, Region& region) {
  return *std::visit([&](const auto& form) { return &prepare_mix(form, inputs, result, region); },
                     mix.form);
}

}  // namespace rl::cpu
