#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "tensor/geometry.h"

// Writing by index along one dimension.
namespace rl::ops {
namespace {

using prims::Combine;
using prims::NegativeIndices;

Tensor repeated(const Scalar& value, DType dtype, Device device, Ints sizes) {
  return expand(full({}, value, dtype, device), sizes);
}

/// Values, and where in a tensor they go.
struct Write {
  void apply(Combine combine, NegativeIndices negatives = NegativeIndices::kRefuse) const {
    write_selected(destination, selectors, negatives, values, combine);
  }
  /// One value to the same places in `target`.
  void apply(const Tensor& target, const Scalar& value, Combine combine) const {
    Write{target, selectors, repeated(value, target.dtype(), target.device(), values.sizes())}
        .apply(combine);
  }

  Tensor destination;
  Selectors selectors;
  Tensor values;
};

/// The write of `scatter`, with an index for each value.
Write by_element(const Tensor& self, int64_t dim, const Tensor& index, Either source) {
  dim = wrap_dim(dim, self.dim());
  const Tensor destination = atleast_1d(self);
  const Tensor positions =
      index.numel() == 0 ? prims::empty(Dims(destination.dim(), 0), DType::kInt64, self.device())
                         : atleast_1d(checked_index(index, "scatter"));
  RL_CHECK(positions.dim() == destination.dim(),
           "scatter needs an index with as many dimensions as self, but got {} and {}",
           describe(index), describe(self));
  Write write{destination, selectors_along(destination.dim(), dim, positions), {}};
  if (source.is_tensor() && index.numel() == 0) {
    write.values = prims::nothing_from({source.tensor()}, positions.sizes(), self.dtype());
    return write;
  }
  if (!source.is_tensor()) {
    write.values = repeated(source.number(), self.dtype(), self.device(), positions.sizes());
    return write;
  }
  const Tensor all = atleast_1d(prims::without_repeats(source.tensor()));
  RL_CHECK(
      all.dim() == positions.dim() && std::equal(all.sizes().begin(), all.sizes().end(),
                                                 positions.sizes().begin(), std::greater_equal<>()),
      "scatter needs a source no smaller than its index, but got {} and {}", describe(all),
      describe(index));
  write.values = prims::view(all, positions.sizes(), all.strides(), all.offset());
  return write;
}

/// The write of `index_add` and its kin, with an index for each slice.
Write by_slice(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
               std::string_view name) {
  dim = wrap_dim(dim, self.dim());
  const Tensor destination = atleast_1d(self);
  const Tensor values = atleast_1d(source);
  Dims sizes(destination.sizes());
  sizes[dim] = index.numel();
  RL_CHECK(values.sizes() == Ints(sizes), "{} expected a source of shape {}, but got {}", name,
           to_string(sizes), to_string(source.sizes()));
  const int64_t rank = destination.dim();
  return {destination, selectors_along(rank, dim, index_along(index, dim, rank, name)), values};
}

/// How many values each place gets, plus `start`. Its size is 1 where all places get the same.
Tensor arrivals(const Write& write, int64_t start) {
  Dims sizes(write.destination.sizes());
  Dims positions(write.values.sizes());
  Selectors selectors = write.selectors;
  const auto is_index = [](const prims::Selector& selector) { return selector.index.defined(); };
  prims::Selector& indexed = *std::find_if(selectors.begin(), selectors.end(), is_index);
  indexed.index = expand(indexed.index, positions);
  for (int64_t dim = 0; dim < std::ssize(sizes); ++dim) {
    if (is_index(selectors[dim]) || indexed.index.strides()[dim] != 0 ||
        positions[dim] != sizes[dim] || sizes[dim] == 0) {
      continue;
    }
    indexed.index = narrow(indexed.index, dim, 0, 1);
    sizes[dim] = positions[dim] = 1;
  }
  const Device device = write.destination.device();
  Tensor counts = full(sizes, start, DType::kInt64, device);
  Write{counts, selectors, repeated(1, DType::kInt64, device, positions)}.apply(Combine::kAdd);
  return counts;
}

void reduce_into(const Write& write, std::string_view reduction, bool include_self) {
  const Tensor& self = write.destination;
  if (reduction == "amax" || reduction == "max" || reduction == "amin" || reduction == "min") {
    const bool is_max = reduction.ends_with("max");
    const auto [lowest, highest] = is_floating(self.dtype())
                                       ? std::pair<Scalar, Scalar>(-HUGE_VAL, HUGE_VAL)
                                       : finite_range(self.dtype());
    if (!include_self) write.apply(self, is_max ? lowest : highest, Combine::kReplace);
    return write.apply(is_max ? Combine::kMax : Combine::kMin);
  }
  RL_CHECK(reduction == "sum" || reduction == "prod" || reduction == "mean",
           "reduce must be 'sum', 'prod', 'mean', 'amax' or 'amin', not '{}'", reduction);
  if (!include_self) write.apply(self, reduction == "prod" ? 1 : 0, Combine::kReplace);
  write.apply(reduction == "prod" ? Combine::kMultiply : Combine::kAdd);
  if (reduction != "mean") return;
  const Tensor divisors = maximum(arrivals(write, include_self ? 1 : 0), 1);
  prims::copy_into(self,
                   is_inexact(self.dtype()) ? div(self, divisors) : floor_divide(self, divisors));
}

template <Combine kCombine>
Tensor scatter_with(const Tensor& self, int64_t dim, const Tensor& index, Either source) {
  by_element(self, dim, index, source).apply(kCombine);
  return self;
}

Tensor scatter_combining_(const Tensor& self, int64_t dim, const Tensor& index, Either source,
                          std::string_view reduction) {
  RL_CHECK(reduction == "add" || reduction == "multiply",
           "reduce must be 'add' or 'multiply', not '{}'", reduction);
  by_element(self, dim, index, source)
      .apply(reduction == "add" ? Combine::kAdd : Combine::kMultiply);
  return self;
}

Tensor scatter_reduce_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
                       std::string_view reduction, bool include_self) {
  reduce_into(by_element(self, dim, index, source), reduction, include_self);
  return self;
}

Tensor index_reduce_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
                     std::string_view reduction, bool include_self) {
  reduce_into(by_slice(self, dim, index, source, "index_reduce"), reduction, include_self);
  return self;
}

Tensor index_copy_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) {
  by_slice(self, dim, index, source, "index_copy").apply(Combine::kReplace);
  return self;
}

Tensor index_fill_(const Tensor& self, int64_t dim, const Tensor& index, Either value) {
  Dims sizes(atleast_1d(self).sizes());
  sizes[wrap_dim(dim, self.dim())] = index.numel();
  const Tensor filler = full({}, value.number(), self.dtype(), self.device());
  if (value.is_tensor()) {
    RL_CHECK(value.tensor().dim() == 0, "index_fill needs a value with no dimensions, but got {}",
             describe(value.tensor()));
    prims::copy_into(filler, value.tensor());
  }
  if (prims::needs_history({filler})) {
    // Through a mask, so that an index that is given twice counts once in the gradient.
    const Tensor mask =
        index_fill_(full(self.sizes(), false, DType::kBool, self.device()), dim, index, true);
    prims::copy_into(self, where(mask, filler, self));
    return self;
  }
  if (is_expanded(self)) {
    SmallVector<OptionalTensor, 4> indices(wrap_dim(dim, self.dim()));
    indices.push_back(OptionalTensor(checked_index(index, "index_fill")));
    return index_put_(self, indices, filler, false);
  }
  by_slice(self, dim, index, expand(filler, sizes), "index_fill")
      .apply(Combine::kReplace, NegativeIndices::kWrap);
  return self;
}

Tensor put_(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate) {
  const Tensor flat = view(prims::contiguous(self), {self.numel()});
  by_slice(flat, 0, flatten(index), flatten(source), "put")
      .apply(accumulate ? Combine::kAdd : Combine::kReplace, NegativeIndices::kWrap);
  if (!self.is_contiguous()) prims::copy_into(self, view(flat, self.sizes()));
  return self;
}

/// The first dimensions of `mask`, without those at the end along which it only repeats.
Tensor without_trailing_repeats(Tensor mask) {
  while (mask.dim() > 0 && mask.strides().back() == 0) mask = select(mask, -1, 0);
  return mask;
}

Tensor masked_scatter_(const Tensor& self, const Tensor& mask, const Tensor& source) {
  RL_CHECK(mask.dtype() == DType::kBool && source.dtype() == self.dtype(),
           "masked_scatter needs a bool mask and a {} source, but got {} and {}",
           to_string(self.dtype()), describe(mask), describe(source));
  const Tensor chosen = expand(mask, self.sizes());
  if (!mask.has_data() || self.numel() == 0) {
    prims::copy_into(self, where(chosen, prims::nothing_from({source}, {}, self.dtype()), self));
    return self;
  }
  const Tensor row_mask = flatten(without_trailing_repeats(chosen));
  const Tensor picked = nonzero_coordinates(row_mask)[0];
  const int64_t width = self.numel() / row_mask.numel();
  const int64_t count = picked.size(0) * width;
  RL_CHECK(count <= source.numel(),
           "the mask of masked_scatter has more ones than the source's {} elements",
           source.numel());
  const Tensor rows = view(prims::contiguous(self), {row_mask.numel(), width});
  index_copy_(rows, 0, picked,
              reshape(narrow(flatten(source), 0, 0, count), {picked.size(0), width}));
  if (!self.is_contiguous()) prims::copy_into(self, view(rows, self.sizes()));
  return self;
}

Tensor masked_scatter(const Tensor& self, const Tensor& mask, const Tensor& source) {
  const Tensor expanded = expand(self, broadcast_sizes(self.sizes(), mask.sizes()));
  return masked_scatter_(prims::clone(expanded, MemoryFormat::kContiguous), mask, source);
}

#define RL_INDEXED "int dim, Tensor index, "

/// Declares `name_`, and `name`, which writes a copy.
template <MemoryFormat kFormat = MemoryFormat::kContiguous, typename Function>
void add_write(Registry& registry, std::string_view name, std::string_view overload,
               std::string_view parameters, Function write) {
  registry.add("aten::{0}_{1}(Tensor(a!) self, {2}) -> Tensor(a!)", {name, overload, parameters},
               write, kKeepsRank);
  registry.add("aten::{0}{1}(Tensor self, {2}) -> Tensor", {name, overload, parameters},
               on_copy<kFormat>(write), kKeepsRank | kOut);
}

}  // namespace

Tensor scatter_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) {
  return scatter_with<Combine::kReplace>(self, dim, index, source);
}

Tensor index_add_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source,
                  const Scalar& alpha) {
  const auto scale = [&](Term x) { return x * alpha; };
  const Tensor values = is_one(alpha) ? source : pointwise(Promotion::kCommon, scale, source);
  by_slice(self, dim, index, values, "index_add").apply(Combine::kAdd);
  return self;
}

void declare_scatter(Registry& registry) {
  constexpr MemoryFormat kPreserve = MemoryFormat::kPreserve;
  add_write(registry, "scatter", ".src", RL_INDEXED "Tensor src", scatter_with<Combine::kReplace>);
  add_write(registry, "scatter", ".value", RL_INDEXED "Scalar value",
            scatter_with<Combine::kReplace>);
  add_write(registry, "scatter", ".reduce", RL_INDEXED "Tensor src, *, str reduce",
            scatter_combining_);
  add_write(registry, "scatter", ".value_reduce", RL_INDEXED "Scalar value, *, str reduce",
            scatter_combining_);
  add_write(registry, "scatter_add", "", RL_INDEXED "Tensor src", scatter_with<Combine::kAdd>);
  add_write(registry, "scatter_reduce", ".two",
            RL_INDEXED "Tensor src, str reduce, *, bool include_self=True", scatter_reduce_);
  add_write(registry, "index_reduce", "",
            RL_INDEXED "Tensor source, str reduce, *, bool include_self=True", index_reduce_);
  add_write(registry, "index_add", "", RL_INDEXED "Tensor source, *, Scalar alpha=1", index_add_);
  add_write(registry, "index_copy", "", RL_INDEXED "Tensor source", index_copy_);
  add_write<kPreserve>(registry, "index_fill", ".int_Tensor", RL_INDEXED "Tensor value",
                       index_fill_);
  add_write<kPreserve>(registry, "index_fill", ".int_Scalar", RL_INDEXED "Scalar value",
                       index_fill_);
  add_write<kPreserve>(registry, "put", "", "Tensor index, Tensor source, bool accumulate=False",
                       put_);
  registry.add("aten::masked_scatter_(Tensor(a!) self, Tensor mask, Tensor source) -> Tensor(a!)",
               masked_scatter_, kKeepsRank);
  registry.add("aten::masked_scatter(Tensor self, Tensor mask, Tensor source) -> Tensor",
               masked_scatter, kOut);
}

}  // namespace rl::ops
