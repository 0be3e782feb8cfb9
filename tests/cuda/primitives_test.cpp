#include "comparison.h"
#include "prims/indexing.h"
#include "prims/matmul.h"
#include "prims/ordering.h"
#include "prims/random.h"
#include "prims/reduction.h"

namespace rl::on_gpu {
namespace {

using prims::Reduction;
using prims::ScalarOp;
using prims::Selector;
using prims::Term;
using enum DType;

constexpr Reduction kReductions[] = {Reduction::kSum, Reduction::kProduct, Reduction::kMin,
                                     Reduction::kMax};
constexpr double kInf = std::numeric_limits<double>::infinity();

Tensor vector_of(std::initializer_list<Scalar> values, DType dtype) {
  Tensor tensor = prims::empty({std::ssize(values)}, dtype, kCpu);
  std::byte* next = tensor.data();
  for (const Scalar& value : values)
    value.store(dtype, std::exchange(next, next + item_size(dtype)));
  return tensor;
}

Tensor edge_values(DType dtype) {
  if (is_complex(dtype)) {
    return vector_of({0, 1, Scalar::complex(0.5, -2), Scalar::complex(-3e20, 1e20)}, dtype);
  }
  if (!is_floating(dtype))
    return vector_of({0, 1, -1, 2, -7, 63, 64, 200, INT64_MAX, INT64_MIN}, dtype);
  return vector_of({0.0, -0.0, 0.3, -0.5, 1, -1, 1.5, 2.5, 200.7, -65519.0, 65520.0, 6e-8, 1e-40,
                    3e9, -1e30, kInf, -kInf, std::nan("")},
                   dtype);
}

/// One kernel has every result, and its third input chooses among them.
Tensor each_of(const Tensors& x, const std::function<std::vector<Term>(Term, Term)>& results) {
  const auto formula = [&](Term a, Term b, Term which) {
    const std::vector<Term> terms = results(a, b);
    Term chosen = terms[0];
    for (size_t i = 1; i < terms.size(); ++i) chosen = select(equal(which, i), terms[i], chosen);
    return chosen;
  };
  const Tensor choices = prims::iota(prims::kScalarOpCount, x[0].device());
  return prims::map(formula, ops::unsqueeze(x[0], 1), x[1],
                    prims::view(choices, {choices.numel(), 1, 1}, {1, 1, 1}, 0));
}

TEST_F(Cuda, EveryScalarPrimitive) {
  for (const DType dtype : {kFloat32, kFloat64, kInt64, kBool, kComplex64, kComplex128}) {
    SCOPED_TRACE(to_string(dtype));
    const auto all_defined = [&](Term a, Term b) {
      std::vector<Term> terms;
      for (int code = int(ScalarOp::kFloor); code < int(ScalarOp::kSelect); ++code) {
        const auto op = static_cast<ScalarOp>(code);
        const bool divides = (op == ScalarOp::kDiv || op == ScalarOp::kRem) && !is_floating(dtype);
        const Term second = divides ? select(equal(b, 0), b.constant(3), b) : b;
        try {
          terms.push_back((operand_count(op) == 1 ? apply(op, a) : apply(op, a, second)).to(dtype));
        } catch (const Error&) {
          // It is not defined on this type.
        }
      }
      return terms;
    };
    compare(
        {edge_values(dtype), edge_values(dtype)},
        [&](const Tensors& x) { return each_of(x, all_defined); }, 8);
  }
}

TEST_F(Cuda, FormulasHoldMoreConstantsThanArgumentsCan) {
  for (const int last : {-5, 7}) {
    const auto formula = [&](Term a) {
      for (int i = 0; i < 300; ++i) a = a + i;
      return a * last;
    };
    compare({prims::iota(5, kCpu)}, [&](const Tensors& x) { return prims::map(formula, x[0]); });
  }
}

TEST_F(Cuda, EveryConversion) {
  constexpr DType kReals[] = {kUInt8,   kInt8,    kInt16, kInt32,   kInt64,
                              kFloat16, kFloat32, kBool,  kFloat64, kBFloat16};
  for (const DType from : kReals) {
    SCOPED_TRACE(to_string(from));
    const auto through_each = [&](Term a, Term) {
      std::vector<Term> terms;
      for (const DType to : kReals) terms.push_back(a.to(to).to(kFloat64));
      return terms;
    };
    compare({edge_values(from), edge_values(from)},
            [&](const Tensors& x) { return each_of(x, through_each); });
  }
}

TEST_F(Cuda, EveryHalfSurvivesWidening) {
  const Tensor bits = prims::convert_element_type(prims::iota(1 << 16, kCpu), kInt16);
  for (const DType dtype : {kFloat16, kBFloat16}) {
    compare({Tensor(bits.state().storage, dtype, bits.sizes(), bits.strides())},
            [&](const Tensors& x) {
              return prims::map([&](Term a) { return (a * 1.0009765625).to(dtype); }, x[0]);
            });
  }
}

TEST_F(Cuda, ExpressionsBroadcastInAnyLayout) {
  const auto work = [](const Tensors& x) {
    return prims::map([](Term a, Term b, Term c) { return (a * b + c.to(kFloat32)).to(kFloat16); },
                      x[0], x[1], prims::wrap_number(0.25));
  };
  for (int round = 0; round < 4; ++round) {
    compare({any({3, 5, 7}), any({5, 1})}, work);
    compare({any({2, 3, 2, 3, 2, 3}), any({3, 1, 3, 1, 3})}, work);
    // Large enough for vector loads, where the layout allows them.
    compare({any({65, 256}), any({256})}, work);
    compare({any({65, 256}), any({65, 1})}, work);
  }
}

TEST_F(Cuda, CopiesAndJoins) {
  for (const DType dtype : {kBool, kFloat16, kFloat32, kInt64, kComplex128}) {
    compare({any({3, 2, 5}, dtype), any({3, 0, 5}, dtype), any({3, 4, 5}, dtype)},
            [](const Tensors& x) {
              return prims::concatenate({x[0], x[1], x[2]}, 1);
            });
    const Tensor source = any({4, 3, 5}, dtype);
    expect_close(prims::device_put(source, kGpu), source);
    expect_close(mirrored(source), source);
  }
}

TEST_F(Cuda, Reductions) {
  const Dims shapes[] = {{}, {1}, {3, 5, 7}, {40000}, {3000, 12}, {9, 2, 1100}, {2, 3, 2, 3, 2, 3}};
  for (const Reduction reduction : kReductions) {
    for (const DType dtype : {kFloat32, kFloat16, kInt32, kBool}) {
      for (const Dims& sizes : shapes) {
        SCOPED_TRACE(fmt::format("{} {}{}", int(reduction), to_string(dtype), to_string(sizes)));
        if (sizes.size() > 4 && dtype != kFloat32) continue;
        const Tensor input = any(sizes, dtype, is_floating(dtype) ? 1.2 : 100);
        if (is_floating(dtype) && between(0, 2) == 0) spoil(input, NAN);
        for (const uint64_t dims : {uint64_t{1}, uint64_t{5}, ~uint64_t{0}}) {
          // The CPU adds a few floats at a time in float32, so it is the reference only in float64.
          const auto reduce = [&](const Tensors& x) {
            if (!is_floating(dtype) || !x[0].device().is_cpu())
              return prims::reduce(reduction, x[0], dims);
            const Tensor precise = prims::convert_element_type(x[0], DType::kFloat64);
            return prims::convert_element_type(prims::reduce(reduction, precise, dims), kFloat32);
          };
          compare({input}, reduce, 1);
        }
      }
    }
  }
  compare({any({3, 0})},
          [](const Tensors& x) { return prims::reduce(Reduction::kProduct, x[0], 2); });
}

TEST_F(Cuda, ArgReductionsFindTheFirst) {
  for (const Reduction reduction : {Reduction::kMin, Reduction::kMax}) {
    for (const Dims& sizes : {Dims{5, 7}, Dims{40000, 1}, Dims{3000, 12}}) {
      const Tensor ties = any(sizes, kInt8, 3);
      const Tensor floats = prims::convert_element_type(ties, kFloat32);
      const Tensor unbounded =
          prims::full(sizes, reduction == Reduction::kMin ? kInf : -kInf, kFloat32, kCpu);
      spoil(floats, NAN);
      spoil(floats, NAN);
      for (const Tensor& input : {ties, floats, unbounded}) {
        for (const int64_t dim : {0, 1}) {
          compare({input},
                  [&](const Tensors& x) { return prims::arg_reduce(reduction, x[0], dim); });
        }
      }
    }
  }
}

TEST_F(Cuda, Scans) {
  for (const Reduction reduction : kReductions) {
    for (const DType dtype : {kFloat32, kInt32}) {
      for (const Dims& sizes : {Dims{4, 9, 3}, Dims{2, 5000, 3}}) {
        const Tensor input = any(sizes, dtype, 1.5);
        for (const int64_t dim : {1, 2}) {
          compare(
              {input}, [&](const Tensors& x) { return prims::scan(reduction, x[0], dim); }, 1);
        }
      }
    }
  }
}

TEST_F(Cuda, SortsAreStable) {
  for (const int64_t length : {1, 127, 128, 129, 256, 257, 1500}) {
    for (const DType dtype : {kFloat16, kInt64}) {
      const Tensor input = prims::convert_element_type(any({2, length, 3}, kInt8, 20), dtype);
      if (is_floating(dtype)) spoil(input, NAN);
      for (const bool descending : {false, true}) {
        compare({input}, [&](const Tensors& x) { return prims::argsort(x[0], 1, descending); });
      }
    }
  }
}

TEST_F(Cuda, GathersAndScatters) {
  constexpr auto kWrap = prims::NegativeIndices::kWrap;
  for (const DType dtype : {kFloat32, kBFloat16, kInt8, kBool}) {
    const Tensor table = any({9, 5, 7}, dtype, 3);
    const Tensor rows = any({300, 1}, kInt64, 8, -9);
    const Tensor columns = any({300, between(0, 1) == 0 ? 1 : 5}, kInt64, 6);
    const auto selectors = [](const Tensors& x) {
      return std::vector{Selector::by(x[1]), Selector::along(1), Selector::by(x[2])};
    };
    compare({table, rows, columns}, [&](const Tensors& x) {
      return prims::gather(x[0], selectors(x), kWrap, {300, 5}, {1, 300});
    });
    for (int combine = 0; combine <= int(prims::Combine::kMax); ++combine) {
      // Exactly, although most elements are met several times.
      compare({table, rows, columns, any({300, 5}, dtype, 2)}, [&](const Tensors& x) {
        Tensor result = prims::clone(x[0]);
        prims::scatter_into(result, selectors(x), kWrap, x[3], prims::Combine(combine));
        return result;
      });
    }
  }
}

TEST_F(Cuda, Nonzero) {
  for (const Dims& sizes : {Dims{7}, Dims{5, 70, 3}}) {
    compare({any(sizes, kBool)}, [](const Tensors& x) { return prims::nonzero(x[0]); });
  }
}

TEST_F(Cuda, MatrixProducts) {
  const auto multiply = [](const Tensors& x) { return prims::matmul(x[0], x[1]); };
  const std::array<int64_t, 3> shapes[] = {{5, 0, 3},     {1, 3000, 2},  {7, 33, 9},   {70, 61, 65},
                                           {1, 600, 500}, {600, 500, 1}, {600, 1, 500}};
  for (const DType dtype : {kFloat32, kFloat64, kFloat16, kBFloat16, kInt32}) {
    for (const auto [m, k, n] : shapes) {
      SCOPED_TRACE(fmt::format("{} {} x {} x {}", to_string(dtype), m, k, n));
      const double roundings = item_size(dtype) == 2 ? 1 : 2 * std::sqrt(k) + k / 16.0;
      compare({any({2, 2, m, k}, dtype), any({2, 2, k, n}, dtype)}, multiply, roundings);
    }
  }
  const Tensor shared = ops::expand(any({1, 90, 80}), {3, 90, 80});
  compare({any({3, 70, 90}), shared}, multiply, 32);
}

TEST_F(Cuda, LargeStoragesGetWideIndices) {
  const int64_t far = (int64_t{1} << 32) + 8;
  const Tensor corners = prims::view(prims::empty({far + 3}, kUInt8, kGpu), {2, 3}, {far, 1}, 0);
  const Tensor values = any({2, 3}, kUInt8, 200, 0);
  prims::copy_into(corners, values);
  expect_close(corners, values);
  expect_close(prims::reduce(Reduction::kSum, corners, 1),
               prims::reduce(Reduction::kSum, values, 1));
}

TEST_F(Cuda, RandomBitsArePhilox) {
  prims::seed_generator(0);
  const Tensor on_cpu = prims::random_bits(4, prims::Draw::k64Bits, kCpu);
  prims::seed_generator(0);
  // The authors' known answer for a key and a counter of zero.
  const PooledVector<int64_t> first =
      prims::to_ints(prims::random_bits(2, prims::Draw::kSharedPair, kGpu));
  EXPECT_EQ(uint64_t(first[0]), 0xE169C58D6627E8D5);
  EXPECT_EQ(uint64_t(first[1]), 0x9B00DBD8BC57AC4C);
  const int64_t next = prims::to_ints(prims::random_bits(1, prims::Draw::k64Bits, kGpu))[0];
  EXPECT_TRUE(next != first[0] && next != first[3]);
  expect_close(prims::random_bits(4, prims::Draw::k64Bits, kCpu), on_cpu);
}

}  // namespace
}  // namespace rl::on_gpu
