#include "backends/cpu/kernels.h"
#include "backends/cpu/products/int8_loops.h"
#include "backends/kernel_properties.h"
#include "ops/aten/matmul.h"
#include "ops/nn/convolution.h"
#include "ops/quantized/layers.h"
#include "prims/int8.h"
#include "prims/operation.h"

// The 8-bit kernels against sums in float64, which are exact. Scales are powers of two, so that
// every step after a sum is exact too.
namespace rl::properties {
namespace {

namespace quantized = ops::quantized;
using prims::Term;

constexpr double kCodeScale = 0.25;

/// Integers over the whole range of `dtype`, and sometimes only its two ends. Unsigned ones may
/// instead end where pairs of their products stop fitting 16 bits.
Tensor any_codes(Ints sizes, DType dtype) {
  const int64_t highest = one_in(2) ? 255 : between(127, 130);
  const auto code = [&](Term x) {
    const Term whole = apply(prims::ScalarOp::kFloor, minimum(maximum(x, -128), 127));
    return (dtype == DType::kUInt8 ? minimum(whole + 128, highest) : whole).to(dtype);
  };
  const Tensor codes = prims::map(code, any_tensor(sizes, one_in(4) ? 1e6 : 128));
  const Dims strides = any_strides(sizes);
  const Tensor memory = prims::full({storage_extent(sizes, strides)}, 77, dtype, kCpu);
  Tensor spread = prims::view(memory, sizes, strides, 0);
  prims::copy_into(spread, codes);
  return spread;
}

struct AnyQuantized {
  AnyQuantized(Ints sizes, DType dtype)
      : zero_point(dtype == DType::kUInt8 ? between(0, 255) : 0), codes(any_codes(sizes, dtype)) {
    if (one_in(2)) codes.storage().mark_constant();
  }
  AnyQuantized(int64_t zero_point, Tensor codes)
      : zero_point(zero_point), codes(std::move(codes)) {}

  Tensor tensor() const {
    return with_quantizer(codes, *make_ref<Quantizer>(kCodeScale, zero_point));
  }
  Tensor centered() const {
    return prims::map([&](Term code) { return code - zero_point; }, precise(codes));
  }

  int64_t zero_point;
  Tensor codes;
};

/// The sums, divided by 2^`shift` and turned into codes.
struct AnyOutput {
  quantized::Mode mode() const {
    return quantized::Mode::with_output(std::ldexp(kCodeScale * kCodeScale, shift), zero_point,
                                        relu);
  }
  Tensor codes(const Tensor& sums) const {
    const auto code = [&](Term sum) {
      const Term single = sum.to(DType::kFloat32).to(DType::kFloat64);
      const Term steps = apply(prims::ScalarOp::kRound, single * std::ldexp(1, -shift));
      return minimum(maximum(steps + zero_point, relu ? zero_point : 0), 255);
    };
    return prims::map(code, sums);
  }

  int shift = static_cast<int>(between(6, 13));
  int64_t zero_point = between(0, 255);
  bool relu = one_in(3);
};

/// Sometimes hides the processor's dot products from the kernels, while it lives.
class AnyMultiplier {
 public:
  AnyMultiplier() {
    if (one_in(2)) loops_.dots = []() -> const auto& {
        return *cpu::kernels().int8->split_dots;
      };
    table_.int8 = &loops_;
    cpu::use_kernels(table_);
  }
  AnyMultiplier(const AnyMultiplier&) = delete;
  AnyMultiplier& operator=(const AnyMultiplier&) = delete;
  ~AnyMultiplier() { cpu::use_kernels(usual_); }

 private:
  const cpu::Kernels& usual_ = cpu::kernels();
  cpu::Kernels table_ = usual_;
  cpu::Int8Loops loops_ = *usual_.int8;
};

TEST(Int8Kernels, Linear) {
  check_property(60, [] {
    const AnyMultiplier multiplier;
    const int64_t depth = awkward(2305);
    const int64_t outputs = awkward(129);
    const AnyQuantized input({awkward(depth * outputs > 40000 ? 49 : 129), depth}, DType::kUInt8);
    const AnyQuantized weight({outputs, depth}, DType::kInt8);
    RC_ASSERT(prims::int8::offered({input.codes, weight.codes}));
    const AnyOutput output;
    const Tensor expected = output.codes(ops::composed_linear(input.centered(), weight.centered()));
    // The second call finds whatever the first one kept.
    for (int call = 0; call < 2; ++call) {
      assert_close(
          codes_of(quantized::int8_linear(input.tensor(), weight.tensor(), {}, output.mode())),
          expected, 0);
    }
  });
}

struct AnyWindow {
  Dims size;
  Dims stride;
  Dims padding;
  Dims dilation;
};

Dims any_pair(int64_t least, int64_t most) { return {between(least, most), between(least, most)}; }

void check_convolution(const AnyQuantized& input, const AnyQuantized& weight, int64_t groups,
                       const AnyWindow& window, const AnyOutput& output = {}) {
  const auto& [size, stride, padding, dilation] = window;
  const Tensor sums = ops::nn::convolution(input.centered(), weight.centered(), {}, stride, padding,
                                           dilation, false, {}, groups);
  const Tensor result = quantized::int8_convolution(
      input.tensor(), weight.tensor(), {},
      {ops::nn::make_window(2, size, stride, padding, dilation), groups}, output.mode());
  assert_close(codes_of(result), output.codes(sums), 0);
}

TEST(Int8Kernels, Convolution) {
  check_property(80, [] {
    const AnyMultiplier multiplier;
    const int64_t groups = between(1, 2);
    const int64_t inputs = awkward(17);
    const AnyWindow window{any_pair(1, 3), any_pair(1, 3), any_pair(0, 2), any_pair(1, 2)};
    const AnyQuantized input({between(1, 2), groups * inputs, between(5, 9), between(5, 40)},
                             DType::kUInt8);
    const AnyQuantized weight({groups * awkward(65), inputs, window.size[0], window.size[1]},
                              DType::kInt8);
    check_convolution(input, weight, groups, window);
  });
}

TEST(Int8Kernels, Depthwise) {
  check_property(60, [] {
    const AnyMultiplier multiplier;
    const int64_t channels = one_in(2) ? awkward(129) : between(16, 130);
    const AnyWindow window{any_pair(1, 5), any_pair(1, 3), any_pair(0, 5), any_pair(1, 2)};
    const AnyQuantized input({between(1, 2), channels, between(9, 12), between(9, 50)},
                             DType::kUInt8);
    const AnyQuantized weight({channels, 1, window.size[0], window.size[1]}, DType::kInt8);
    check_convolution(input, weight, channels, window);
  });
}

/// All codes are 128 but one, and all weights -128, so only that one's pairs pass 16 bits.
TEST(Int8Kernels, OneLargeCodeAmongSmallOnes) {
  check_property(150, [] {
    const AnyMultiplier multiplier;
    const bool is_depthwise = one_in(3);
    const int64_t channels = is_depthwise ? between(16, 40) : between(1, 40);
    const AnyWindow window{any_pair(1, 3), any_pair(1, 2), any_pair(0, 1), {1, 1}};
    const Dims sizes{1, channels, between(3, 5), one_in(2) ? between(3, 9) : between(34, 60)};
    const bool is_in_margin = one_in(5);
    const Tensor codes = prims::full(sizes, 128, DType::kUInt8, kCpu);
    if (!is_in_margin) codes.data<uint8_t>()[between(0, codes.numel() - 1)] = between(129, 255);
    const Tensor filters = prims::full(
        {is_depthwise ? channels : 20, is_depthwise ? 1 : channels, window.size[0], window.size[1]},
        -128, DType::kInt8, kCpu);
    // Sums are then multiples of 128, and each step shows in the result.
    check_convolution({is_in_margin ? 129 : 128, codes}, {0, filters}, is_depthwise ? channels : 1,
                      window, {.shift = 7, .zero_point = 128, .relu = false});
  });
}

TEST(Int8Kernels, Winograd) {
  check_property(10, [] {
    const AnyMultiplier multiplier;
    const int64_t channels = 2 * between(16, 36);
    const AnyQuantized input({between(1, 2), channels, between(17, 20), between(17, 20)},
                             DType::kUInt8);
    const AnyQuantized weight({between(16, 70), channels, 3, 3}, DType::kInt8);
    weight.codes.storage().mark_constant();
    check_convolution(input, weight, 1, {{3, 3}, {1, 1}, any_pair(0, 2), {1, 1}});
  });
}

TEST(Int8Kernels, StepsBetweenCodes) {
  check_property(60, [] {
    using Kind = prims::int8::Recoding::Kind;
    const Dims sizes{between(1, 3), between(1, 5), awkward(129)};
    const AnyQuantized left(sizes, DType::kUInt8);
    const AnyQuantized right(sizes, DType::kUInt8);
    const AnyOutput output{.shift = static_cast<int>(between(0, 6))};
    const auto affine = [](double scale, int64_t zero_point) {
      return prims::int8::Affine{static_cast<float>(scale), static_cast<int32_t>(zero_point), true};
    };
    std::array<uint8_t, 256> table;
    for (size_t code = 0; code < table.size(); ++code) table[code] = code * 77 + 5;
    const auto recoded = [&](Kind kind, Operands inputs) {
      const prims::op::Recode recode{{kind, &table, affine(1, left.zero_point),
                                      affine(1, right.zero_point),
                                      affine(std::ldexp(1, output.shift), output.zero_point),
                                      std::ldexp(1.F, -output.shift), output.relu}};
      return prims::dispatch_offered(recode, inputs,
                                     {sizes, contiguous_strides(sizes), DType::kUInt8});
    };
    const auto combined = [&](auto combine) {
      return output.codes(prims::map(combine, left.centered(), right.centered()));
    };
    assert_close(recoded(Kind::kSum, {left.codes, right.codes}),
                 combined([](Term a, Term b) { return a + b; }), 0);
    assert_close(recoded(Kind::kProduct, {left.codes, right.codes}),
                 combined([](Term a, Term b) { return a * b; }), 0);
    const auto entry = [](Term code) {
      return (code.to(DType::kInt64) * 77 + 5).to(DType::kUInt8);
    };
    assert_close(recoded(Kind::kLookup, {left.codes}), precise(prims::map(entry, left.codes)), 0);
  });
}

TEST(Int8Kernels, Pooling) {
  check_property(40, [] {
    const Dims sizes{between(1, 2), between(8, 70), between(3, 20), between(3, 20)};
    const Tensor codes =
        prims::copy(any_codes(sizes, DType::kUInt8), DType::kUInt8, channels_last_strides(sizes));
    const auto pooled = [&](const prims::Operation& operation, const Tensor& expected) {
      const Ints to = expected.sizes();
      assert_close(prims::dispatch_offered(operation, {codes},
                                           {to, channels_last_strides(to), DType::kUInt8}),
                   expected, 0);
    };
    const prims::fused::Window window{{3, 2}, {between(1, 2), between(1, 3)}, {1, between(0, 1)}};
    const auto list = [](const prims::fused::Window::Pair& pair) {
      return make_int_list({pair[0], pair[1]});
    };
    pooled(prims::op::Pool{prims::fused::Pooling::kMax, window},
           call("aten::max_pool2d", {precise(codes), list(window.size), list(window.stride),
                                     list(window.padding), list(window.dilation), false}));
    const Tensor means =
        call("aten::adaptive_avg_pool2d", {precise(codes), list({between(1, 2), between(1, 2)})});
    pooled(prims::op::CodeMeans{{prims::mixing::Blend::kMean, 2}, 100, {1, 100, true}},
           prims::map([](Term x) { return apply(prims::ScalarOp::kRound, x); }, means));
  });
}

TEST(Int8Kernels, ConversionsAndRange) {
  check_property(60, [] {
    const Tensor real = any_tensor({between(1, 3), awkward(129)}, 40);
    const int64_t zero_point = between(0, 255);
    const Tensor codes =
        quantized::quantize_per_tensor(real, kCodeScale, zero_point, DType::kQUInt8);
    const auto round_trip = [&](Term x) {
      const Term steps = (x / kCodeScale + zero_point).to(DType::kFloat32).to(DType::kFloat64);
      const Term code = minimum(maximum(apply(prims::ScalarOp::kRound, steps), 0), 255);
      return (code - zero_point) * kCodeScale;
    };
    assert_close(quantized::dequantize(codes), prims::map(round_trip, precise(real)), 0);
    const prims::int8::Range range = prims::int8::range(real);
    RC_ASSERT(range.lowest == prims::item(call("aten::min", {real})).to_double());
    RC_ASSERT(range.highest == prims::item(call("aten::max", {real})).to_double());
  });
}

}  // namespace
}  // namespace rl::properties
