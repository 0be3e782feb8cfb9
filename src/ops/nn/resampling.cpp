#include "ops/nn/resampling.h"

#include <algorithm>

#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "prims/memory.h"
#include "prims/reduction.h"

namespace rl::ops::nn {
namespace {

/// Tensors [taps, outputs] on the host.
struct Table {
  Tensor is_used;
  Tensor positions;
  Tensor weights;
  double heaviest = 0;
};

Table make_table(const prims::MixedAxis& axis) {
  const int64_t outputs = axis.to;
  const Tensor counts = tabulate(outputs, kCpu, [&](int64_t i) { return axis.taps(i).count; });
  const int64_t most = *std::max_element(counts.data<int64_t>(), counts.data<int64_t>() + outputs);
  Table table{prims::map([](Term k, Term n) { return k < n; },
                         unsqueeze(prims::iota(most, kCpu), 1), counts),
              prims::full({most, outputs}, 0, DType::kInt64, kCpu),
              prims::full({most, outputs}, 0, DType::kFloat64, kCpu)};
  for (int64_t i = 0; i < outputs; ++i) {
    prims::TapWeights weights;
    const prims::Taps taps = axis.taps(i, weights);
    for (size_t k = 0; k < weights.size(); ++k) {
      table.positions.data<int64_t>()[k * outputs + i] = taps.first + k;
      table.weights.data<double>()[k * outputs + i] = weights[k];
      table.heaviest = std::max(table.heaviest, weights[k]);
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

Tensor resample_bytes(const Tensor& input, int64_t dim, const Table& table) {
  const int bits = prims::fraction_bits(table.heaviest);
  const auto* const weights = table.weights.data<double>();
  const Tensor fixed = tabulate(table.weights.numel(), kCpu,
                                [&](int64_t i) { return prims::to_fixed_point(weights[i], bits); });
  const auto to_byte = [&](Term sum) {
    const Term rounded = apply(ScalarOp::kShiftRight, sum + (1 << (bits - 1)), bits);
    return minimum(maximum(rounded, 0), UINT8_MAX).to(DType::kUInt8);
  };
  return prims::map(to_byte, weighted_sum(input, dim, table, view(fixed, table.weights.sizes())));
}

}  // namespace

Tensor resample(const Tensor& input, int64_t dim, const prims::MixedAxis& axis) {
  if (prims::is_nearest(std::get<prims::rule::Resampling>(axis.rule).filter)) {
    const auto position = [&](int64_t i) { return axis.taps(i).first; };
    return take_along(input, dim, tabulate(axis.to, input.device(), position));
  }
  const Table table = make_table(axis);
  if (input.dtype() == DType::kUInt8) return resample_bytes(input, dim, table);
  return weighted_sum(input, dim, table,
                      prims::convert_element_type(table.weights, compute_dtype(input.dtype())));
}

}  // namespace rl::ops::nn
