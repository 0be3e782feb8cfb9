#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <random>

#include "prims/autograd/backward.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/indexing.h"
#include "prims/matmul.h"
#include "prims/memory.h"
#include "prims/reduction.h"

namespace rl::prims {
namespace {

/// Compares the first and second derivatives of a function with central differences in float64.
class Derivatives : public testing::Test {
 protected:
  using Function = std::function<Tensor(const Tensor&)>;

  Tensor between(Ints sizes, double low, double high) {
    Tensor tensor = empty(sizes, DType::kFloat64, kCpu);
    std::uniform_real_distribution<double> uniform(low, high);
    for (int64_t i = 0; i < tensor.numel(); ++i) tensor.data<double>()[i] = uniform(random_);
    return tensor;
  }

  void check(const Function& function, const Tensor& x) {
    const Tensor weights = between(as_reals(function(x)).sizes(), -1, 1);
    // The sine keeps the second derivative of a linear function from vanishing.
    const Function loss = [&](const Tensor& at) {
      return weighted(map([](Term y) { return apply(ScalarOp::kSin, y); }, as_reals(function(at))),
                      weights);
    };
    check_slope(loss, x);
    const Tensor direction = between(x.sizes(), -1, 1);
    check_slope([&](const Tensor& at) { return weighted(gradient(loss, at), direction); }, x);
  }

  /// The rows of a matrix, or of a batch of them.
  static Tensor row(const Tensor& x, int64_t index) {
    return view(x, x.sizes().drop_front(1), x.strides().drop_front(1),
                x.offset() + index * x.stride(0));
  }

 private:
  static Tensor as_reals(const Tensor& y) { return is_complex(y.dtype()) ? as_pairs(y) : y; }

  static Tensor weighted(const Tensor& values, const Tensor& weights) {
    return reduce(Reduction::kSum, map([](Term a, Term b) { return a * b; }, values, weights),
                  ~0ULL);
  }

  static Tensor gradient(const Function& loss, const Tensor& x) {
    const Tensor value = loss(x);
    if (!requires_grad(value)) return full(x.sizes(), 0, x.dtype(), kCpu);
    return gradients_of({{value}, {Tensor()}, true, true}, {x})[0];
  }

  static Tensor leaf(const Tensor& x, int64_t index = 0, double step = 0) {
    Tensor moved = clone(x);
    moved.data<double>()[index] += step;
    set_requires_grad(moved, true);
    return moved;
  }

  static void check_slope(const Function& loss, const Tensor& x) {
    constexpr double kStep = 1e-6;
    const Tensor slopes = contiguous(gradient(loss, leaf(x)));
    for (int64_t i = 0; i < x.numel(); ++i) {
      const double rise =
          item(loss(leaf(x, i, kStep))).to_double() - item(loss(leaf(x, i, -kStep))).to_double();
      const double expected = rise / (2 * kStep);
      ASSERT_NEAR(slopes.data<double>()[i], expected, 1e-6 * (1 + std::abs(expected)))
          << "element " << i;
    }
  }

  std::mt19937 random_{1};
};

bool gives_numbers_of(ScalarOp op, DType dtype) {
  Expression expression;
  const Term x = expression.input(0, dtype);
  try {
    return expression.apply(op, SmallVector<Term, 2>(operand_count(op), x)).dtype() != DType::kBool;
  } catch (const Error&) {
    return false;
  }
}

TEST_F(Derivatives, EveryScalarFunction) {
  int checked = 0;
  for (int code = static_cast<int>(ScalarOp::kFloor); code < static_cast<int>(ScalarOp::kSelect);
       ++code) {
    const auto op = static_cast<ScalarOp>(code);
    SCOPED_TRACE(to_string(op));
    const auto formula = [op](Term a, Term b) {
      return operand_count(op) == 1 ? apply(op, a) : apply(op, a, b);
    };
    const Function of_rows = [&](const Tensor& x) { return map(formula, row(x, 0), row(x, 1)); };
    if (gives_numbers_of(op, DType::kFloat64)) {
      const double low = op == ScalarOp::kAcosh ? 1.1 : 0.1;
      check(of_rows, between({2, 3}, low, low + 0.8));
      ++checked;
    }
    if (gives_numbers_of(op, DType::kComplex128)) {
      check([&](const Tensor& x) { return of_rows(as_complex(x)); }, between({2, 3, 2}, -1.2, 1.2));
      ++checked;
    }
  }
  EXPECT_GT(checked, 60);
}

TEST_F(Derivatives, SelectionAndBroadcasting) {
  const auto formula = [](Term a, Term b) {
    return select(a < b, apply(ScalarOp::kAbs, a) * b, b - a);
  };
  check([&](const Tensor& x) { return map(formula, x, row(x, 1)); }, between({3, 4}, -1, 1));
}

TEST_F(Derivatives, ViewsThatReorderRepeatAndOverlap) {
  for (const Dims& strides : {Dims{3, 1}, Dims{1, 2}, Dims{0, 2}, Dims{1, 1}, Dims{0, 0}}) {
    check([&](const Tensor& x) { return view(x, {2, 3}, strides, 1); }, between({8}, -1, 1));
    check(
        [&](const Tensor& x) {
          return view(view(x, {2, 3}, strides, 1), {2}, {strides[1]}, 1);
        },
        between({8}, -1, 1));
  }
}

TEST_F(Derivatives, WritesThroughViews) {
  const Function overwrite = [](const Tensor& x) {
    Tensor work = clone(x);
    copy_into(row(work, 1), row(row(x, 0), 2));
    return work;
  };
  check(overwrite, between({2, 3, 2}, -1, 1));
  const Function mix_parts = [](const Tensor& x) {
    const Tensor numbers = clone(as_complex(x));
    copy_into(imaginary_part(row(numbers, 0)), real_part(row(as_complex(x), 1)));
    Tensor pairs = clone(x);
    copy_into(row(as_complex(pairs), 1), conjugated(row(numbers, 0)));
    return pairs;
  };
  check(mix_parts, between({2, 3, 2}, -1, 1));
}

TEST_F(Derivatives, ConcatenationAndProducts) {
  const Function multiply = [](const Tensor& x) {
    return matmul(concatenate({row(x, 0), row(x, 1)}, 0), row(x, 1));
  };
  check(multiply, between({2, 3, 3}, -1, 1));
  check([&](const Tensor& x) { return multiply(as_complex(x)); }, between({2, 2, 2, 2}, -1, 1));
}

TEST_F(Derivatives, ReductionsAndScans) {
  for (const Reduction reduction :
       {Reduction::kSum, Reduction::kProduct, Reduction::kMin, Reduction::kMax}) {
    const Tensor x = between({3, 5, 2}, -1.5, 1.5);
    if (reduction == Reduction::kProduct)
      x.data<double>()[2] = x.data<double>()[6] = x.data<double>()[13] = 0;
    check([&](const Tensor& at) { return reduce(reduction, at, 0b010); }, x);
    if (reduction >= Reduction::kMin) continue;
    check([&](const Tensor& at) { return scan(reduction, at, 1); }, x);
    check([&](const Tensor& at) { return scan(reduction, as_complex(at), 1); }, x);
    check([&](const Tensor& at) { return reduce(reduction, as_complex(at), 0b01); }, x);
  }
}

TEST_F(Derivatives, GatherAndScatter) {
  const Tensor repeating = from_ints({2, 0, 2, 2, 0});
  check(
      [&](const Tensor& x) {
        return gather(x, {Selector::by(repeating)}, NegativeIndices::kRefuse, {5}, {1});
      },
      between({4}, -1, 1));
  for (const Combine combine :
       {Combine::kReplace, Combine::kAdd, Combine::kMultiply, Combine::kMin, Combine::kMax}) {
    // Which of several values replaces an element is unspecified in PyTorch, so each has a
    // gradient.
    const Tensor places = combine == Combine::kReplace ? from_ints({5, 0, 2, 3, 1}) : repeating;
    const Function scatter = [&](const Tensor& x) {
      Tensor work = clone(row(x, 0));
      scatter_into(work, {Selector::by(places)}, NegativeIndices::kRefuse, view(x, {5}, {1}, 6),
                   combine);
      return work;
    };
    const Tensor x = between({2, 6}, -1, 1);
    check(scatter, x);
    x.data<double>()[6] = 0;
    check(scatter, x);
  }
}

/// Most steps add one and save nothing. In each hundred, one saves its input and one its result.
Tensor end_of_long_tape(const Tensor& x) {
  const auto expression_of = [](Term (*formula)(Term)) {
    Expression expression;
    expression.finish(formula(expression.input(0, DType::kFloat64)));
    return expression;
  };
  const Expression increment = expression_of([](Term a) { return a + 1; });
  const Expression square = expression_of([](Term a) { return a * a; });
  const Expression root = expression_of([](Term a) { return apply(ScalarOp::kSqrt, a); });
  Tensor y = x;
  for (int step = 0; step < 1'000'000; ++step) {
    y = evaluate(step % 100 == 0 ? square : step % 100 == 1 ? root : increment, {y});
  }
  return y;
}

TEST(Tape, AMillionStepsRunAndAreFreedOnASmallStack) {
  const auto work = [](void* slope) -> void* {
    const Tensor x = full({}, 0.5, DType::kFloat64, kCpu);
    set_requires_grad(x, true);
    // The graph is retained, so that the saved tensors are still there when it is freed.
    const Tensor gradient = gradients_of({{end_of_long_tape(x)}, {Tensor()}, true, false}, {x})[0];
    *static_cast<double*>(slope) = item(gradient).to_double();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, size_t{512} << 10), 0);
  pthread_t thread;
  double slope = 0;
  ASSERT_EQ(pthread_create(&thread, &attributes, work, &slope), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_NEAR(slope, 1, 1e-8);
}

}  // namespace
}  // namespace rl::prims
