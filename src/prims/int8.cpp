#include "prims/int8.h"

#include <algorithm>

#include "base/function_ref.h"
#include "prims/backend.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"

namespace rl::prims::int8 {
namespace {

class Int8Step final : public Primitive {
 public:
  using Run = FunctionRef<void(Kernels&, const Tensor& input, const Tensor& result)>;

  Int8Step(std::string_view name, Ints sizes, Ints strides, DType dtype, Run run)
      : name_(name), sizes_(sizes), strides_(strides), dtype_(dtype), run_(run) {}

  std::string_view name() const override { return name_; }
  void infer(Operands, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(sizes_, strides_, dtype_);
  }
  void run(Backend& backend, Operands inputs, const Tensor* results) const override {
    run_(*backend.int8_kernels(), inputs[0], results[0]);
  }

 private:
  std::string_view name_;
  Ints sizes_;
  Ints strides_;
  DType dtype_;
  Run run_;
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
         backend_for(device).int8_kernels() != nullptr;
}

Range range(const Tensor& input) {
  return backend_for(input.device()).int8_kernels()->range(input);
}

Tensor quantize(const Tensor& input, Affine affine, bool relu, Ints strides) {
  const auto run = [&](Kernels& kernels, const Tensor& from, const Tensor& to) {
    kernels.quantize(from, affine, relu, to);
  };
  return dispatch(Int8Step("quantize", input.sizes(), strides, DType::kUInt8, run), {input});
}

Tensor dequantize(const Tensor& codes, Affine affine, Ints strides) {
  const auto run = [&](Kernels& kernels, const Tensor& from, const Tensor& to) {
    kernels.dequantize(from, affine, to);
  };
  return dispatch(Int8Step("dequantize", codes.sizes(), strides, DType::kFloat32, run), {codes});
}

Tensor linear(const Tensor& input, const Layer& layer, Ints sizes) {
  const auto run = [&](Kernels& kernels, const Tensor& from, const Tensor& to) {
    kernels.linear(from, layer, to);
  };
  return dispatch(
      Int8Step("int8 linear", sizes, contiguous_strides(sizes), result_dtype_of(layer), run),
      {input, layer.weight, layer.bias});
}

Tensor convolution(const Tensor& input, const Layer& layer, Ints sizes) {
  const auto run = [&](Kernels& kernels, const Tensor& from, const Tensor& to) {
    kernels.convolution(from, layer, to);
  };
  return dispatch(Int8Step("int8 convolution", sizes, channels_last_strides(sizes),
                           result_dtype_of(layer), run),
                  {input, layer.weight, layer.bias});
}

}  // namespace rl::prims::int8
