#include "backends/cpu/mixing/mixing_tables.h"

#include <algorithm>

#include "base/checked.h"
#include "base/pacer.h"

namespace rl::cpu {
namespace {

template <typename T>
void add_weights(TapTable& table, const prims::MixedAxis& axis, double heaviest, Region& region) {
  const std::span all = region.array<T>(checked_mul(axis.to, table.most));
  table.weights = all.data();
  table.fraction_bits = prims::fraction_bits(heaviest);
  prims::TapWeights weights;
  Pacer pacer;
  for (int64_t i = 0; i < axis.to; ++i) {
    pacer.count(table.most);
    axis.taps(i, weights);
    // An axis with no filter has one tap, and keeps it whole.
    weights.resize(table.most, 1);
    std::transform(weights.begin(), weights.end(), &all[i * table.most], [&](double weight) {
      return std::is_integral_v<T> ? T(prims::to_fixed_point(weight, table.fraction_bits))
                                   : T(weight);
    });
  }
}

/// Those around the middle.
void find_regular_outputs(TapTable& table, int64_t outputs) {
  if (outputs < 2) return;
  const prims::Taps* const taps = table.taps;
  int64_t begin = (outputs - 1) / 2;
  int64_t end = begin + 1;
  table.stride = taps[end].first - taps[begin].first;
  if (table.stride < 1) return;
  const auto follows = [&](int64_t i) {
    return taps[i].count == taps[i - 1].count && taps[i].first == taps[i - 1].first + table.stride;
  };
  while (begin > 0 && follows(begin)) --begin;
  while (end < outputs && follows(end)) ++end;
  table.regular_begin = begin;
  table.regular_end = end;
}

bool has_one_divisor(const prims::MixedAxis& axis) {
  const int64_t first = axis.divisor(0);
  for (int64_t i = 1; i < axis.to; ++i) {
    if (axis.divisor(i) != first) return false;
  }
  return true;
}

/// The product of the axes' divisors at each of their outputs, `repeats` times in a row.
template <typename T>
std::span<T> divisor_products(Span<prims::MixedAxis> axes, int64_t repeats, Region& region) {
  int64_t count = repeats;
  for (const prims::MixedAxis& axis : axes) count *= axis.to;
  const std::span products = region.array<T>(count);
  std::fill_n(products.begin(), repeats, 1);
  int64_t filled = repeats;
  for (size_t a = axes.size(); a-- > 0; filled *= axes[a].to) {
    for (int64_t i = axes[a].to; i-- > 0;) {
      const auto divisor = static_cast<T>(axes[a].divisor(i));
      for (int64_t j = 0; j < filled; ++j) products[i * filled + j] = products[j] * divisor;
    }
  }
  return products;
}

}  // namespace

TapTable tap_table(const prims::MixedAxis& axis, bool is_weighted, DType dtype, Region& region) {
  const std::span taps = region.array<prims::Taps>(axis.to);
  TapTable table{.taps = taps.data(), .step = axis.step(), .least = INT64_MAX, .most = 1};
  prims::TapWeights weights;
  double heaviest = 0;
  Pacer pacer;
  for (int64_t i = 0; i < axis.to; ++i) {
    taps[i] = axis.taps(i, weights);
    pacer.count(1 + std::ssize(weights));
    table.least = std::min(table.least, taps[i].count);
    table.most = std::max(table.most, taps[i].count);
    for (const double weight : weights) heaviest = std::max(heaviest, weight);
  }
  if (!is_weighted) {
    find_regular_outputs(table, axis.to);
  } else if (dtype == DType::kUInt8) {
    add_weights<int32_t>(table, axis, heaviest, region);
  } else {
    (dtype == DType::kFloat64 ? add_weights<double> : add_weights<float>)(table, axis, heaviest,
                                                                          region);
  }
  return table;
}

template <typename T>
Divisors<T>::Divisors(Span<prims::MixedAxis> axes, int64_t channels, Region& region) {
  if (std::all_of(axes.begin(), axes.end(), has_one_divisor)) {
    for (const prims::MixedAxis& axis : axes) common *= static_cast<T>(axis.divisor(0));
    return;
  }
  constexpr int64_t kShortRow = 64;
  int64_t row = channels;
  for (const prims::MixedAxis& axis : axes.drop_front(1)) row *= axis.to;
  if (row >= kShortRow) rows = divisor_products<T>(axes.first(1), 1, region);
  columns = divisor_products<T>(axes.drop_front(rows.empty() ? 0 : 1), channels, region);
}

template struct Divisors<float>;
template struct Divisors<double>;

}  // namespace rl::cpu
