#include "ops/aten/sorting.h"

#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/ordering.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

// Sorting, and the statistics of order. NaN is the largest value.
namespace rl::ops {
namespace {

Tensor sorting_order(const Tensor& self, int64_t dim, bool descending = false) {
  return prims::argsort(atleast_1d(self), dim, descending);
}

/// A contiguous result in the memory order of `model`.
Tensor laid_like(const Tensor& result, const Tensor& model) {
  if (model.is_contiguous()) return model.dim() > 0 ? result : view(result, {});
  return prims::copy(result, result.dtype(), strides_like(model));
}

Tensor argsort(const Tensor& self, int64_t dim, bool descending) {
  return laid_like(sorting_order(self, dim, descending), self);
}

bool selects(const Tensor& self) {
  return self.dim() > 0 && prims::offered(prims::Offer::kSelection, {prims::detached(self)});
}

/// The position in each line that has its rank in `ranks`, whose size along `dim` is 1.
Tensor positions_of_ranks(const Tensor& self, int64_t dim, const Tensor& ranks) {
  return selects(self) ? prims::positions_of_ranks(self, dim, ranks)
                       : gather(sorting_order(self, dim), dim, ranks);
}

Tensor same_ranks(const Tensor& source, int64_t dim, int64_t rank) {
  Dims sizes(source.sizes());
  sizes[wrap_dim(dim, source.dim())] = 1;
  return prims::full(sizes, rank, DType::kInt64, source.device());
}

/// The positions that may be among the first `k` of a sort of each row, in their own order. The
/// rows are cut into blocks, and only the k with the best extremes, and the rest, can hold any.
Tensor leading_candidates(const Tensor& rows, int64_t k, bool largest) {
  const int64_t size = rows.size(-1);
  const auto width = static_cast<int64_t>(std::sqrt(static_cast<double>(size) / double(k)));
  const int64_t covered = size / width * width;
  const Tensor blocks = unflatten(narrow(rows, -1, 0, covered), -1, {size / width, width});
  Tensor extremes = largest ? amax(blocks, {-1}) : amin(blocks, {-1});
  if (!largest && is_floating(rows.dtype())) {
    // A NaN comes last, so it stands only for a block that has nothing else.
    const Tensor missing = isnan(blocks);
    extremes = where(all(missing, {-1}), extremes, amin(where(missing, HUGE_VAL, blocks), {-1}));
  }
  const Tensor best = std::get<0>(sort(narrow(prims::argsort(extremes, -1, largest), -1, 0, k)));
  const Tensor inside =
      prims::map([width](Term block, Term place) { return block * width + place; },
                 unsqueeze(best, -1), prims::iota(width, rows.device()));
  Dims rest(rows.sizes());
  rest.back() = size - covered;
  return cat(
      {flatten(inside, -2), expand(add(prims::iota(rest.back(), rows.device()), covered), rest)},
      -1);
}

/// Begins with the first `k` positions of `sorting_order`.
Tensor leading_order(const Tensor& self, int64_t k, int64_t dim, bool largest) {
  // A GPU sorts lines up to this length in one launch.
  constexpr int64_t kShortLine = 2048;
  if (k == 0 || self.numel() == 0 || self.size(dim) <= kShortLine || self.size(dim) / k < 16) {
    return sorting_order(self, dim, largest);
  }
  const Tensor rows = transpose(prims::detached(self), dim, -1);
  const Tensor candidates = leading_candidates(rows, k, largest);
  const Tensor order = narrow(prims::argsort(gather(rows, -1, candidates), -1, largest), -1, 0, k);
  return transpose(gather(candidates, -1, order), dim, -1);
}

Selection topk(const Tensor& self, int64_t k, int64_t dim, bool largest, bool /*sorted*/) {
  const int64_t size = self.dim() > 0 ? self.size(dim) : 1;
  RL_CHECK(k >= 0 && k <= size, "k is {}, out of range for a dimension of size {}", k, size);
  const Tensor positions =
      self.dim() > 0 ? top_positions(self, k, dim, largest) : view(sorting_order(self, dim), {});
  return {gather(self, dim, positions), positions};
}

Selection kthvalue(const Tensor& self, int64_t k, int64_t dim, bool keepdim) {
  const Tensor source = atleast_1d(self);
  RL_CHECK(k >= 1 && k <= source.size(dim), "k is {}, out of range for a dimension of size {}", k,
           source.size(dim));
  return select_along(self, dim, keepdim,
                      positions_of_ranks(source, dim, same_ranks(source, dim, k - 1)));
}

/// The lower of the two middle values. A NaN is the answer unless `kSkipsNans`.
template <bool kSkipsNans>
Selection median_along(const Tensor& self, int64_t dim, bool keepdim) {
  const Tensor source = atleast_1d(self);
  const int64_t size = source.size(dim);
  RL_CHECK(size > 0, "there is no median along dimension {}, whose size is zero", dim);
  const auto rank = [&](Term numbers) {
    const Term middle = maximum(numbers - 1, 0) / 2;
    return kSkipsNans ? middle : select(numbers < size, numbers, middle);
  };
  const Tensor ranks = is_floating(self.dtype())
                           ? prims::map(rank, sum(eq(source, source), {dim}, true))
                           : same_ranks(source, dim, (size - 1) / 2);
  return select_along(self, dim, keepdim, positions_of_ranks(source, dim, ranks));
}

template <bool kSkipsNans>
Tensor median(const Tensor& self) {
  if (self.numel() > 0) return std::get<0>(median_along<kSkipsNans>(flatten(self), 0, false));
  Tensor result = prims::nothing_from({self}, {}, self.dtype());
  prims::fill(result, double{NAN});
  return result;
}

/// The smallest of the commonest values, at its last position.
Selection mode(const Tensor& self, int64_t dim, bool keepdim) {
  const Tensor order = sorting_order(self, dim);
  dim = wrap_dim(dim, order.dim());
  const int64_t size = order.size(dim);
  const Tensor sorted = gather(self, dim, order);
  const Tensor before = cat({slice(sorted, dim, 0, 1), slice(sorted, dim, 0, -1)}, dim);
  const Tensor ranks = along_dim(prims::iota(size, self.device()), dim, order.dim());
  const Tensor run_starts =
      prims::scan(prims::Reduction::kMax, where(ne(sorted, before), ranks, 0), dim);
  const Tensor longest_end = argmax(sub(ranks, run_starts), dim, true);
  return select_along(self, dim, keepdim, gather(order, dim, longest_end));
}

Selection stable_sort(const Tensor& self, const Value& /*stable*/, int64_t dim, bool descending) {
  return sort(self, dim, descending);
}

Tensor checked_fractions(const Tensor& self, const TensorOrNumber& q) {
  Tensor fractions = q.is_tensor() ? q.tensor() : prims::full({}, q.number(), self.dtype(), kCpu);
  RL_CHECK(fractions.dim() <= 1 && fractions.dtype() == self.dtype(),
           "q must be a {} scalar or vector, but is {}", to_string(self.dtype()),
           describe(fractions));
  RL_CHECK(
      !fractions.has_data() || prims::item(all(eq(fractions, clamp(fractions, 0, 1)))).to_bool(),
      "q must be in the range [0, 1]");
  return fractions;
}

/// The fractional rank that an interpolation reads for `rank`.
Term place_for(std::string_view interpolation, Term rank) {
  if (interpolation == "linear") return rank;
  if (interpolation == "lower") return floor(rank);
  if (interpolation == "higher") return apply(ScalarOp::kCeil, rank);
  if (interpolation == "nearest") return apply(ScalarOp::kRound, rank);
  RL_CHECK(interpolation == "midpoint",
           "interpolation must be linear, lower, higher, midpoint or nearest, not '{}'",
           interpolation);
  return (floor(rank) + apply(ScalarOp::kCeil, rank)) / 2;
}

template <bool kSkipsNans>
Tensor quantile(const Tensor& self, const TensorOrNumber& q, std::optional<int64_t> dim,
                bool keepdim, std::string_view interpolation) {
  RL_CHECK(self.numel() > 0 && (self.dtype() == DType::kFloat32 || self.dtype() == DType::kFloat64),
           "quantile needs a float32 or float64 tensor with elements, but got {}", describe(self));
  const Tensor fractions = checked_fractions(self, q);
  // The reduced dimensions stay with size 1, and their elements lie along a new last one.
  Dims all_in_last(self.dim(), 1);
  all_in_last.push_back(self.numel());
  const Tensor rows = dim ? transpose(unsqueeze(self, -1), wrap_dim(*dim, self.dim()), -1)
                          : reshape(self, all_in_last);
  const bool is_lone = fractions.numel() == 1 && selects(rows);
  const Tensor order = is_lone ? Tensor() : sorting_order(rows, -1);
  const auto place = [&](Term fraction, Term numbers) {
    const Term rank = fraction * maximum(numbers - 1, 0).to(self.dtype());
    const Term last = rank.constant(rows.size(-1) - 1);
    return place_for(interpolation,
                     kSkipsNans ? rank : select(numbers < rows.size(-1), last, rank));
  };
  const Tensor places = prims::map(place, fractions, sum(eq(rows, rows), {-1}, true));
  const auto at = [&](ScalarOp rounding) {
    const auto position = [&](Term x) {
      return minimum(apply(rounding, x).to(DType::kInt64), rows.size(-1) - 1);
    };
    const Tensor ranks = prims::map(position, places);
    return gather(rows, -1,
                  is_lone ? positions_of_ranks(rows, -1, ranks) : gather(order, -1, ranks));
  };
  Tensor values = at(ScalarOp::kFloor);
  if (interpolation == "linear" || interpolation == "midpoint")
    values = lerp(values, at(ScalarOp::kCeil), remainder(places, 1));
  const ReducedDims reduced(self, dim ? Ints(&*dim, 1) : Ints(), keepdim);
  Tensors results;
  for (const Tensor& each : unbind(values, -1)) results.push_back(reduced.finish(each));
  RL_CHECK(!results.empty(), "q must not be empty");
  return fractions.dim() == 0 ? results[0] : stack(results);
}

}  // namespace

Tensor top_positions(const Tensor& self, int64_t k, int64_t dim, bool largest) {
  if (selects(self)) return prims::leading_positions(self, dim, largest, k);
  return prims::clone(narrow(leading_order(self, k, dim, largest), dim, 0, k),
                      MemoryFormat::kContiguous);
}

Selection sort(const Tensor& self, int64_t dim, bool descending) {
  const Tensor order = sorting_order(self, dim, descending);
  return {laid_like(gather(self, dim, order), self), laid_like(order, self)};
}

#define RL_ALONG "int dim, bool keepdim=False"

void declare_sorting(Registry& registry) {
  add_selection(registry, "sort", "sort.values", "int dim=-1, bool descending=False", sort);
  add_selection(registry, "sort.stable", "sort.values_stable",
                "*, bool? stable, int dim=-1, bool descending=False", stable_sort);
  registry.add("aten::argsort(Tensor self, int dim=-1, bool descending=False) -> Tensor", argsort,
               kKeepsRank);
  registry.add(
      "aten::argsort.stable(Tensor self, *, bool stable, int dim=-1, bool descending=False) -> "
      "Tensor",
      [](const Tensor& self, bool, int64_t dim, bool descending) {
        return argsort(self, dim, descending);
      },
      kKeepsRank | kOut);
  registry.add(
      "aten::msort(Tensor self) -> Tensor",
      [](const Tensor& self) { return std::get<0>(sort(self, 0)); }, kKeepsRank | kOut);
  add_selection(registry, "topk", "topk.values",
                "int k, int dim=-1, bool largest=True, bool sorted=True", topk);
  add_selection(registry, "kthvalue", "kthvalue.values", "int k, int dim=-1, bool keepdim=False",
                kthvalue);
  add_selection(registry, "mode", "mode.values", "int dim=-1, bool keepdim=False", mode);
  registry.add("aten::median(Tensor self) -> Tensor", median<false>, kOut);
  add_selection(registry, "median.dim", "median.dim_values", RL_ALONG, median_along<false>);
  registry.add("aten::nanmedian(Tensor self) -> Tensor", median<true>, kOut);
  add_selection(registry, "nanmedian.dim", "nanmedian.dim_values", RL_ALONG, median_along<true>);
  constexpr std::string_view kQuantile =
      "aten::{0}(Tensor self, {1} q, int? dim=None, bool keepdim=False, *, "
      "str interpolation='linear') -> Tensor";
  registry.add(kQuantile, {"quantile", "Tensor"}, quantile<false>, kOut);
  registry.add(kQuantile, {"quantile.scalar", "float"}, quantile<false>, kOut);
  registry.add(kQuantile, {"nanquantile", "Tensor"}, quantile<true>, kOut);
  registry.add(kQuantile, {"nanquantile.scalar", "float"}, quantile<true>, kOut);
}

}  // namespace rl::ops
