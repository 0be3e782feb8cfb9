#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

#include "backends/cpu/elementwise/activations.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/kernels.h"
#include "prims/expression/activations.h"
#include "prims/expression/elementwise.h"
#include "prims/matmul.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

class Primitives : public testing::Test {
 protected:
  int64_t pick(Ints choices) { return choices[random_() % choices.size()]; }

  Dims awkward_sizes(size_t rank) {
    for (;;) {
      Dims sizes;
      while (sizes.size() < rank) sizes.push_back(pick({1, 1, 2, 3, 4, 7, 17, 65, 530}));
      if (element_count(sizes) < 4000) return sizes;
    }
  }

  /// Small integers, whose sums are exact, with the dimensions in any order and perhaps with gaps.
  Tensor scrambled(Ints sizes, DType dtype) {
    Dims order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    if (pick({0, 1}) == 1) std::shuffle(order.begin(), order.end(), random_);
    Dims strides(sizes.size());
    int64_t step = pick({1, 1, 1, 2});
    for (size_t i = order.size(); i-- > 0;) {
      strides[order[i]] = step;
      step *= sizes[order[i]] + pick({0, 0, 0, 1});
    }
    const Tensor flat = empty({step}, dtype, kCpu);
    for (int64_t i = 0; i < step; ++i) {
      Scalar(static_cast<int64_t>(random_() % 7) - 3)
          .store(dtype, flat.data() + i * item_size(dtype));
    }
    return view(flat, sizes, strides, 0);
  }

  /// The element that a position of a larger shape broadcasts from.
  static double at(const Tensor& tensor, Ints position) {
    int64_t offset = 0;
    position = position.last(tensor.dim());
    for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
      if (tensor.size(dim) > 1) offset += position[dim] * tensor.stride(dim);
    }
    return Scalar::load(tensor.dtype(), tensor.data() + offset * item_size(tensor.dtype()))
        .to_double();
  }

  static std::vector<Dims> positions(Ints sizes) {
    std::vector<Dims> all(element_count(sizes), Dims(sizes.size()));
    for (size_t index = 0; index < all.size(); ++index) {
      for (size_t dim = sizes.size(), rest = index; dim-- > 0; rest /= sizes[dim]) {
        all[index][dim] = static_cast<int64_t>(rest % sizes[dim]);
      }
    }
    return all;
  }

  DType any_dtype() { return dtype_from_code(pick({1, 2, 3, 4, 5, 6, 6, 6, 7, 15})); }

 private:
  std::mt19937 random_{1};
};

TEST_F(Primitives, ExpressionsReadAnyStridesAndBroadcast) {
  for (int round = 0; round < 60; ++round) {
    const Dims sizes = awkward_sizes(round % 5);
    Dims narrow(Ints(sizes).drop_front(round % 3 == 0 && !sizes.empty() ? 1 : 0));
    for (int64_t& size : narrow) size = pick({1, size});
    const Tensor a = scrambled(sizes, any_dtype());
    const Tensor b = scrambled(narrow, any_dtype());
    const DType dtype = any_dtype();
    const Tensor result = map(
        [&](Term x, Term y) {
          return select(x < 0, x.to(dtype) * y.to(dtype), x.to(dtype) + 2).to(dtype);
        },
        a, b);
    const Tensor dense = contiguous(a);
    for (const Dims& p : positions(sizes)) {
      ASSERT_EQ(at(result, p), at(a, p) < 0 ? at(a, p) * at(b, p) : at(a, p) + 2) << round;
      ASSERT_EQ(at(dense, p), at(a, p)) << round;
    }
  }
}

TEST_F(Primitives, SumsRunAlongAnyDimensions) {
  for (int round = 0; round < 60; ++round) {
    const Tensor input = scrambled(awkward_sizes(round % 5), any_dtype());
    const Tensor sums = reduce(Reduction::kSum, input, round / 4);
    std::vector<double> expected(sums.numel());
    for (const Dims& p : positions(input.sizes())) {
      int64_t index = 0;
      for (int64_t dim = 0; dim < sums.dim(); ++dim)
        index = index * sums.size(dim) + p[dim] % sums.size(dim);
      expected[index] += at(input, p);
    }
    auto next = expected.begin();
    for (const Dims& p : positions(sums.sizes())) ASSERT_EQ(at(sums, p), *next++) << round;
  }
}

TEST_F(Primitives, ProductsReadAnyStrides) {
  for (int round = 0; round < 40; ++round) {
    const Dims sizes = awkward_sizes(3);
    const int64_t batch = pick({1, 3});
    const DType dtype = dtype_from_code(pick({3, 4, 6, 6, 6, 7}));
    const Tensor left = scrambled({batch, sizes[0], sizes[1]}, dtype);
    const Tensor right = scrambled({batch, sizes[1], sizes[2]}, dtype);
    if (round % 2 == 0) right.storage().mark_constant();
    const Tensor result = matmul(left, right);
    for (const Dims& p : positions(result.sizes())) {
      double sum = 0;
      for (int64_t k = 0; k < sizes[1]; ++k)
        sum += at(left, {p[0], p[1], k}) * at(right, {p[0], k, p[2]});
      ASSERT_EQ(at(result, p), sum) << round;
    }
  }
}

TEST_F(Primitives, AWriteDropsWhatWasPackedFromAConstant) {
  const Tensor left = full({8, 4}, 1, DType::kFloat32, kCpu);
  const Tensor right = full({4, 8}, 2, DType::kFloat32, kCpu);
  right.storage().mark_constant();
  EXPECT_EQ(at(matmul(left, right), {0, 0}), 8);
  fill(right, 3);
  EXPECT_EQ(at(matmul(left, right), {0, 0}), 12);
}

TEST_F(Primitives, ViewsKnowTheirBaseAndShareItsWriteCount) {
  const Tensor base = empty({4}, DType::kFloat32, kCpu);
  const Tensor inner = view(view(base, {3}, {1}, 1), {2}, {1}, 2);
  EXPECT_EQ(inner.state().base.get(), &base.state());
  const uint64_t before = base.storage().version();
  fill(inner, 0);
  EXPECT_EQ(base.storage().version(), before + 1);
}

TEST_F(Primitives, ShapeRulesRunWithoutData) {
  const Tensor result =
      matmul(empty({2, 3}, DType::kFloat32, kMeta), empty({3, 5}, DType::kFloat32, kMeta));
  EXPECT_EQ(describe(result), "float32[2, 5] on meta");
  EXPECT_THROW(item(reduce(Reduction::kSum, result, 3)), MissingData);
  EXPECT_THROW(matmul(result, empty({5, 1}, DType::kFloat32, kCpu)), DeviceMismatch);
}

template <typename Exact>
constexpr std::pair<ScalarOp, Exact (*)(Exact)> kFunctionsOfOne[] = {
    {ScalarOp::kExp, std::exp},
    {ScalarOp::kTanh, std::tanh},
    {ScalarOp::kLog, std::log},
    {ScalarOp::kLog1p, std::log1p},
    {ScalarOp::kSin, std::sin},
    {ScalarOp::kCos, std::cos},
    {ScalarOp::kExpm1, std::expm1},
    {ScalarOp::kErf, std::erf},
    {ScalarOp::kErfc, std::erfc},
    {ScalarOp::kFloor, std::floor},
    {ScalarOp::kCeil, std::ceil},
    {ScalarOp::kTrunc, std::trunc},
    {ScalarOp::kRound, std::rint},
    {ScalarOp::kLog2, std::log2},
    {ScalarOp::kLog10, std::log10},
    {ScalarOp::kTan, std::tan},
    {ScalarOp::kAsin, std::asin},
    {ScalarOp::kAcos, std::acos},
    {ScalarOp::kAtan, std::atan},
    {ScalarOp::kSinh, std::sinh},
    {ScalarOp::kCosh, std::cosh},
    {ScalarOp::kAsinh, std::asinh},
    {ScalarOp::kAcosh, std::acosh},
    {ScalarOp::kAtanh, std::atanh},
    {ScalarOp::kSigmoid, [](Exact x) { return 1 / (1 + std::exp(-x)); }}};

TEST(VectorMath, IsAccurateOverAllDoubles) {
  std::vector<double> inputs{INFINITY, -INFINITY, NAN,    -0.0, 0,     1,
                             -1,       709.78,    709.79, -745, 5e-324};
  std::mt19937_64 engine(1);
  for (int i = 1; i < 5000; ++i) {
    inputs.push_back(std::bit_cast<double>(engine()));
    inputs.push_back(std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(engine), i % 30 - 8));
    inputs.push_back(i * i * std::numbers::pi / 2);
  }
  std::vector<double> outputs(inputs.size());
  for (const auto& [op, exact] : kFunctionsOfOne<long double>) {
    cpu::kernels().maps->double_map(op, cpu::NumberAt::kNeither)(
        outputs.data(), inputs.data(), nullptr, nullptr, std::ssize(inputs));
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto expected = static_cast<double>(exact(inputs[i]));
      if (outputs[i] == expected || (std::isnan(expected) && std::isnan(outputs[i]))) continue;
      ASSERT_NEAR(outputs[i], expected, std::abs(expected) * 0x1p-50 + 0x1p-1022)
          << to_string(op) << " of " << inputs[i];
    }
  }
}

TEST(VectorMath, AnActivationsOwnLoopGivesTheSameBitsInEveryLane) {
  const Tensor whole = map([](Term i) { return i.to(DType::kFloat32) / 37 - 9; }, iota(700, kCpu));
  for (const auto formula : {silu_of, gelu_of, tanh_gelu_of, hardswish_of}) {
    Expression expression;
    expression.finish(formula(expression.input(0, DType::kFloat32)));
    EXPECT_TRUE(cpu::find_activation(expression.nodes(), expression.nodes().size() - 1));
    const Tensor together = map(formula, whole);
    for (int64_t i = 0; i < whole.numel(); ++i) {
      ASSERT_EQ(together.data<float>()[i],
                item(map(formula, view(whole, {1}, {1}, i))).to_double());
    }
  }
}

TEST(VectorMath, IsAccurateOverAllFloats) {
  std::vector<float> inputs{INFINITY, -INFINITY, NAN,   -0.F, 88.72F,
                            88.73F,   -103.F,    3.92F, 1.F,  -1.F};
  // Next to the zeros of sine and cosine.
  for (int i = 1; i < 3000; ++i) inputs.push_back(static_cast<float>(i * std::numbers::pi / 2));
  for (uint64_t bits = 0; bits < UINT32_MAX; bits += 214741)
    inputs.push_back(std::bit_cast<float>(uint32_t(bits)));
  std::vector<float> outputs(inputs.size());
  for (const auto& [op, exact] : kFunctionsOfOne<double>) {
    cpu::kernels().maps->float_map(op, cpu::NumberAt::kNeither)(
        outputs.data(), inputs.data(), nullptr, nullptr, static_cast<int64_t>(inputs.size()));
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto expected = static_cast<float>(exact(inputs[i]));
      if (outputs[i] == expected || (std::isnan(expected) && std::isnan(outputs[i]))) continue;
      // Four units in the last place, and no promise within the subnormals.
      ASSERT_NEAR(outputs[i], expected, std::abs(expected) * 0x1p-21 + 0x1p-126)
          << to_string(op) << " of " << inputs[i];
    }
  }
}

template <typename T>
void check_functions_of_two(cpu::MapKernel (*find)(ScalarOp, cpu::NumberAt)) {
  using Exact = long double;
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0,
                        0.1,
                        0.5,
                        1,
                        2,
                        3,
                        7,
                        10,
                        37.7,
                        1e9,
                        INFINITY,
                        NAN,
                        Limits::max(),
                        Limits::denorm_min(),
                        1 + Limits::epsilon()};
  for (size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  const std::pair<ScalarOp, Exact (*)(Exact, Exact)> functions[] = {
      {ScalarOp::kPow, std::pow}, {ScalarOp::kAtan2, std::atan2}, {ScalarOp::kRem, std::fmod}};
  std::vector<T> outputs(values.size());
  for (const auto& [op, exact] : functions) {
    for (const T first : values) {
      const std::vector<T> firsts(values.size(), first);
      find(op, cpu::NumberAt::kNeither)(outputs.data(), firsts.data(), values.data(), nullptr,
                                        std::ssize(values));
      for (size_t i = 0; i < values.size(); ++i) {
        const Exact whole = exact(first, values[i]);
        const auto expected = static_cast<T>(whole);
        if (outputs[i] == expected || (std::isnan(expected) && std::isnan(outputs[i]))) continue;
        // What the type can hold comes out exactly.
        const T units = whole == expected ? 0 : 2;
        ASSERT_NEAR(outputs[i], expected,
                    units * (std::abs(expected) * Limits::epsilon() + Limits::denorm_min()))
            << to_string(op) << " of " << first << " and " << values[i];
      }
    }
  }
}

TEST(VectorMath, FunctionsOfTwoAreAccurate) {
  check_functions_of_two<float>(cpu::kernels().maps->float_map);
  check_functions_of_two<double>(cpu::kernels().maps->double_map);
}

}  // namespace
}  // namespace rl::prims
