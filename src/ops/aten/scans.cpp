#include "base/deadline.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

// Running reductions, and differences, along one dimension.
namespace rl::ops {
namespace {

using prims::Reduction;

Tensor run_along(Reduction reduction, const Tensor& self, int64_t dim) {
  if (self.dim() > 0) return prims::scan(reduction, self, dim);
  return view(prims::scan(reduction, atleast_1d(self), dim), {});
}

template <Reduction kReduction>
Tensor cumulative(const Tensor& self, int64_t dim, std::optional<DType> dtype) {
  const Tensor terms = as_summand(self, dtype);
  return prims::convert_element_type(
      run_along(kReduction, terms, dim),
      dtype.value_or(is_integer(terms.dtype()) ? DType::kInt64 : terms.dtype()));
}

template <Reduction kReduction>
Selection running_extreme(const Tensor& self, int64_t dim) {
  const Tensor source = atleast_1d(self);
  dim = wrap_dim(dim, self.dim());
  const Tensor values =
      prims::convert_element_type(run_along(kReduction, prims::detached(self), dim), self.dtype());
  const Tensor positions =
      along_dim(prims::iota(source.size(dim), self.device()), dim, source.dim());
  // The position is the latest at which the element was the extreme so far.
  const auto if_record = [](Term x, Term extreme, Term position) {
    return select(equal(x, extreme) | is_nan(x), position, position.constant(0));
  };
  const Tensor records = prims::map(if_record, source, values, positions);
  const Tensor indices = view(run_along(Reduction::kMax, records, dim), self.sizes());
  return {prims::needs_history({self}) ? gather(self, dim, indices) : values, indices};
}

Tensor logcumsumexp(const Tensor& self, int64_t dim) {
  check_inexact(self, "logcumsumexp");
  const Tensor source = atleast_1d(self);
  const int64_t size = source.size(dim);
  Tensor totals =
      prims::copy(source, compute_dtype(self.dtype()), contiguous_strides(source.sizes()));
  // Each round doubles how far back a total reaches.
  for (uint64_t step = 1; step < static_cast<uint64_t>(size); step *= 2) {
    const auto reach = static_cast<int64_t>(step);
    const Tensor later =
        logaddexp(slice(totals, dim, reach, size), slice(totals, dim, 0, size - reach));
    totals = prims::concatenate({slice(totals, dim, 0, reach), later}, dim);
  }
  return view(prims::convert_element_type(totals, self.dtype()), self.sizes());
}

Tensor diff(const Tensor& self, int64_t order, int64_t dim, const OptionalTensor& prepend,
            const OptionalTensor& append) {
  RL_CHECK(self.dim() > 0 && order >= 0,
           "diff needs a dimension and an order that is not negative, but got {} and {}",
           describe(self), order);
  if (order == 0) return prims::clone(self, MemoryFormat::kContiguous);
  Tensors parts{self};
  if (prepend.defined()) parts.insert_at(0, prepend);
  if (append.defined()) parts.push_back(append);
  Tensor result = parts.size() > 1 ? cat(parts, dim) : self;
  do {
    Deadline::check();
    const Tensor later = slice(result, dim, 1, {});
    const Tensor earlier = slice(result, dim, 0, -1);
    result = result.dtype() == DType::kBool ? ne(later, earlier) : sub(later, earlier);
  } while (--order > 0 && result.size(dim) > 0);
  return result;
}

}  // namespace

Tensor cumsum(const Tensor& self, int64_t dim, std::optional<DType> dtype) {
  return cumulative<Reduction::kSum>(self, dim, dtype);
}

void declare_scans(Registry& registry) {
  registry.add("aten::cumsum(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor", cumsum,
               kKeepsRank | kInPlace | kOut);
  registry.add("aten::cumprod(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor",
               cumulative<Reduction::kProduct>, kKeepsRank | kInPlace | kOut);
  add_selection(registry, "cummax", "cummax.out", "int dim", running_extreme<Reduction::kMax>);
  add_selection(registry, "cummin", "cummin.out", "int dim", running_extreme<Reduction::kMin>);
  registry.add("aten::logcumsumexp(Tensor self, int dim) -> Tensor", logcumsumexp,
               kKeepsRank | kOut);
  registry.add(
      "aten::diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None) -> "
      "Tensor",
      diff, kKeepsRank | kOut);
}

}  // namespace rl::ops
