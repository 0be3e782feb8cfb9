#include "backends/kernel_properties.h"
#include "ops/aten/matmul.h"
#include "ops/nn/convolution.h"
#include "prims/fused.h"
#include "prims/matmul.h"

// Products in each float type against the same in int64, which has loops of its own. The numbers
// are small and whole, so only the result is rounded.
namespace rl::properties {
namespace {

DType any_float_type() {
  return *rc::gen::element(DType::kFloat32, DType::kFloat64, DType::kFloat16, DType::kBFloat16);
}

/// In any layout. A constant one lets go of its contents when it is packed, if it can.
struct WholeNumbers {
  WholeNumbers(Ints sizes, DType dtype, bool is_constant = false)
      : exact(prims::convert_element_type(any_tensor(sizes, 4), DType::kInt64)) {
    const Dims strides = any_strides(sizes);
    floats = prims::view(prims::full({storage_extent(sizes, strides)}, NAN, dtype, kCpu), sizes,
                         strides, 0);
    prims::copy_into(floats, exact);
    if (!is_constant) return;
    floats.storage().mark_constant();
    floats.storage().rest();
  }

  void assert_unchanged() const { assert_close(floats, precise(exact), 0); }

  Tensor exact;
  Tensor floats;
};

void assert_rounded(const Tensor& actual, const Tensor& exact) {
  RC_LOG() << describe(actual);
  assert_close(actual, precise(prims::convert_element_type(exact, actual.dtype())), 0);
}

TEST(Products, LinearInEachDType) {
  check_property(80, [] {
    const DType dtype = any_float_type();
    const int64_t depth = awkward(1025);
    const int64_t outputs = awkward(depth > 300 ? 65 : 257);
    const WholeNumbers input({awkward(17), depth}, dtype);
    const WholeNumbers weight({outputs, depth}, dtype, one_in(2));
    const WholeNumbers bias({outputs}, dtype);
    const int64_t kind = between(0, 2);
    const auto activate = [kind](prims::Term x) {
      return kind == 0 ? x : kind == 1 ? maximum(x, 1).to(x.dtype()) : (x * 0.5 - 1).to(x.dtype());
    };
    prims::Expression activation;
    activation.finish(activate(activation.input(0, dtype)));
    const Tensor sums = prims::convert_element_type(
        ops::composed_linear(input.exact, weight.exact, bias.exact), dtype);
    assert_rounded(prims::fused::linear(input.floats, weight.floats, bias.floats,
                                        {{}, kind == 0 ? nullptr : &activation}),
                   prims::map(activate, sums));
    weight.assert_unchanged();
  });
}

TEST(Products, MatmulInEachDType) {
  check_property(80, [] {
    const DType dtype = any_float_type();
    const int64_t batch = between(1, 2);
    const int64_t depth = awkward(513);
    const WholeNumbers left({batch, awkward(25), depth}, dtype, one_in(4));
    const WholeNumbers right({batch, depth, one_in(4) ? 1 : awkward(65)}, dtype, one_in(2));
    assert_rounded(prims::matmul(left.floats, right.floats),
                   prims::matmul(left.exact, right.exact));
    left.assert_unchanged();
    right.assert_unchanged();
  });
}

TEST(Products, ConvolutionBothWaysInEachDType) {
  check_property(160, [] {
    const DType dtype = any_float_type();
    const bool transposed = !one_in(3);
    const int64_t rank = between(1, 3);
    const bool is_depthwise = one_in(4);
    const int64_t groups = is_depthwise ? awkward(33) : between(1, 2);
    const int64_t inputs = is_depthwise ? 1 : awkward(rank == 3 ? 4 : 17);
    const int64_t outputs = is_depthwise ? 1 : awkward(rank == 3 ? 4 : 33);
    Dims sizes{between(1, 2), groups * inputs};
    Dims filters = transposed ? Dims{groups * inputs, outputs} : Dims{groups * outputs, inputs};
    Dims stride;
    Dims padding;
    Dims dilation;
    Dims further;
    for (int64_t axis = 0; axis < rank; ++axis) {
      filters.push_back(between(1, 6 - rank));
      stride.push_back(between(1, 3));
      dilation.push_back(one_in(4) ? 2 : 1);
      padding.push_back(between(0, 2));
      further.push_back(between(0, std::max(stride.back(), dilation.back()) - 1));
      const int64_t reach = (filters.back() - 1) * dilation.back();
      sizes.push_back(between(1, 5 - rank) +
                      (transposed ? 2 * padding.back() / stride.back() + 1 : reach));
    }
    RC_LOG() << fmt::format("{} by {}, stride {}, padding {}, dilation {}, transposed {}\n",
                            to_string(sizes), to_string(filters), to_string(stride),
                            to_string(padding), to_string(dilation), transposed);
    const WholeNumbers input(sizes, dtype);
    const WholeNumbers weight(filters, dtype, one_in(2));
    const WholeNumbers bias({groups * outputs}, dtype);
    const auto convolve = [&](Tensor WholeNumbers::*kind) {
      return ops::nn::convolution(input.*kind, weight.*kind, bias.*kind, stride, padding, dilation,
                                  transposed, further, groups);
    };
    const Tensor result = convolve(&WholeNumbers::floats);
    assert_rounded(result, convolve(&WholeNumbers::exact));
    weight.assert_unchanged();
  });
}

}  // namespace
}  // namespace rl::properties
