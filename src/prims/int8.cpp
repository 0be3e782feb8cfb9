#include "prims/int8.h"

#include <algorithm>
#include <cmath>

#include "base/function_ref.h"
#include "prims/backend.h"
#include "prims/primitive.h"
#include "prims/recorder.h"
#include "tensor/geometry.h"

namespace rl::prims::int8 {
namespace {

DType result_dtype_of(const Layer& layer) { return layer.output ? DType::kUInt8 : DType::kFloat32; }

}  // namespace

bool offered(Operands tensors) {
  const Device device = tensors[0]->device();
  const auto is_fit = [&](Operand tensor) {
    return !tensor->defined() || (tensor->has_data() && tensor->device() == device &&
                                  tensor->numel() > 0 && tensor->signs() == 0);
  };
  return std::all_of(tensors.begin(), tensors.end(), is_fit) &&
         backend_for(device).int8_range() != nullptr;
}

Choice choose(Range range, int64_t lowest_code, int64_t highest_code) {
  // PyTorch never chooses a scale that would be subnormal in float16.
  constexpr float kLeastDynamicScale = 6.1e-5F;
  // The scale for a tensor of zeros.
  constexpr double kArbitraryScale = 0.1;
  if (!std::isfinite(range.lowest) || !std::isfinite(range.highest)) return {NAN, 0};
  float lowest = std::min(range.lowest, 0.F);
  const double width = static_cast<double>(std::max(range.highest, 0.F)) - lowest;
  double scale = width / static_cast<double>(highest_code - lowest_code);
  if (std::isinf(1 / static_cast<float>(scale))) scale = kArbitraryScale;
  if (scale < kLeastDynamicScale) {
    lowest *= kLeastDynamicScale / static_cast<float>(scale);
    scale = kLeastDynamicScale;
  }
  // Zero must have a code of its own. For a tensor of zeros, PyTorch takes the highest unless that
  // is further from 0 than the lowest.
  const double exact = static_cast<double>(lowest_code) - lowest / scale;
  const bool takes_highest = width == 0 && highest_code <= -lowest_code;
  const auto nearest = static_cast<int64_t>(std::nearbyint(exact));
  return {scale, takes_highest ? highest_code : std::clamp(nearest, lowest_code, highest_code)};
}

Range range(const Tensor& input) {
  settle(input);
  return backend_for(input.device()).int8_range()(input);
}

Tensor quantize(const Tensor& input, Affine affine, bool relu, Ints strides) {
  return dispatch_offered(op::Quantize{affine, relu}, {input},
                          {input.sizes(), strides, DType::kUInt8});
}

Tensor dequantize(const Tensor& codes, Affine affine, Ints strides) {
  return dispatch_offered(op::Dequantize{affine}, {codes},
                          {codes.sizes(), strides, DType::kFloat32});
}

Tensor linear(const Tensor& input, const Layer& layer, Ints sizes) {
  return dispatch_offered(op::Int8Layer{layer, false}, {input, layer.weight, layer.bias},
                          {sizes, contiguous_strides(sizes), result_dtype_of(layer)});
}

Tensor convolution(const Tensor& input, const Layer& layer, Ints sizes) {
  return dispatch_offered(op::Int8Layer{layer, true}, {input, layer.weight, layer.bias},
                          {sizes, channels_last_strides(sizes), result_dtype_of(layer)});
}

}  // namespace rl::prims::int8
