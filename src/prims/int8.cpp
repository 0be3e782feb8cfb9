#include "prims/int8.h"

#include <algorithm>

#include "base/function_ref.h"
#include "prims/backend.h"
#include "prims/primitive.h"
#include "prims/recorder.h"
#include "tensor/geometry.h"

namespace rl::prims::int8 {
namespace {

class Int8Step final : public Primitive {
 public:
  Int8Step(const Operation& operation, Ints sizes, Ints strides, DType dtype)
      : operation_(operation), sizes_(sizes), strides_(strides), dtype_(dtype) {}

  Operation operation() const override { return operation_; }

  void infer(Operands, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(sizes_, strides_, dtype_);
  }

 private:
  const Operation& operation_;
  Ints sizes_;
  Ints strides_;
  DType dtype_;
};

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
  return dispatch(Int8Step(op::Quantize{affine, relu}, input.sizes(), strides, DType::kUInt8),
                  {input});
}

Tensor dequantize(const Tensor& codes, Affine affine, Ints strides) {
  return dispatch(Int8Step(op::Dequantize{affine}, codes.sizes(), strides, DType::kFloat32),
                  {codes});
}

Tensor linear(const Tensor& input, const Layer& layer, Ints sizes) {
  return dispatch(Int8Step(op::Int8Layer{layer, false}, sizes, contiguous_strides(sizes),
                           result_dtype_of(layer)),
                  {input, layer.weight, layer.bias});
}

Tensor convolution(const Tensor& input, const Layer& layer, Ints sizes) {
  return dispatch(Int8Step(op::Int8Layer{layer, true}, sizes, channels_last_strides(sizes),
                           result_dtype_of(layer)),
                  {input, layer.weight, layer.bias});
}

}  // namespace rl::prims::int8
