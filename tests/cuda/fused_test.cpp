#include "prims/fused.h"

#include "comparison.h"
#include "ops/aten/matmul.h"
#include "ops/nn/convolution.h"
#include "ops/nn/recurrent_cells.h"
#include "ops/nn/softmax.h"
#include "ops/operator.h"
#include "prims/normalization.h"

// Each fused kernel against its operator's composed form, which is what the CPU runs in float64.
namespace rl::on_gpu {
namespace {

namespace fused = prims::fused;

class CudaFused : public Cuda {
 protected:
  using Work = std::function<Tensor(const Tensors&)>;

  /// `roundings` are those of the compute type. The result's own come on top.
  static void against_composed(const Tensors& inputs, const Work& kernel, const Work& composed,
                               double roundings) {
    Tensors there;
    Tensors precise;
    for (const Tensor& input : inputs) {
      there.push_back(mirrored(input));
      precise.push_back(input.defined() ? prims::convert_element_type(input, DType::kFloat64)
                                        : input);
    }
    const DType dtype = inputs[0].dtype();
    SCOPED_TRACE(describe(inputs[0]));
    expect_close(kernel(there), composed(precise),
                 roundings * epsilon(compute_dtype(dtype)) + 4 * epsilon(dtype));
  }

  static Tensor call(std::string_view name, Span<Value> arguments) {
    return ops::find_operator(name).call(arguments)[0].as_tensor();
  }

  static prims::Expression rectifier(DType dtype) {
    prims::Expression expression;
    expression.finish(maximum(expression.input(0, dtype), 0).to(dtype));
    return expression;
  }

  static Tensor ended(const Tensor& product, const Tensor& residual) {
    return prims::map([](prims::Term x, prims::Term r) { return maximum(x + r, 0); }, product,
                      residual);
  }

  void check_convolution(DType dtype, Ints input, Ints weight, const fused::Window& window) {
    const int64_t groups = input[1] / weight[1];
    const auto axes = [&](const fused::Window::Pair& pair) {
      return Ints(pair).last(input.size() - 2);
    };
    const auto convolve = [&](const Tensors& x) {
      return ops::nn::convolution(x[0], x[1], x[2], axes(window.stride), axes(window.padding),
                                  axes(window.dilation), false, {}, groups);
    };
    Tensors x{any(input, dtype), any(weight, dtype, 0.1), any({weight[0]}, dtype)};
    x.push_back(any(convolve({mirrored(x[0], kMeta), mirrored(x[1], kMeta), {}}).sizes(), dtype));
    const prims::Expression activation = rectifier(dtype);
    for (const bool channels_last : {false, true}) {
      const auto kernel = [&](const Tensors& t) {
        // The second call finds the weight that the first one arranged.
        t[1].storage().mark_constant();
        fused::convolution(t[0], t[1], t[2], window, groups, channels_last, {t[3], &activation});
        return fused::convolution(t[0], t[1], t[2], window, groups, channels_last,
                                  {t[3], &activation});
      };
      against_composed(
          x, kernel, [&](const Tensors& t) { return ended(convolve(t), t[3]); }, 64);
    }
  }
};

TEST_F(CudaFused, Linear) {
  const std::array<int64_t, 3> shapes[] = {{1, 5, 3}, {2, 700, 513}, {40, 130, 129}};
  for (const DType dtype : kFloats) {
    const prims::Expression activation = rectifier(dtype);
    for (const auto [rows, depth, outputs] : shapes) {
      const Tensors x{any({2, rows, depth}, dtype), any({outputs, depth}, dtype, 0.1),
                      any({outputs}, dtype), any({2, rows, outputs}, dtype)};
      against_composed(
          x,
          [&](const Tensors& t) {
            return fused::linear(t[0], t[1], t[2], {t[3], &activation});
          },
          [](const Tensors& t) { return ended(ops::composed_linear(t[0], t[1], t[2]), t[3]); }, 64);
      against_composed(
          x, [](const Tensors& t) { return fused::linear(t[0], t[1], {}); },
          [](const Tensors& t) { return ops::composed_linear(t[0], t[1], {}); }, 64);
    }
  }
}

TEST_F(CudaFused, SmallAndDepthwiseConvolutions) {
  for (const DType dtype : {DType::kFloat32, DType::kFloat16}) {
    check_convolution(dtype, {2, 6, 9, 8}, {4, 3, 3, 2}, {{}, {2, 1}, {1, 2}, {1, 2}});
    check_convolution(dtype, {1, 5, 7, 7}, {10, 1, 5, 5}, {.padding = {2, 2}});
    check_convolution(dtype, {2, 33, 10}, {7, 33, 3}, {.stride = {1, 2}, .padding = {0, 1}});
  }
}

TEST_F(CudaFused, LargeConvolutions) {
  for (const DType dtype : kFloats) {
    check_convolution(dtype, {2, 32, 33, 20}, {48, 16, 3, 5}, {{}, {2, 1}, {1, 2}, {2, 1}});
  }
  check_convolution(DType::kFloat32, {1, 64, 400}, {64, 64, 3}, {.padding = {0, 1}});
}

TEST_F(CudaFused, Pooling) {
  for (const DType dtype : {DType::kFloat32, DType::kBFloat16}) {
    const Tensor image = any({2, 3, 70, 65}, dtype);
    spoil(image, NAN);
    const fused::Window window{{3, 2}, {2, 3}, {1, 0}, {2, 1}};
    const auto composed = [&](const Tensors& t) {
      return call("aten::max_pool2d",
                  {t[0], make_int_list(window.size), make_int_list(window.stride),
                   make_int_list(window.padding), make_int_list(window.dilation), true});
    };
    const Tensor shape = composed({mirrored(image, kMeta)});
    const auto kernel = [&](const Tensors& t) {
      return fused::pool(fused::Pooling::kMax, t[0], window, {shape.size(2), shape.size(3)}, true);
    };
    against_composed({image}, kernel, composed, 0);
    for (const fused::Window::Pair output : {fused::Window::Pair{1, 1}, {4, 7}, {71, 30}}) {
      against_composed(
          {image},
          [&](const Tensors& t) {
            return fused::pool(fused::Pooling::kAdaptiveMean, t[0], {}, output, false);
          },
          [&](const Tensors& t) {
            return call("aten::adaptive_avg_pool2d", {t[0], make_int_list(output)});
          },
          4);
    }
  }
}

TEST_F(CudaFused, SoftmaxAndLayerNorm) {
  for (const DType dtype : kFloats) {
    for (const int64_t width : {1, 33, 700}) {
      const Tensor input = any({3, 3, width}, dtype, 20);
      spoil(input, -INFINITY);
      against_composed(
          {input}, [](const Tensors& t) { return fused::softmax(t[0], false); },
          [](const Tensors& t) { return ops::nn::softmax(t[0], -1); }, 8);
      against_composed(
          {input}, [](const Tensors& t) { return fused::softmax(t[0], true); },
          [](const Tensors& t) { return ops::nn::log_softmax(t[0], -1); }, 8);
      // A mean that is far from zero exposes a variance taken as E[x^2] - E[x]^2.
      against_composed(
          {any({9, width}, dtype, 101, 99), any({width}, dtype),
           width == 33 ? Tensor() : any({width}, dtype)},
          [](const Tensors& t) { return fused::layer_norm(t[0], 1, t[1], t[2], 0.01); },
          [&](const Tensors& t) {
            // Taking 100 away is exact, and spares the reference that difficulty.
            const Tensor centred = prims::map([](prims::Term x) { return x - 100; }, t[0]);
            return call("aten::layer_norm",
                        {centred, make_int_list({width}), t[1], t[2], 0.01, false});
          },
          1000);
    }
  }
}

TEST_F(CudaFused, Attention) {
  struct Case {
    DType dtype;
    int64_t heads, rows, keys, depth, width;
  };
  for (const Case& each :
       {Case{DType::kFloat32, 4, 9, 70, 33, 20}, Case{DType::kFloat64, 2, 40, 33, 8, 150},
        Case{DType::kFloat16, 2, 1, 5, 64, 64}, Case{DType::kFloat32, 62, 67, 3, 4, 4}}) {
    const auto& [dtype, heads, rows, keys, depth, width] = each;
    const Tensor mask = any({2, 1, rows, keys}, dtype);
    prims::fill(ops::slice(ops::select(mask, 0, 0), -1, 0, keys - 1), -INFINITY);
    prims::fill(ops::select(mask, 2, rows / 2), -INFINITY);
    for (const bool causal : {false, true}) {
      const Dims strides = contiguous_strides({2, each.heads, each.rows, each.width});
      against_composed(
          {any({2, heads, rows, depth}, dtype), any({2, heads / 2, keys, depth}, dtype),
           any({2, heads / 2, keys, width}, dtype), causal ? Tensor() : mask},
          [&](const Tensors& t) {
            return fused::attention(t[0], t[1], t[2], t[3], 0.7, {causal}, strides);
          },
          [&](const Tensors& t) {
            return call("aten::scaled_dot_product_attention",
                        {t[0], t[1], t[2], t[3], 0.0, causal, 0.7, true});
          },
          32);
    }
  }
}

TEST_F(CudaFused, Lstm) {
  constexpr int64_t kWidth = 37;
  for (const DType dtype : {DType::kFloat32, DType::kFloat16}) {
    for (const Dims& batches : {Dims{3, 3, 2, 1}, Dims{210, 9, 4}}) {
      const int64_t rows = std::accumulate(batches.begin(), batches.end(), int64_t{0});
      const Tensors x{any({rows, 5}, dtype),
                      any({batches[0], kWidth}, dtype),
                      any({batches[0], kWidth}, dtype),
                      any({4 * kWidth, 5}, dtype),
                      any({4 * kWidth, kWidth}, dtype, 0.1),
                      any({4 * kWidth}, dtype),
                      any({4 * kWidth}, dtype)};
      for (const bool reverse : {false, true}) {
        const auto kernel = [&](const Tensors& t) {
          const auto result =
              fused::lstm(t[0], batches, t[1], t[2], {t[3], t[4], t[5], t[6]}, reverse);
          return prims::concatenate({result.output, result.hidden, result.cell}, 0);
        };
        const auto composed = [&](const Tensors& t) {
          const auto result = ops::nn::sweep(ops::nn::Cell::kLstm, t[0], batches, {t[1], t[2]},
                                             {t[3], t[4], t[5], t[6], {}}, reverse);
          return prims::concatenate({result.output, result.last.hidden, result.last.cell}, 0);
        };
        against_composed(x, kernel, composed, 32);
      }
    }
  }
}

}  // namespace
}  // namespace rl::on_gpu
