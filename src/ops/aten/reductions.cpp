#include "ops/aten/reductions.h"

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/indexing.h"
#include "ops/aten/views.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

// Sums, products and extremes.
namespace rl::ops {
namespace {

using prims::convert_element_type;
using prims::Reduction;

Tensor reduce(Reduction reduction, const Tensor& self, Ints dims, bool keepdim, DType dtype) {
  const ReducedDims reduced(self, dims, keepdim);
  return convert_element_type(reduced.finish(prims::reduce(reduction, self, reduced.mask())),
                              dtype);
}

Tensor accumulate(Reduction reduction, const Tensor& self, Ints dims, bool keepdim,
                  MaybeDType dtype) {
  const Tensor terms = as_summand(self, dtype);
  return reduce(reduction, terms, dims, keepdim,
                dtype.value_or(is_integer(terms.dtype()) ? DType::kInt64 : terms.dtype()));
}

/// PyTorch answers in uint8 for uint8.
Tensor reduce_truth(Reduction reduction, const Tensor& self, Ints dims, bool keepdim) {
  return reduce(reduction, convert_element_type(self, DType::kBool), dims, keepdim,
                self.dtype() == DType::kUInt8 ? DType::kUInt8 : DType::kBool);
}

/// Here an empty list of dimensions reduces none.
template <Reduction kReduction>
Tensor truth_along(const Tensor& self, MaybeDims dims, bool keepdim) {
  if (dims && dims->empty()) return reduce_truth(kReduction, unsqueeze(self, 0), {0}, false);
  return reduce_truth(kReduction, self, dims.value_or(Ints()), keepdim);
}

template <Reduction kReduction>
Tensor arg_extreme(const Tensor& self, std::optional<int64_t> dim, bool keepdim) {
  const ReducedDims reduced(self, dim ? Ints(&*dim, 1) : Ints(), keepdim);
  if (dim && self.dim() > 0) return reduced.finish(prims::arg_reduce(kReduction, self, *dim));
  return view(prims::arg_reduce(kReduction, flatten(self), 0), Dims(keepdim ? self.dim() : 0, 1));
}

template <Reduction kReduction>
Selection extreme_along(const Tensor& self, int64_t dim, bool keepdim) {
  return select_along(self, dim, keepdim, prims::arg_reduce(kReduction, atleast_1d(self), dim));
}

Tensor without_nans(const Tensor& self) {
  if (!is_inexact(self.dtype())) return self;
  return pointwise(
      Promotion::kCommon, [](Term x) { return select(is_nan(x), x.constant(0), x); }, self);
}

Tensor nansum(const Tensor& self, MaybeDims dims, bool keepdim, MaybeDType dtype) {
  return sum(without_nans(self), dims.value_or(Ints()), keepdim, dtype);
}

Tensor nanmean(const Tensor& self, MaybeDims dims, bool keepdim, MaybeDType dtype) {
  check_inexact(self, "nanmean");
  return div(nansum(self, dims, keepdim, dtype),
             sum(eq(self, self), dims.value_or(Ints()), keepdim));
}

Tensor count_nonzero(const Tensor& self, Ints dims) {
  return sum(convert_element_type(self, DType::kBool), dims);
}

Tensor sum_to_size(const Tensor& self, Ints sizes) {
  RL_CHECK(is_broadcastable_to(sizes, self.sizes()), "cannot sum shape {} to {}",
           to_string(self.sizes()), to_string(sizes));
  const int64_t added = self.dim() - static_cast<int64_t>(sizes.size());
  Dims dims;
  for (int64_t dim = 0; dim < self.dim(); ++dim) {
    if (dim < added || sizes[dim - added] != self.size(dim)) dims.push_back(dim);
  }
  if (sizes.empty()) return sum(self);
  return dims.empty() ? self : view(sum(self, dims, true), sizes);
}

Tensor trace(const Tensor& self) {
  RL_CHECK(self.dim() == 2, "trace needs a matrix, but got {}", describe(self));
  return sum(diagonal(self));
}

#define RL_DTYPE "*, ScalarType? dtype=None) -> Tensor"

void declare_sums(Registry& registry) {
  registry.add(
      "aten::sum.dim_IntList(Tensor self, int[1]? dim, bool keepdim=False, " RL_DTYPE,
      [](const Tensor& self, MaybeDims dims, bool keepdim, MaybeDType dtype) {
        return sum(self, dims.value_or(Ints()), keepdim, dtype);
      },
      kOut);
  registry.add(
      "aten::sum(Tensor self, " RL_DTYPE,
      [](const Tensor& self, MaybeDType dtype) { return sum(self, {}, false, dtype); }, kOut);
  registry.add(
      "aten::mean(Tensor self, " RL_DTYPE,
      [](const Tensor& self, MaybeDType dtype) { return mean(self, {}, false, dtype); }, kOut);
  registry.add(
      "aten::mean.dim(Tensor self, int[1]? dim, bool keepdim=False, " RL_DTYPE,
      [](const Tensor& self, MaybeDims dims, bool keepdim, MaybeDType dtype) {
        return mean(self, dims.value_or(Ints()), keepdim, dtype);
      },
      kOut);
  registry.add(
      "aten::prod(Tensor self, " RL_DTYPE,
      [](const Tensor& self, MaybeDType dtype) {
        return accumulate(Reduction::kProduct, self, {}, false, dtype);
      },
      kOut);
  registry.add(
      "aten::prod.dim_int(Tensor self, int dim, bool keepdim=False, " RL_DTYPE,
      [](const Tensor& self, int64_t dim, bool keepdim, MaybeDType dtype) {
        return accumulate(Reduction::kProduct, self, {dim}, keepdim, dtype);
      },
      kOut);
  registry.add("aten::nansum(Tensor self, int[1]? dim=None, bool keepdim=False, " RL_DTYPE, nansum,
               kOut);
  registry.add("aten::nanmean(Tensor self, int[1]? dim=None, bool keepdim=False, " RL_DTYPE,
               nanmean, kOut);
  registry.add("aten::logsumexp(Tensor self, int[1] dim, bool keepdim=False) -> Tensor", logsumexp,
               kOut);
  registry.add(
      "aten::count_nonzero(Tensor self, int? dim=None) -> Tensor",
      [](const Tensor& self, std::optional<int64_t> dim) {
        return count_nonzero(self, dim ? Ints(&*dim, 1) : Ints());
      },
      kOut);
  registry.add("aten::count_nonzero.dim_IntList(Tensor self, int[] dim) -> Tensor", count_nonzero,
               kOut);
  registry.add("aten::sum_to_size(Tensor(a) self, int[] size) -> Tensor(a|b)", sum_to_size);
  registry.add("aten::trace(Tensor self) -> Tensor", trace, kOut);
}

template <Reduction kReduction>
void add_extreme_along(Registry& registry, std::string_view name, std::string_view indices) {
  registry.add(
      "aten::{0}.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)",
      {name}, extreme_along<kReduction>);
  registry.add(
      "aten::{0}.dim_{0}(Tensor self, int dim, bool keepdim=False, *, Tensor(a!) {0}, "
      "Tensor(b!) {1}) -> (Tensor(a!) values, Tensor(b!) indices)",
      {name, indices}, into_two_outputs(extreme_along<kReduction>), kChangesMetadata);
}

void declare_extremes(Registry& registry) {
  registry.add(
      "aten::max(Tensor self) -> Tensor", [](const Tensor& self) { return amax(self); }, kOut);
  registry.add(
      "aten::min(Tensor self) -> Tensor", [](const Tensor& self) { return amin(self); }, kOut);
  add_extreme_along<Reduction::kMax>(registry, "max", "max_values");
  add_extreme_along<Reduction::kMin>(registry, "min", "min_indices");
  registry.add("aten::amax(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor", amax, kOut);
  registry.add("aten::amin(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor", amin, kOut);
  registry.add(
      "aten::aminmax(Tensor self, *, int? dim=None, bool keepdim=False) -> (Tensor min, Tensor "
      "max)",
      [](const Tensor& self, std::optional<int64_t> dim, bool keepdim) {
        const Ints dims = dim ? Ints(&*dim, 1) : Ints();
        return std::tuple(amin(self, dims, keepdim), amax(self, dims, keepdim));
      },
      kOut);
  registry.add("aten::argmax(Tensor self, int? dim=None, bool keepdim=False) -> Tensor", argmax,
               kOut);
  registry.add("aten::argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor",
               arg_extreme<Reduction::kMin>, kOut);
}

/// On bools a sum is `or` and a product is `and`, and both are defined for no elements.
template <Reduction kReduction>
void add_truth(Registry& registry, std::string_view name) {
  registry.add(
      "aten::{0}(Tensor self) -> Tensor", {name},
      [](const Tensor& self) { return reduce_truth(kReduction, self, {}, false); }, kOut);
  registry.add(
      "aten::{0}.dim(Tensor self, int dim, bool keepdim=False) -> Tensor", {name},
      [](const Tensor& self, int64_t dim, bool keepdim) {
        return reduce_truth(kReduction, self, {dim}, keepdim);
      },
      kOut);
  registry.add("aten::{0}.dims(Tensor self, int[]? dim=None, bool keepdim=False) -> Tensor", {name},
               truth_along<kReduction>, kOut);
}

}  // namespace

ReducedDims::ReducedDims(const Tensor& input, Ints dims, bool keepdim)
    : mask_(dims.empty() ? ~uint64_t{0} : dim_mask(dims, input.dim())), keepdim_(keepdim) {
  for (int64_t dim = 0; dim < input.dim(); ++dim) {
    if ((mask_ >> dim & 1) != 0) count_ = checked_mul(count_, input.sizes()[dim]);
  }
}

Tensor ReducedDims::finish(const Tensor& result) const {
  if (keepdim_) return result;
  Dims sizes;
  for (int64_t dim = 0; dim < result.dim(); ++dim) {
    if ((mask_ >> dim & 1) == 0) sizes.push_back(result.sizes()[dim]);
  }
  return view(result, sizes);
}

Selection select_along(const Tensor& self, int64_t dim, bool keepdim, const Tensor& positions) {
  const ReducedDims reduced(self, {dim}, keepdim && self.dim() > 0);
  return {reduced.finish(gather(self, dim, positions)), reduced.finish(positions)};
}

Tensor as_summand(const Tensor& self, MaybeDType dtype) {
  // Integers of every width are summed in int64, so a byte is enough for a bool.
  return convert_element_type(
      self, dtype.value_or(self.dtype() == DType::kBool ? DType::kUInt8 : self.dtype()));
}

Tensor sum(const Tensor& self, Ints dims, bool keepdim, MaybeDType dtype) {
  return accumulate(Reduction::kSum, self, dims, keepdim, dtype);
}

Tensor mean(const Tensor& self, Ints dims, bool keepdim, MaybeDType dtype) {
  const DType wanted = dtype.value_or(self.dtype());
  RL_CHECK(is_inexact(wanted), "mean needs a floating point dtype, but got {}", to_string(wanted));
  const ReducedDims reduced(self, dims, keepdim);
  const Tensor terms = dtype ? convert_element_type(self, compute_dtype(wanted)) : self;
  return prims::map([&](Term total) { return (total / reduced.count()).to(wanted); },
                    reduced.finish(prims::reduce(Reduction::kSum, terms, reduced.mask())));
}

Tensor amax(const Tensor& self, Ints dims, bool keepdim) {
  return reduce(Reduction::kMax, self, dims, keepdim, self.dtype());
}

Tensor amin(const Tensor& self, Ints dims, bool keepdim) {
  return reduce(Reduction::kMin, self, dims, keepdim, self.dtype());
}

Tensor any(const Tensor& self, Ints dims, bool keepdim) {
  return reduce_truth(Reduction::kSum, self, dims, keepdim);
}

Tensor all(const Tensor& self, Ints dims, bool keepdim) {
  return reduce_truth(Reduction::kProduct, self, dims, keepdim);
}

Tensor argmax(const Tensor& self, std::optional<int64_t> dim, bool keepdim) {
  return arg_extreme<Reduction::kMax>(self, dim, keepdim);
}

Tensor logsumexp(const Tensor& self, Ints dims, bool keepdim) {
  const DType dtype = promoted_dtype(Promotion::kFloat, {self});
  const Tensor terms = convert_element_type(self, compute_dtype(dtype));
  if (self.numel() == 0) return convert_element_type(log(sum(terms, dims, keepdim)), dtype);
  // The result does not depend on the shift, so no gradient need pass it.
  const Tensor shift =
      prims::map([&](Term x) { return select(is_infinite(x), x.constant(0), x).to(terms.dtype()); },
                 amax(prims::real_part(prims::detached(terms)), dims, true));
  const Tensor total =
      sum(prims::map([](Term x, Term most) { return exp(x - most); }, terms, shift), dims, true);
  return ReducedDims(self, dims, keepdim)
      .finish(
          prims::map([&](Term s, Term most) { return (log(s) + most).to(dtype); }, total, shift));
}

void declare_reductions(Registry& registry) {
  declare_sums(registry);
  declare_extremes(registry);
  add_truth<Reduction::kSum>(registry, "any");
  add_truth<Reduction::kProduct>(registry, "all");
}

}  // namespace rl::ops
