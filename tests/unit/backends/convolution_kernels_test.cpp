#include "backends/cpu/convolution/convolver.h"
#include "backends/cpu/convolution/line_winograd.h"
#include "backends/layer_properties.h"
#include "ops/nn/convolution.h"
#include "prims/operation.h"

namespace rl::properties {
namespace {

/// `growth` is how much the algorithm may magnify rounding errors.
void check_convolution(const Tensor& input, const Tensor& weight, const fused::Window& window,
                       int64_t groups, double growth = 1) {
  const auto axes = [&](const fused::Window::Pair& pair) {
    return Ints(pair).last(input.dim() - 2);
  };
  RC_LOG() << fmt::format("input {} by {}, weight {}, stride {}, padding {}, dilation {}\n",
                          describe(input), to_string(input.strides()), describe(weight),
                          to_string(window.stride), to_string(window.padding),
                          to_string(window.dilation));
  const Tensor bias = maybe_tensor({weight.size(0)});
  const Tensor product =
      ops::nn::convolution(precise(input), precise(weight), precise(bias), axes(window.stride),
                           axes(window.padding), axes(window.dilation), false, {}, groups);
  const AnyEpilogue epilogue(product.sizes());
  const Tensor expected = epilogue.apply(product);
  for (const bool channels_last : {false, true}) {
    const Tensor result = fused::convolution(input, weight, bias, window, groups, channels_last,
                                             epilogue.for_kernel());
    RC_ASSERT((channels_last ? is_channels_last(result) : result.is_contiguous()));
    assert_close(result, expected, growth * sum_magnitude(weight.numel() / weight.size(0)));
  }
}

/// Adds a dimension to an input and a weight, and chooses how the window moves along it.
void add_axis(int axis, int64_t most_taps, int64_t most_extra, Dims& input, Dims& weight,
              fused::Window& window) {
  weight.push_back(between(1, most_taps));
  window.stride[axis] = one_in(2) ? 1 : between(1, std::max<int64_t>(most_taps / 2, 3));
  window.padding[axis] = one_in(2) ? weight.back() / 2 : between(0, 3);
  window.dilation[axis] = one_in(4) ? between(2, 3) : 1;
  const int64_t reach = (weight.back() - 1) * window.dilation[axis] + 1;
  input.push_back(std::max<int64_t>(reach - 2 * window.padding[axis], 1) + between(0, most_extra));
}

void check_images(int64_t groups, int64_t inputs, int64_t outputs, int64_t most_taps) {
  Dims input{between(1, 2), groups * inputs};
  Dims weight{groups * outputs, inputs};
  fused::Window window;
  for (int axis = 0; axis < 2; ++axis) add_axis(axis, most_taps, 11, input, weight, window);
  check_convolution(sometimes_spoiled(any_tensor(input)), any_weight(weight), window, groups);
}

TEST(ConvolutionKernels, Convolution) {
  check_property(80, [] {
    const int64_t inputs = awkward(33);
    check_images(1, inputs, awkward(65), inputs <= 4 ? 7 : 3);
  });
}

TEST(ConvolutionKernels, GroupedConvolution) {
  check_property(50, [] { check_images(between(2, 4), awkward(9), awkward(17), 3); });
}

TEST(ConvolutionKernels, ConvolutionInGroupsNarrowerThanAVector) {
  check_property(60, [] {
    const int64_t width = int64_t{1} << between(1, 3);
    check_images(between(1, 6) * 8 / width, width, width, one_in(3) ? 5 : 3);
  });
}

TEST(ConvolutionKernels, DepthwiseConvolution) {
  check_property(60, [] { check_images(awkward(65), 1, one_in(5) ? 2 : 1, 5); });
}

TEST(ConvolutionKernels, PointwiseConvolution) {
  check_property(40, [] {
    const int64_t inputs = awkward(1025);
    const int64_t stride = between(1, 2);
    check_convolution(
        sometimes_spoiled(any_tensor({between(1, 2), inputs, awkward(9), awkward(9)})),
        any_weight({awkward(kMostWork / 162 / std::max<int64_t>(inputs, 256)), inputs, 1, 1}),
        {.stride = {stride, stride}}, 1);
  });
}

TEST(ConvolutionKernels, ConvolutionOfSignals) {
  check_property(80, [] {
    const int64_t groups = one_in(4) ? awkward(9) : 1;
    const int64_t inputs = awkward(129 / groups);
    Dims input{between(1, 2), groups * inputs};
    Dims weight{groups * awkward(129 / groups), inputs};
    fused::Window window;
    add_axis(1, inputs <= 2 ? 256 : 5, awkward(inputs <= 2 ? 257 : 33), input, weight, window);
    check_convolution(sometimes_spoiled(any_tensor(input)), any_weight(weight), window, groups);
  });
}

TEST(ConvolutionKernels, WinogradConvolution) {
  check_property(24, [] {
    const int64_t height = between(7, 40);
    const int64_t width = between(7, 40);
    const int64_t most_pairs = 3 * kMostWork / (9 * height * width);
    const int64_t inputs = between(16, std::min<int64_t>(100, most_pairs / 16));
    const int64_t outputs = between(16, std::min<int64_t>(100, most_pairs / inputs));
    const Tensor weight = any_tensor({outputs, inputs, 3, 3});
    if (!one_in(6)) weight.storage().mark_constant();
    const int64_t padding = one_in(4) ? between(0, 2) : 1;
    const int64_t batch = height * width < 200 ? between(1, 2) : 1;
    check_convolution(sometimes_spoiled(any_tensor({batch, inputs, height, width})), weight,
                      {.padding = {padding, padding}}, 1, 4);
  });
}

TEST(ConvolutionKernels, DepthwiseUnderSquareWindows) {
  check_property(80, [] {
    const int64_t group = one_in(3) ? int64_t{1} << between(1, 3) : 1;
    const int64_t channels = group * between(16 / group, 40 / group);
    const int64_t side = group > 1 ? 3 : 2 * between(1, 3) + 1;
    const int64_t stride = between(1, 2);
    fused::Window window{.stride = {stride, stride}};
    Dims input{between(1, 2), channels};
    for (const int axis : {0, 1}) {
      window.dilation[axis] = one_in(3) ? between(2, 3) : 1;
      const int64_t reach = (side - 1) * window.dilation[axis] + 1;
      window.padding[axis] = one_in(2) ? reach / 2 : between(0, reach + 1);
      input.push_back(std::max<int64_t>(reach - 2 * window.padding[axis], 1) + between(0, 9));
    }
    check_convolution(sometimes_spoiled(any_tensor(input)),
                      any_weight({channels, group, side, side}), window, channels / group);
  });
}

TEST(ConvolutionKernels, DepthwiseWithFewerOutputsThanItsInputHasRoomFor) {
  check_property(20, [] {
    const int64_t taps = 2 * between(1, 3) + 1;
    const Tensor input = any_tensor({1, 16, 3, taps + between(7, 12)});
    check_convolution(input, any_weight({16, 1, 1, taps}), {.stride = {1, 13}}, 16);
  });
}

TEST(ConvolutionKernels, FewOutputsAlongLongRows) {
  check_property(70, [] {
    const int64_t groups = one_in(3) ? between(2, 3) : 1;
    const int64_t inputs = between(1, 5);
    Dims input{between(1, 2), groups * inputs};
    Dims weight{groups * between(1, 8), inputs};
    fused::Window window;
    const bool is_line = one_in(2);
    if (!is_line) add_axis(0, 3, 3, input, weight, window);
    add_axis(1, 5, 0, input, weight, window);
    window.stride[1] = 1;
    input.back() += 15 + awkward(is_line ? 1025 : 129);
    check_convolution(sometimes_spoiled(any_tensor(input)), any_weight(weight), window, groups);
  });
}

TEST(ConvolutionKernels, InputsWithManyZeros) {
  check_property(30, [] {
    const int64_t inputs = between(11, 150);
    Dims input{between(1, 2), inputs};
    Dims weight{between(50, 140), inputs};
    fused::Window window;
    for (int axis = 0; axis < 2; ++axis) add_axis(axis, 3, 4, input, weight, window);
    check_convolution(with_zeros(sometimes_spoiled(any_tensor(input)), 0.8),
                      constant(any_tensor(weight)), window, 1, 4);
  });
}

/// Each tiling is run, whether or not it would be the fastest.
TEST(ConvolutionKernels, WinogradAlongLines) {
  check_property(80, [] {
    const int64_t inputs = awkward(33);
    Dims sizes{between(1, 2), inputs};
    Dims taps{between(16, 70), inputs};
    fused::Window window;
    add_axis(0, one_in(2) ? 1 : 3, 2, sizes, taps, window);
    add_axis(1, 11, 50, sizes, taps, window);
    if (window.stride[1] > 1) window.dilation[1] = 1;
    window.size = {taps[2], taps[3]};
    const Tensor input =
        prims::empty_strided(sizes, channels_last_strides(sizes), DType::kFloat32, kCpu);
    prims::copy_into(input, any_tensor(sizes));
    // Silence and a flat stretch, which are summed directly.
    if (one_in(2)) prims::fill(ops::narrow(input, 3, 0, between(0, sizes[3])), one_in(2) ? 0 : 0.3);
    const Tensor weight = any_tensor(taps);
    const Tensor expected = ops::nn::convolution(precise(input), precise(weight), {}, window.stride,
                                                 window.padding, window.dilation, false, {}, 1);
    const Tensor result = prims::empty_strided(
        expected.sizes(), channels_last_strides(expected.sizes()), DType::kFloat32, kCpu);
    cpu::Convolution c = cpu::geometry_of(window, 1, input, result);
    const cpu::Packer packer = cpu::filter_packer(c, weight);
    const cpu::PackedWeights packed(packer, weight.data());
    c.weights = packed.data();
    c.input = input.data<float>();
    c.out = result.data<float>();
    RC_ASSERT(cpu::convolve_line_winograd(c, static_cast<int>(between(2, cpu::kMostLineTaps))));
    assert_close(result, expected, 8 * sum_magnitude(weight.numel() / taps[0]));
    const auto is_zero = [](const Tensor& each) {
      return precise(prims::map([](Term x) { return equal(x, 0); }, each));
    };
    assert_close(is_zero(result), is_zero(expected), 0);
  });
}

TEST(ConvolutionKernels, AChainGivesTheBitsOfItsLayers) {
  check_property(60, [] {
    namespace op = prims::op;
    Tensor image = any_tensor({between(1, 2), between(16, 20), between(9, 40), between(9, 30)});
    std::vector<Tensor> tensors;
    std::vector<op::ConvolutionChain::Layer> layers;
    for (int64_t i = 0, count = between(2, 4); i < count; ++i) {
      const bool is_depthwise = one_in(2);
      const int64_t channels = image.size(1);
      fused::Window window;
      if (is_depthwise || (i == 0 && one_in(2))) {
        const int64_t side = between(2, is_depthwise ? 5 : 2);
        const int64_t stride = between(1, is_depthwise ? 3 : 2);
        const int64_t dilation = between(1, 2);
        const int64_t padding = side * dilation / 2 + between(0, 1);
        window = {{side, side}, {stride, stride}, {padding, padding}, {dilation, dilation}};
      }
      const int64_t outputs = is_depthwise ? channels : between(16, 70);
      const int64_t groups = is_depthwise ? channels : 1;
      const Tensor weight =
          any_tensor({outputs, channels / groups, window.size[0], window.size[1]});
      const Tensor bias = maybe_tensor({outputs});
      const Tensor plain = fused::convolution(image, weight, bias, window, groups, true);
      const Tensor residual = maybe_tensor(plain.sizes());
      tensors.insert(tensors.end(), {i == 0 ? image : Tensor(), weight, bias, residual, Tensor()});
      layers.push_back({{{}, window, groups}, plain.size(2), plain.size(3)});
      image = fused::convolution(image, weight, bias, window, groups, true, {residual});
    }
    const std::vector<Operand> operands(tensors.begin(), tensors.end());
    assert_close(prims::dispatch_offered(op::ConvolutionChain{layers}, operands,
                                         {image.sizes(), image.strides(), DType::kFloat32}),
                 precise(image), 0);
  });
}

}  // namespace
}  // namespace rl::properties
