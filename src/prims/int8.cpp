#include "prims/int8.h"

#include <algorithm>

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
