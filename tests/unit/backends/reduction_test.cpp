#include "backends/kernel_properties.h"

#include "prims/normalization.h"
#include "prims/reduction.h"

namespace rl::properties {
namespace {

using prims::Reduction;

/// The elements of each line along `dim`, the lines in order.
std::vector<std::vector<double>> lines_of(Tensor tensor, int64_t dim) {
  for (; dim + 1 < tensor.dim(); ++dim) tensor = ops::transpose(tensor, dim, dim + 1);
  const Tensor dense = prims::contiguous(precise(tensor));
  std::vector<std::vector<double>> lines;
  for (int64_t at = 0; at < dense.numel(); at += dense.size(-1))
    lines.emplace_back(dense.data<double>() + at, dense.data<double>() + at + dense.size(-1));
  return lines;
}

void assert_near(double actual, double expected, double tolerance) {
  RC_ASSERT(actual == expected || std::abs(actual - expected) <= tolerance ||
            (std::isnan(actual) && std::isnan(expected)));
}

Tensor any_lines(DType dtype) {
  Dims sizes{between(1, 2), awkward(33), awkward(33)};
  if (one_in(3)) sizes = one_in(2) ? Dims{1, awkward(3), awkward(2305)} : Dims{1, awkward(65), 65};
  const Tensor values = any_tensor(sizes, 100);
  return prims::convert_element_type(is_floating(dtype) ? sometimes_spoiled(values) : values,
                                     dtype);
}

TEST(ReductionKernels, SumsAndExtremes) {
  check_property(80, [] {
    const Tensor input =
        any_lines(*rc::gen::element(DType::kFloat32, DType::kFloat64, DType::kFloat16,
                                    DType::kInt64, DType::kInt32, DType::kInt16, DType::kUInt8));
    const int64_t dim = between(0, 2);
    const Reduction extreme = one_in(2) ? Reduction::kMax : Reduction::kMin;
    const auto sums = lines_of(prims::reduce(Reduction::kSum, input, 1U << dim), dim);
    const auto bests = lines_of(prims::reduce(extreme, input, 1U << dim), dim);
    const auto places = lines_of(prims::arg_reduce(extreme, input, dim), dim);
    const auto running = lines_of(prims::scan(Reduction::kSum, input, dim), dim);
    const auto lines = lines_of(input, dim);
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::vector<double>& line = lines[i];
      double sum = 0;
      size_t best = 0;
      for (size_t k = 0; k < line.size(); ++k) {
        sum += line[k];
        const bool yields =
            extreme == Reduction::kMax ? line[k] <= line[best] : line[k] >= line[best];
        if (!yields && !std::isnan(line[best])) best = k;
      }
      const double tolerance = 256 * FLT_EPSILON * static_cast<double>(line.size());
      assert_near(sums[i][0], sum, tolerance);
      assert_near(running[i].back(), sum, tolerance);
      assert_near(bests[i][0], line[best], 0);
      assert_near(places[i][0], static_cast<double>(best), 0);
    }
  });
}

TEST(ReductionKernels, MomentsAndSoftmax) {
  check_property(50, [] {
    const Tensor input = any_lines(one_in(2) ? DType::kFloat32 : DType::kFloat64);
    const int64_t dim = between(0, 2);
    const auto spreads = lines_of(prims::fused::moments(input, 1U << dim).spread, dim);
    const auto shares = lines_of(prims::fused::softmax(input, false, dim), dim);
    const auto lines = lines_of(input, dim);
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::vector<double>& line = lines[i];
      const double top = *std::max_element(line.begin(), line.end());
      double mean = 0;
      double powers = 0;
      double spread = 0;
      for (const double x : line) mean += x / static_cast<double>(line.size());
      for (const double x : line) powers += std::exp(x - top);
      for (const double x : line) spread += (x - mean) * (x - mean);
      assert_near(spreads[i][0], spread, 1e-10 * spread);
      assert_near(shares[i].back(), std::exp(line.back() - top) / powers, 16 * FLT_EPSILON);
    }
  });
}

TEST(ReductionKernels, Distances) {
  check_property(30, [] {
    const int64_t dimensions = awkward(49);
    const Tensor points = any_tensor({awkward(7), dimensions});
    const Tensor others = sometimes_spoiled(any_tensor({awkward(129), dimensions}));
    const double order = *rc::gen::element(1.0, 2.0, double{INFINITY});
    const Tensor gaps = prims::map([](prims::Term a, prims::Term b) { return a - b; },
                                   ops::unsqueeze(precise(points), 1), precise(others));
    assert_close(
        prims::fused::distances(points, others, order),
        call("aten::linalg_vector_norm", {gaps, order, make_int_list({2}), false, Value()}),
        4.0 * static_cast<double>(dimensions));
  });
}

}  // namespace
}  // namespace rl::properties
