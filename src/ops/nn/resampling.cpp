#include "ops/nn/resampling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "prims/memory.h"
#include "prims/reduction.h"

// Coordinates are computed in the tensor's own compute type `Real`, since rounding decides which
// pixels are read.
namespace rl::ops::nn {
namespace {

/// The weights of the consecutive inputs that make one output.
struct Taps {
  int64_t first = 0;
  SmallVector<double, 8> weights;
};

/// The distance between two outputs, in inputs.
template <typename Real>
Real spacing(const Resampling& axis) {
  if (axis.align_corners) return axis.to > 1 ? Real(axis.from - 1) / Real(axis.to - 1) : 0;
  return axis.scale > 0 ? Real(1 / *axis.scale) : Real(axis.from) / Real(axis.to);
}

/// Rounds towards zero, into [0, last].
int64_t clamped(double position, int64_t last) {
  return position > 0 ? (position < double(last) ? static_cast<int64_t>(position) : last) : 0;
}

template <typename Real>
int64_t nearest_input(const Resampling& axis, bool is_exact, int64_t output) {
  const Real step = spacing<Real>(axis);
  const auto position =
      static_cast<float>(is_exact ? step * (Real(output) + 0.5) : step * Real(output));
  return clamped(position, axis.from - 1);
}

template <typename Real>
Taps interpolating_taps(const Resampling& axis, bool is_cubic, int64_t output) {
  const Real step = spacing<Real>(axis);
  const Real position = axis.align_corners ? step * Real(output)
                                           : std::fma(step, Real(output) + Real(0.5), Real(-0.5));
  const int64_t left = is_cubic && position < 0 ? -1 : clamped(position, axis.from - 1);
  const Real t = std::clamp<Real>(position - Real(left), 0, 1);
  const Real linear[] = {1 - t, t};
  const Real cubic[] = {cubic_far(t + 1, kCubicSlope), cubic_near(t, kCubicSlope),
                        cubic_near(1 - t, kCubicSlope), cubic_far(2 - t, kCubicSlope)};
  int64_t input = is_cubic ? left - 1 : left;
  Taps taps{std::max<int64_t>(input, 0)};
  // Taps beyond an edge add to the edge's weight.
  for (const Real weight : is_cubic ? Span<Real>(cubic, 4) : Span<Real>(linear, 2)) {
    taps.weights.resize(std::clamp<int64_t>(input++, 0, axis.from - 1) - taps.first + 1);
    taps.weights.back() += weight;
  }
  return taps;
}

/// How many inputs an antialiasing filter reaches to either side, before it widens.
int filter_reach(Filter filter) {
  if (filter == Filter::kLanczos) return 3;
  return filter == Filter::kCubicAntialiased ? 2 : 1;
}

double filter_weight(Filter filter, double distance) {
  const int reach = filter_reach(filter);
  if (distance >= reach) return 0;
  if (filter == Filter::kLinearAntialiased) return 1 - distance;
  if (filter == Filter::kCubicAntialiased) {
    return distance < 1 ? cubic_near(distance, -0.5) : cubic_far(distance, -0.5);
  }
  const double angle = std::numbers::pi * distance;
  return angle == 0 ? 1 : reach * std::sin(angle) * std::sin(angle / reach) / (angle * angle);
}

template <typename Real>
Taps antialiased_taps(const Resampling& axis, Filter filter, int64_t output) {
  const Real step = spacing<Real>(axis);
  const Real widening = std::max<Real>(step, 1);
  const Real support = Real(filter_reach(filter)) * widening;
  const Real centre = step * (Real(output) + Real(0.5));
  Taps taps{clamped(centre - support + 0.5, axis.from - 1)};
  double total = 0;
  for (int64_t input = taps.first; input < clamped(centre + support + 0.5, axis.from); ++input) {
    const double distance = std::abs((Real(input) - centre + 0.5) / widening);
    const double weight = filter_weight(filter, distance);
    taps.weights.push_back(weight);
    total += weight;
  }
  for (double& weight : taps.weights) weight = total != 0 ? weight / total : weight;
  return taps;
}

template <typename Real>
Taps taps_of(const Resampling& axis, Filter filter, int64_t output) {
  const bool is_cubic = filter == Filter::kCubic;
  return filter >= Filter::kLinearAntialiased ? antialiased_taps<Real>(axis, filter, output)
                                              : interpolating_taps<Real>(axis, is_cubic, output);
}

/// Tensors [taps, outputs] on the host.
struct Table {
  Tensor is_used;
  Tensor positions;
  Tensor weights;
  double heaviest = 0;
};

Table make_table(int64_t outputs, FunctionRef<Taps(int64_t)> taps_of) {
  const Tensor counts =
      tabulate(outputs, kCpu, [&](int64_t i) { return taps_of(i).weights.size(); });
  const int64_t most = *std::max_element(counts.data<int64_t>(), counts.data<int64_t>() + outputs);
  Table table{prims::map([](Term k, Term n) { return k < n; },
                         unsqueeze(prims::iota(most, kCpu), 1), counts),
              prims::full({most, outputs}, 0, DType::kInt64, kCpu),
              prims::full({most, outputs}, 0, DType::kFloat64, kCpu)};
  for (int64_t i = 0; i < outputs; ++i) {
    const Taps taps = taps_of(i);
    for (size_t k = 0; k < taps.weights.size(); ++k) {
      table.positions.data<int64_t>()[k * outputs + i] = taps.first + k;
      table.weights.data<double>()[k * outputs + i] = taps.weights[k];
      table.heaviest = std::max(table.heaviest, taps.weights[k]);
    }
  }
  return table;
}

Tensor weighted_sum(const Tensor& input, int64_t dim, const Table& table, const Tensor& weights) {
  const auto spread = [&](const Tensor& t) {
    return placed_at(prims::device_put(t, input.device()), dim, input.dim() + 1);
  };
  const auto weigh = [](Term x, Term weight, Term is_used) {
    return select(is_used, x * weight, weight);
  };
  // A few taps are added as they are weighed.
  if (const int64_t taps = weights.size(0); taps <= 4 && is_floating(input.dtype())) {
    const Tensor positions = prims::device_put(table.positions, input.device());
    const Tensor factors[] = {spread(weights), spread(table.is_used)};
    prims::Expression sum;
    SmallVector<Tensor, 12> tensors;
    const auto term_of = [&](const Tensor& tensor) {
      tensors.push_back(tensor);
      return sum.input(tensors.size() - 1, tensor.dtype());
    };
    std::optional<Term> total;
    for (int64_t k = 0; k < taps; ++k) {
      const Term x = term_of(take_along(input, dim, select(positions, 0, k)));
      const Term weight = term_of(select(factors[0], dim, k));
      const Term term = weigh(x, weight, term_of(select(factors[1], dim, k)));
      total = total ? *total + term : term;
    }
    sum.finish(*total);
    SmallVector<Operand, 12> operands;
    for (const Tensor& tensor : tensors) operands.push_back(tensor);
    return prims::evaluate(sum, operands);
  }
  const Tensor terms =
      prims::map(weigh, take_along(input, dim, prims::device_put(table.positions, input.device())),
                 spread(weights), spread(table.is_used));
  return squeeze(prims::reduce(prims::Reduction::kSum, terms, dim_bits(dim, dim + 1)), dim);
}

/// Bytes are weighed in fixed point, with as many fraction bits as 16-bit weights leave room for.
Tensor resample_bytes(const Tensor& input, int64_t dim, const Table& table) {
  int bits = 1;
  while (bits < 22 && std::ldexp(table.heaviest, bits + 1) + 0.5 < (1 << 15)) ++bits;
  const auto to_fixed = [&](Term weight) {
    return (weight * (1 << bits) + apply(ScalarOp::kCopySign, 0.5, weight)).to(DType::kInt64);
  };
  const auto to_byte = [&](Term sum) {
    const Term rounded = apply(ScalarOp::kShiftRight, sum + (1 << (bits - 1)), bits);
    return minimum(maximum(rounded, 0), UINT8_MAX).to(DType::kUInt8);
  };
  return prims::map(to_byte, weighted_sum(input, dim, table, prims::map(to_fixed, table.weights)));
}

}  // namespace

Tensor resample(const Tensor& input, int64_t dim, Filter filter, const Resampling& axis) {
  const bool is_bytes = input.dtype() == DType::kUInt8;
  const bool is_nearest = filter <= Filter::kNearestExact;
  const bool heeds_scale = axis.scale && (is_nearest || (filter == Filter::kCubic && !is_bytes));
  if (axis.from == axis.to && !heeds_scale) return input;
  const bool is_precise = input.dtype() == DType::kFloat64 || (is_bytes && !is_nearest);
  if (is_nearest) {
    const auto position = [&](int64_t i) {
      return (is_precise ? nearest_input<double>
                         : nearest_input<float>)(axis, filter == Filter::kNearestExact, i);
    };
    return take_along(input, dim, tabulate(axis.to, input.device(), position));
  }
  const Table table = make_table(axis.to, [&](int64_t i) {
    return (is_precise ? taps_of<double> : taps_of<float>)(axis, filter, i);
  });
  if (is_bytes) return resample_bytes(input, dim, table);
  return weighted_sum(input, dim, table,
                      prims::convert_element_type(table.weights, compute_dtype(input.dtype())));
}

}  // namespace rl::ops::nn
