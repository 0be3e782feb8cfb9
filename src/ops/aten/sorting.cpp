#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/memory.h"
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

Tensor part_of_order(const Tensor& order, int64_t dim, int64_t start, int64_t length) {
  return prims::clone(narrow(order, dim, start, length), MemoryFormat::kContiguous);
}

Selection topk(const Tensor& self, int64_t k, int64_t dim, bool largest, bool /*sorted*/) {
  const Tensor order = sorting_order(self, dim, largest);
  RL_CHECK(k >= 0 && k <= order.size(dim), "k is {}, out of range for a dimension of size {}", k,
           order.size(dim));
  const Tensor positions = self.dim() > 0 ? part_of_order(order, dim, 0, k) : view(order, {});
  return {gather(self, dim, positions), positions};
}

Selection kthvalue(const Tensor& self, int64_t k, int64_t dim, bool keepdim) {
  const Tensor order = sorting_order(self, dim);
  RL_CHECK(k >= 1 && k <= order.size(dim), "k is {}, out of range for a dimension of size {}", k,
           order.size(dim));
  return select_along(self, dim, keepdim, part_of_order(order, dim, k - 1, 1));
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
  const Tensor ranks = prims::map(rank, sum(eq(source, source), {dim}, true));
  return select_along(self, dim, keepdim, gather(sorting_order(source, dim), dim, ranks));
}

template <bool kSkipsNans>
Tensor median(const Tensor& self) {
  if (self.numel() > 0) return std::get<0>(median_along<kSkipsNans>(flatten(self), 0, false));
  return prims::full({}, double{NAN}, self.dtype(), self.device());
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

}  // namespace

Selection sort(const Tensor& self, int64_t dim, bool descending) {
  const Tensor order = sorting_order(self, dim, descending);
  return {laid_like(gather(self, dim, order), self), laid_like(order, self)};
}

#define RL_SELECTION " -> (Tensor values, Tensor indices)"

void declare_sorting(Registry& registry) {
  registry.add("aten::sort(Tensor self, int dim=-1, bool descending=False)" RL_SELECTION, sort);
  registry.add(
      "aten::sort.stable(Tensor self, *, bool? stable, int dim=-1, bool "
      "descending=False)" RL_SELECTION,
      [](const Tensor& self, const Value&, int64_t dim, bool descending) {
        return sort(self, dim, descending);
      });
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
  registry.add(
      "aten::topk(Tensor self, int k, int dim=-1, bool largest=True, bool "
      "sorted=True)" RL_SELECTION,
      topk);
  registry.add("aten::kthvalue(Tensor self, int k, int dim=-1, bool keepdim=False)" RL_SELECTION,
               kthvalue);
  registry.add("aten::median(Tensor self) -> Tensor", median<false>, kOut);
  registry.add("aten::median.dim(Tensor self, int dim, bool keepdim=False)" RL_SELECTION,
               median_along<false>);
  registry.add("aten::nanmedian(Tensor self) -> Tensor", median<true>, kOut);
  registry.add("aten::nanmedian.dim(Tensor self, int dim, bool keepdim=False)" RL_SELECTION,
               median_along<true>);
  registry.add("aten::mode(Tensor self, int dim=-1, bool keepdim=False)" RL_SELECTION, mode);
}

}  // namespace rl::ops
