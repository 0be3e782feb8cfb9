#include "ops/sparse/segments.h"

#include "base/checked.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/mixing.h"

namespace rl::ops::sparse {
namespace {

using prims::mixing::Bags;

// These two count, for each position, the offsets that are no greater.

/// The kernel of bags checks the offsets itself, so a plan need not stop for that.
Tensor count_by_bags(const Tensor& offsets, int64_t count, const Tensor& table) {
  return prims::mixing::bag(table, prims::iota(count, offsets.device()),
                            cat({new_zeros(offsets, {1}), offsets}), {},
                            {Bags::kSum, Bags::kOwners, offsets.numel(), -1});
}

Tensor count_by_sums(const Tensor& offsets, int64_t count) {
  const int64_t dim = offsets.dim() - 1;
  const int64_t segments = offsets.size(dim) - 1;
  const auto is_fit = [&](Term start, Term end) {
    return (start >= 0) & (start <= end) & (end <= count);
  };
  nn::check_all(
      prims::map(is_fit, narrow(offsets, dim, 0, segments), narrow(offsets, dim, 1, segments)),
      fmt::format("offsets must not decrease, and must lie within the {} elements", count));
  Dims sizes(offsets.sizes());
  sizes[dim] = checked_add(count, 1);
  const Tensor starts = new_zeros(offsets, sizes);
  const Tensor one = prims::full({}, 1, DType::kInt64, offsets.device());
  meet_along(starts, dim, offsets, expand(one, offsets.sizes()), prims::Combine::kAdd);
  return cumsum(narrow(starts, dim, 0, count), dim);
}

}  // namespace

Tensor owners_of(const Tensor& offsets, int64_t count) {
  RL_CHECK(offsets.dim() > 0 && offsets.size(-1) > 0 && offsets.dtype() == DType::kInt64,
           "offsets must be int64, and at least one, but got {}", describe(offsets));
  const Tensor table = zeros({1, 1}, DType::kFloat32, offsets.device());
  const bool has_kernel = offsets.dim() == 1 && count > 0 && has_row_kernel(table, {}, offsets);
  return prims::map(
      [&](Term begun) {
        return select(begun > 0, begun - 1, begun.constant(offsets.size(-1) - 1));
      },
      has_kernel ? count_by_bags(offsets, count, table) : count_by_sums(offsets, count));
}

bool has_row_kernel(const Tensor& table, const Tensor& weights, const Tensor& indices) {
  return table.dim() == 2 && indices.numel() > 0 && indices.device() == table.device() &&
         prims::mixing::takes_table(prims::detached(table),
                                    weights.defined() ? prims::detached(weights) : weights);
}

Tensor row_sums(const Tensor& table, const Tensor& offsets, const Tensor& indices,
                const Tensor& weights) {
  const Tensor sums = prims::mixing::bag(prims::detached(table), indices, offsets,
                                         weights.defined() ? prims::detached(weights) : weights,
                                         {Bags::kSum, Bags::kValues, offsets.numel() - 1, -1});
  return prims::convert_element_type(sums, table.dtype());
}

void meet_along(const Tensor& destination, int64_t dim, const Tensor& index, const Tensor& source,
                prims::Combine combine) {
  write_selected(destination, selectors_along(source.dim(), dim, index),
                 prims::NegativeIndices::kRefuse, source, combine);
}

Tensor extremes_along(const Tensor& initial, int64_t dim, const Tensor& index, const Tensor& source,
                      prims::Combine combine) {
  Tensor extremes = prims::clone(prims::detached(initial), MemoryFormat::kContiguous);
  meet_along(extremes, dim, index, prims::detached(source), combine);
  return extremes;
}

Tensor first_positions(const Tensor& extremes, int64_t dim, const Tensor& index,
                       const Tensor& source, bool may_be_nan) {
  const Tensor values = prims::detached(source);
  const int64_t count = values.size(dim);
  const Tensor reached = prims::gather(extremes, selectors_along(values.dim(), dim, index),
                                       prims::NegativeIndices::kRefuse, values.sizes(),
                                       contiguous_strides(values.sizes()));
  // Where it holds them all, the loop then has one type throughout.
  const DType counter = count < 1 << 24 ? DType::kFloat32 : DType::kInt64;
  const auto if_extreme = [&](Term x, Term extreme, Term position) {
    return select(may_be_nan ? equal(x, extreme) | is_nan(x) : equal(x, extreme), position,
                  position.constant(count));
  };
  const Tensor places = prims::convert_element_type(prims::iota(count, values.device()), counter);
  const Tensor firsts = prims::full(extremes.sizes(), count, counter, extremes.device());
  meet_along(firsts, dim, index,
             prims::map(if_extreme, values, reached, along_dim(places, dim, values.dim())),
             prims::Combine::kMin);
  return prims::convert_element_type(firsts, DType::kInt64);
}

Tensor traced_to(const Tensor& extremes, const Tensor& source, int64_t dim,
                 const Tensor& positions) {
  const int64_t count = source.size(dim);
  if (count == 0 || !prims::needs_history({source})) return extremes;
  return where(lt(positions, count), gather(source, dim, minimum(positions, count - 1)), extremes);
}

}  // namespace rl::ops::sparse
