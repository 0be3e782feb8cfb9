#include "backends/layer_properties.h"
#include "ops/aten/matmul.h"
#include "ops/nn/convolution.h"
#include "ops/nn/recurrent_cells.h"
#include "ops/nn/softmax.h"
#include "prims/fused.h"
#include "prims/matmul.h"
#include "prims/normalization.h"
#include "prims/reduction.h"

namespace rl::properties {
namespace {

TEST(FusedKernels, AreOfferedForFloat32) {
  const Tensor single = prims::full({1}, 1, DType::kFloat32, kCpu);
  for (int kernel = 0; kernel <= static_cast<int>(prims::Offer::kLstm); ++kernel) {
    EXPECT_TRUE(prims::offered(static_cast<prims::Offer>(kernel), {single})) << kernel;
  }
}

TEST(FusedKernels, Linear) {
  check_property(150, [] {
    const int64_t depth = awkward(2305);
    const int64_t outputs = awkward(std::min<int64_t>(513, kMostWork / 64 / depth));
    Dims sizes{awkward(std::min<int64_t>(257, kMostWork / depth / outputs)), depth};
    if (sizes[0] % 3 == 0) sizes = {3, sizes[0] / 3, depth};
    if (one_in(10)) sizes = {depth};
    const Tensor input = sometimes_spoiled(any_tensor(sizes));
    const Tensor weight = any_weight({outputs, depth});
    const Tensor bias = maybe_tensor({outputs});
    const Tensor product = ops::composed_linear(precise(input), precise(weight), precise(bias));
    const AnyEpilogue epilogue(product.sizes());
    const Tensor expected = epilogue.apply(product);
    // The second call finds whatever the first one kept.
    for (int call = 0; call < 2; ++call) {
      assert_close(fused::linear(input, weight, bias, epilogue.for_kernel()), expected,
                   sum_magnitude(depth));
    }
  });
}

TEST(FusedKernels, LinearOfRowsWithManyZeros) {
  check_property(60, [] {
    const int64_t depth = between(64, 1300);
    const int64_t outputs = between(64, 600);
    const int64_t rows = one_in(3) ? 1 : awkward(std::max<int64_t>(kMostWork / depth / outputs, 2));
    const Tensor input =
        with_zeros(sometimes_spoiled(any_tensor({rows, depth})), one_in(2) ? 0.55 : 0.9);
    const Tensor weight = any_tensor({outputs, depth});
    if (one_in(3)) {
      // Zero times infinity is NaN, so this zero must not be passed over.
      const int64_t place = between(0, depth - 1);
      prims::fill(ops::select(input, 1, place), 0);
      weight.data<float>()[place * weight.stride(1)] = kInfinity;
    }
    weight.storage().mark_constant();
    const Tensor bias = maybe_tensor({outputs});
    const Tensor product = ops::composed_linear(precise(input), precise(weight), precise(bias));
    const AnyEpilogue epilogue(product.sizes());
    for (int call = 0; call < 2; ++call) {
      assert_close(fused::linear(input, weight, bias, epilogue.for_kernel()),
                   epilogue.apply(product), sum_magnitude(depth));
    }
  });
}

TEST(FusedKernels, AWrittenWeightIsPackedAnew) {
  check_property(20, [] {
    const Tensor input = any_tensor({1, 16, 8, 8});
    const Tensor weight = any_tensor({awkward(33), 16, 3, 3});
    for (int round = 0; round < 2; ++round) {
      weight.storage().mark_constant();
      check_convolution(input, weight, {}, 1, 4);
      check_convolution(input, ops::transpose(weight, 2, 3), {}, 1, 4);
      prims::copy_into(weight, any_tensor(weight.sizes()));
    }
  });
}

TEST(FusedKernels, MaxPool) {
  check_property(80, [] {
    Dims sizes{between(1, 2), awkward(65)};
    Dims kernel;
    fused::Window window;
    for (int axis = 0; axis < 2; ++axis) {
      add_axis(axis, 4, 9, sizes, kernel, window);
      window.size[axis] = kernel.back();
      const int64_t excess = std::max<int64_t>(window.padding[axis] - kernel.back() / 2, 0);
      window.padding[axis] -= excess;
      sizes.back() += 2 * excess;
    }
    const Tensor input = sometimes_spoiled(any_tensor(sizes));
    const Tensor expected =
        call("aten::max_pool2d",
             {precise(input), make_int_list(kernel), make_int_list(window.stride),
              make_int_list(window.padding), make_int_list(window.dilation), one_in(2)});
    assert_close(fused::pool(fused::Pooling::kMax, input, window,
                             {expected.size(2), expected.size(3)}, one_in(2)),
                 expected, 0);
  });
}

TEST(FusedKernels, AdaptiveMeanPool) {
  check_property(80, [] {
    const Tensor input =
        sometimes_spoiled(any_tensor({between(1, 2), awkward(65), awkward(17), awkward(17)}));
    fused::Window::Pair output{1, 1};
    if (one_in(2)) output = {awkward(9), awkward(9)};
    assert_close(fused::pool(fused::Pooling::kAdaptiveMean, input, {}, output, one_in(2)),
                 call("aten::adaptive_avg_pool2d", {precise(input), make_int_list(output)}), 8);
  });
}

TEST(FusedKernels, ProductsOfAnySizeInBothTypes) {
  check_property(150, [] {
    const int64_t batch = between(1, 3);
    const int64_t depth = awkward(65);
    const Tensor left = any_tensor({batch, awkward(65), depth});
    const Tensor right = any_weight({one_in(2) ? 1 : batch, depth, awkward(129)});
    const auto product = [&](const Tensor& a, const Tensor& b) {
      return prims::matmul(a, ops::expand(b, {batch, depth, b.size(2)}));
    };
    const Tensor terms =
        prims::map([](Term a, Term b) { return a * b; }, ops::unsqueeze(precise(left), 3),
                   ops::unsqueeze(precise(right), 1));
    const Tensor expected = ops::squeeze(prims::reduce(prims::Reduction::kSum, terms, 4), 2);
    assert_close(product(left, right), expected, sum_magnitude(depth));
    assert_close(product(precise(left), precise(right)), expected, sum_magnitude(depth) * 0x1p-29);
  });
}

TEST(FusedKernels, EachAlgorithmAppliesAScale) {
  check_property(20, [] {
    const int64_t groups = one_in(3) ? 16 : 1;
    const Tensor weight = any_tensor({16, 16 / groups, 3, 3});
    const Tensor scale = prims::contiguous(any_tensor({16}));
    const Tensor bias = prims::contiguous(any_tensor({16}));
    weight.storage().mark_constant();
    const Tensor scaled =
        prims::map([](Term w, Term s) { return w * s; }, weight,
                   prims::view(scale, {16, 1, 1, 1}, {scale.stride(0), 1, 1, 1}, scale.offset()));
    for (const int64_t side : {3, 24, 24}) {
      const Tensor input = any_tensor({1, 16, side, side});
      fused::convolution(input, weight, {}, {}, groups, false);
      assert_close(fused::convolution(input, weight, bias, {}, groups, false, {.scale = scale}),
                   precise(fused::convolution(input, scaled, bias, {}, groups, false)),
                   4 * sum_magnitude(144));
    }
  });
}

TEST(FusedKernels, Softmax) {
  check_property(100, [] {
    const float scale = *rc::gen::element(1.0F, 10.0F, 200.0F);
    const Tensor input =
        sometimes_spoiled(any_tensor({between(1, 2), awkward(7), awkward(1025)}, scale));
    if (one_in(4))
      prims::fill(ops::slice(ops::select(input, 1, 0), 1, between(0, 1), {}), -kInfinity);
    // Rounding a difference of two inputs moves its exponential in proportion.
    assert_close(fused::softmax(input, false), ops::nn::softmax(precise(input), -1), 8 + scale);
    assert_close(fused::softmax(input, true), ops::nn::log_softmax(precise(input), -1),
                 16 + 4 * scale);
  });
}

TEST(FusedKernels, LayerNorm) {
  check_property(100, [] {
    const Dims sizes{awkward(7), between(1, 3), awkward(1025)};
    const Ints shape = Ints(sizes).last(between(1, 2));
    // A mean that is far from zero exposes a variance taken as E[x^2] - E[x]^2.
    const double mean = one_in(2) ? 0 : 100;
    const Tensor input = any_tensor(sizes);
    prims::copy_into(input, prims::map([&](Term x) { return x + mean; }, input));
    sometimes_spoiled(input);
    const Tensor weight = maybe_tensor(shape);
    const Tensor bias = maybe_tensor(shape);
    constexpr double kEpsilon = 0.01;
    assert_close(fused::layer_norm(input, shape.size(), weight, bias, kEpsilon),
                 call("aten::layer_norm", {precise(input), make_int_list(shape), precise(weight),
                                           precise(bias), kEpsilon, false}),
                 2 * (mean + 2) / std::sqrt(kEpsilon));
  });
}

/// Broadcasts to `sizes`, hides some keys, and may hide them all from a row.
Tensor any_mask(Dims sizes) {
  for (int64_t& size : sizes) size = one_in(3) ? 1 : size;
  Tensor mask = any_tensor(Ints(sizes).last(one_in(2) ? 4 : 2));
  prims::copy_into(
      mask, prims::map([](Term x) { return select(x < -0.5, x.constant(-kInfinity), x); }, mask));
  if (one_in(2)) prims::fill(ops::select(mask, -2, between(0, mask.size(-2) - 1)), -kInfinity);
  return mask;
}

TEST(FusedKernels, Attention) {
  check_property(80, [] {
    const int64_t batch = between(1, 2);
    const int64_t groups = between(1, 2);
    const int64_t heads = groups * between(1, 2);
    const int64_t depth = awkward(65);
    const int64_t keys = one_in(4) ? between(241, 800) : awkward(513);
    const int64_t rows = awkward(std::min<int64_t>(129, kMostWork / (batch * heads * keys * 128)));
    const Tensor query = any_tensor({batch, heads, rows, depth});
    const Tensor key = any_tensor({batch, groups, keys, depth});
    const Tensor value = any_tensor({batch, groups, keys, one_in(2) ? depth : awkward(65)});
    if (one_in(8)) prims::fill(ops::select(ops::select(query, 2, 0), 2, 0), NAN);
    const bool causal = one_in(3);
    const Tensor mask = causal || one_in(3) ? Tensor() : any_mask({batch, heads, rows, keys});
    const double scale = *rc::gen::element(0.1, 1.0, -3.0);
    const Tensor expected = call(
        "aten::scaled_dot_product_attention",
        {precise(query), precise(key), precise(value), precise(mask), 0.0, causal, scale, true});
    const int64_t width = value.size(3);
    const Dims strides = one_in(2) ? contiguous_strides(expected.sizes())
                                   : Dims{rows * heads * width, width, heads * width, 1};
    assert_close(fused::attention(query, key, value, mask, scale, {causal}, strides), expected,
                 16 + std::abs(scale) * sum_magnitude(depth));
  });
}

TEST(FusedKernels, Lstm) {
  check_property(60, [] {
    const int64_t inputs = awkward(257);
    const int64_t width = awkward(129);
    Dims batch_sizes{awkward(13)};
    int64_t rows = batch_sizes[0];
    for (int64_t steps = between(1, 5); steps > 1; --steps) {
      batch_sizes.push_back(one_in(2) ? batch_sizes.back() : between(1, batch_sizes.back()));
      rows += batch_sizes.back();
    }
    const Tensor input = sometimes_spoiled(any_tensor({rows, inputs}));
    const Tensor hidden = any_tensor({batch_sizes[0], width});
    const Tensor cell = any_tensor({batch_sizes[0], width});
    const Tensor from_input = any_weight({4 * width, inputs});
    // So small that an error does not grow from step to step.
    const Tensor from_hidden =
        any_weight({4 * width, width}, 1 / std::sqrt(static_cast<float>(width)));
    const Tensor input_bias = maybe_tensor({4 * width});
    const Tensor hidden_bias = maybe_tensor({4 * width});
    const bool reverse = one_in(2);
    const ops::nn::Sweep expected = ops::nn::sweep(
        ops::nn::Cell::kLstm, precise(input), batch_sizes, {precise(hidden), precise(cell)},
        {precise(from_input), precise(from_hidden), precise(input_bias), precise(hidden_bias), {}},
        reverse);
    const double magnitude = 16 + sum_magnitude(inputs + width);
    for (int call = 0; call < 2; ++call) {
      const fused::LstmResult result =
          fused::lstm(input, batch_sizes, hidden, cell,
                      {from_input, from_hidden, input_bias, hidden_bias}, reverse);
      assert_close(result.output, expected.output, magnitude);
      assert_close(result.hidden, expected.last.hidden, magnitude);
      assert_close(result.cell, expected.last.cell, magnitude);
    }
  });
}

}  // namespace
}  // namespace rl::properties
