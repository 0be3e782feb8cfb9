#include "backends/kernel_properties.h"
#include "ops/aten/matmul.h"
#include "prims/call_state.h"
#include "prims/fused.h"
#include "prims/matmul.h"

namespace rl::properties {
namespace {

prims::CallState any_lower_precision() {
  return {.precision =
              *rc::gen::element(prims::Precision::kBFloat16, prims::Precision::kInt8Weights)};
}

Tensor constant_weight(Ints sizes) {
  Tensor weight = any_tensor(sizes);
  weight.storage().mark_constant();
  return weight;
}

/// Sometimes mostly zeros, which products pass over.
Tensor any_activations(Ints sizes) {
  const Tensor values = any_tensor(sizes);
  return one_in(2) ? values
                   : prims::map([](prims::Term x) { return maximum(x - 0.8, 0) * 5; }, values);
}

/// Of a sum of products of numbers up to 1 that have eight bits, with errors of either sign.
double rounded_magnitude(int64_t terms) {
  return 0.015 * std::sqrt(static_cast<double>(terms)) / FLT_EPSILON;
}

TEST(LowerPrecision, Linear) {
  check_property(80, [] {
    const int64_t depth = awkward(1025);
    const int64_t outputs = awkward(129) + 8192 / depth;
    const int64_t rows = one_in(10) && depth * outputs < 16384 ? 1200 : awkward(one_in(2) ? 4 : 25);
    const Tensor input = any_activations({rows, depth});
    const Tensor weight = sometimes_spoiled(any_tensor({outputs, depth}));
    weight.storage().mark_constant();
    const Tensor bias = maybe_tensor({outputs});
    const Tensor expected = ops::composed_linear(precise(input), precise(weight), precise(bias));
    const prims::CallScope scope(any_lower_precision());
    assert_close(bias.defined() ? prims::fused::linear(input, weight, bias)
                                : prims::matmul(input, ops::transpose(weight, 0, 1)),
                 expected, rounded_magnitude(depth));
  });
}

TEST(LowerPrecision, Convolution) {
  check_property(60, [] {
    const bool is_wide = one_in(2);
    const int64_t groups = is_wide ? 1 : between(1, 3);
    const int64_t inputs = is_wide ? between(50, 82) : awkward(49);
    const int64_t outputs = groups * (awkward(25) + (is_wide ? 52 : 512 / inputs));
    const int64_t side = is_wide ? 3 : between(1, 4);
    const prims::fused::Window window{.stride = {1, is_wide ? 1 : between(1, 2)},
                                      .padding = {between(0, 2), between(0, 1)}};
    const int64_t most = one_in(3) ? 0 : 8;
    const Tensor input = any_activations(
        {between(1, 2), groups * inputs, side + between(0, most), side + between(0, most)});
    const Tensor weight = constant_weight({outputs, inputs, side, side});
    const Tensor bias = prims::contiguous(any_tensor({outputs}));
    prims::fused::Epilogue epilogue;
    if (one_in(2)) epilogue.scale = prims::contiguous(any_tensor({outputs}));
    const bool channels_last = one_in(2);
    const auto convolve = [&] {
      return prims::fused::convolution(input, weight, bias, window, groups, channels_last,
                                       epilogue);
    };
    if (one_in(2)) epilogue.residual = any_tensor(convolve().sizes());
    const Tensor expected = precise(convolve());
    const prims::CallScope scope(any_lower_precision());
    assert_close(convolve(), expected, rounded_magnitude(inputs * side * side));
  });
}

}  // namespace
}  // namespace rl::properties
