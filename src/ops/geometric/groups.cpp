#include "ops/geometric/groups.h"

#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/sparse/segments.h"
#include "prims/autograd/tape.h"

namespace rl::ops::geometric {
namespace {

using prims::Combine;

Dims grouped_sizes(Ints sizes, const Groups& groups) {
  Dims grouped(sizes);
  grouped[groups.dim] = groups.count;
  return grouped;
}

Tensor means_of(const Tensor& sums, const Tensor& counts, bool floors) {
  const Tensor divisors = maximum(counts, 1);
  if (floors && !is_inexact(sums.dtype()))
    return prims::convert_element_type(floor_divide(sums, divisors), sums.dtype());
  return prims::map(
      [](Term sum, Term count) {
        return (sum / count.to(compute_dtype(sum.dtype()))).to(sum.dtype());
      },
      sums, divisors);
}

Tensor members_of(const Groups& groups, int64_t length) {
  Dims sizes(groups.index.sizes());
  sizes[groups.dim] = length;
  const Device device = groups.index.device();
  Tensor counts = zeros(grouped_sizes(sizes, groups), DType::kInt64, device);
  sparse::meet_along(counts, groups.dim, groups.index,
                     expand(full({}, 1, DType::kInt64, device), sizes), Combine::kAdd);
  return counts;
}

Folded extremes_of(Combine combine, const Tensor& source, const Groups& groups,
                   const Tensor& initial) {
  const auto [lowest, highest] = finite_range(source.dtype());
  const Scalar bound = combine == Combine::kMax ? lowest : highest;
  const Tensor start = initial.defined() ? prims::detached(initial)
                                         : full({}, bound, source.dtype(), source.device());
  const Scalar loser = (combine == Combine::kMax ? -1 : 1) * HUGE_VAL;
  const auto or_loser = [&](Term x) {
    return select(is_nan(x), x.constant(loser), x).to(x.dtype());
  };
  const Tensor contenders =
      is_floating(source.dtype()) ? prims::map(or_loser, prims::detached(source)) : source;
  const Tensor extremes =
      sparse::extremes_along(expand(start, grouped_sizes(source.sizes(), groups)), groups.dim,
                             groups.index, contenders, combine);
  const Tensor firsts =
      sparse::first_positions(extremes, groups.dim, groups.index, contenders, false);
  const Tensor positions = prims::map(
      [&](Term first, Term extreme, Term old) {
        return select(equal(extreme, old), first.constant(source.size(groups.dim)), first);
      },
      firsts, extremes, start);
  const Tensor values =
      initial.defined() ? extremes : where(eq(extremes, start), new_zeros(source, {}), extremes);
  return {sparse::traced_to(values, source, groups.dim, positions), positions};
}

}  // namespace

Fold fold_named(std::string_view name) {
  const auto has = [&](std::string_view word) { return name.find(word) != name.npos; };
  if (has("_min") || has("_max")) return has("_min") ? Fold::kMin : Fold::kMax;
  return has("_mean") ? Fold::kMean : has("_mul") ? Fold::kProduct : Fold::kSum;
}

Folded fold_groups(Fold fold, const Tensor& source, const Groups& groups, const Tensor& initial,
                   bool floors) {
  const Dims sizes = grouped_sizes(source.sizes(), groups);
  RL_CHECK(
      !initial.defined() || (initial.sizes() == Ints(sizes) && initial.dtype() == source.dtype()),
      "out must match {} in dtype and in every other dimension, but got {}", describe(source),
      describe(initial));
  if (fold == Fold::kMin || fold == Fold::kMax)
    return extremes_of(fold == Fold::kMax ? Combine::kMax : Combine::kMin, source, groups, initial);
  const Tensor terms = nn::widened(source);
  const bool multiplies = fold == Fold::kProduct;
  Tensor totals =
      initial.defined()
          ? prims::copy(prims::detached(initial), terms.dtype(), contiguous_strides(sizes))
          : full(sizes, multiplies && source.numel() > 0 ? 1 : 0, terms.dtype(), terms.device());
  sparse::meet_along(totals, groups.dim, groups.index, terms,
                     multiplies ? Combine::kMultiply : Combine::kAdd);
  if (fold == Fold::kMean)
    totals = means_of(totals, members_of(groups, source.size(groups.dim)), floors);
  return {nn::finished(totals, source.dtype()), Tensor()};
}

Folded fold_segments(Fold fold, const Tensor& source, int64_t dim, const Tensor& offsets) {
  const Tensor owners = sparse::owners_of(offsets, source.size(dim));
  const int64_t count = offsets.size(-1) - 1;
  // What lies in no segment goes to one more.
  const Tensor index = nn::placed_at(owners, dim + 1 - owners.dim(), source.dim());
  const auto [values, positions] = fold_groups(fold, source, {index, dim, count + 1}, {});
  const auto kept = [&](const Tensor& all) {
    return all.defined() ? prims::clone(narrow(all, dim, 0, count), MemoryFormat::kContiguous)
                         : all;
  };
  return {kept(values), kept(positions)};
}

Tensor fold_rows(Fold fold, const Tensor& table, const Tensor& offsets, const Tensor& indices,
                 const Tensor& weights) {
  Tensor sums = sparse::row_sums(table, offsets, indices, weights);
  if (fold == Fold::kSum) return sums;
  const int64_t count = sums.size(0);
  return means_of(
      sums, unsqueeze(sub(narrow(offsets, 0, 1, count), narrow(offsets, 0, 0, count)), 1), false);
}

void store_folded(const Operator& op, const Call& call, const Folded& folded) {
  call.output(0) = std::get<0>(folded);
  if (op.schema.results.size() > 1) call.output(1) = std::get<1>(folded);
}

void check_long(const Tensor& index, std::string_view what) {
  RL_CHECK(index.dtype() == DType::kInt64 && index.dim() > 0,
           "{} must be int64 and have a dimension, but got {}", what, describe(index));
}

}  // namespace rl::ops::geometric
