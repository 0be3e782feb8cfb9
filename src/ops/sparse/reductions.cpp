// Sums and softmax over the entries of a sparse tensor.
#include "ops/aten/reductions.h"

#include <limits>

#include "ops/aten/elementwise.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/nn/softmax.h"
#include "ops/sparse/conversions.h"
#include "ops/sparse/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

namespace rl::ops::sparse {
namespace {

/// The pattern with the dimensions of `mask` brought to size one, or else left out.
PatternRef collapsed(const Pattern& pattern, uint64_t mask, bool keeps_dims) {
  const Positions zeros(pattern.count());
  SmallVector<Ints, 4> rows;
  Dims extents;
  for (int64_t dim = 0; dim < pattern.rank(); ++dim) {
    const bool is_summed = (mask >> dim & 1) != 0;
    if (is_summed && !keeps_dims) continue;
    rows.push_back(is_summed ? Ints(zeros) : pattern.along(dim));
    extents.push_back(is_summed ? 1 : pattern.extents[dim]);
  }
  return make_pattern({}, extents, rows);
}

Tensor sum_of_all(const Tensor& self, std::optional<DType> dtype) {
  return sum(prims::values_of(self), {}, false, dtype);
}

Tensor sum_compressed(const Entries& entries, uint64_t mask) {
  const Pattern::Form& form = entries.pattern->form;
  const Entries sums = merged({collapsed(*entries.pattern, mask, true), entries.values});
  return prims::sparse_from(*with_form(*sums.pattern, form), sums.values);
}

/// Dense if no sparse dimension is left.
Tensor sum_coo(const Entries& entries, uint64_t mask) {
  const int64_t rank = entries.pattern->rank();
  const bool leaves_none = std::countr_one(mask) >= rank;
  Dims value_dims(leaves_none ? 1 : 0, 0);
  for (int64_t dim = 1; dim < entries.values.dim(); ++dim) {
    if ((mask >> (rank + dim - 1) & 1) != 0) value_dims.push_back(dim);
  }
  Tensor values = value_dims.empty()
                      ? entries.values
                      : sum(entries.values, value_dims, false, entries.values.dtype());
  if (leaves_none) return values;
  return merged({collapsed(*entries.pattern, mask, false), values}).tensor();
}

Tensor sum_along(const Tensor& self, std::optional<Ints> dims, bool keeps_dims,
                 std::optional<DType> dtype) {
  Entries entries(self);
  const Tensor& values = entries.values;
  entries.values = prims::convert_element_type(
      values, dtype.value_or(is_inexact(values.dtype()) ? values.dtype() : DType::kInt64));
  const uint64_t mask = dims && !dims->empty() ? dim_mask(*dims, self.dim()) : ~uint64_t{0};
  if (entries.pattern->is_compressed()) {
    check_layout(self, SparseLayout::kCsr, "a sum along dimensions");
    RL_CHECK(keeps_dims && self.dim() == 2,
             "a sum along dimensions of {} needs a matrix, and keepdim=True", describe(self));
    return sum_compressed(entries, mask);
  }
  Tensor total = sum_coo(entries, mask);
  for (int64_t dim = 0; keeps_dims && dim < self.dim(); ++dim) {
    if ((mask >> dim & 1) != 0)
      total = find_operator("aten::unsqueeze").call({total, dim})[0].as_tensor();
  }
  return total;
}

Tensor sparse_sum(const Tensor& self, Ints dims, std::optional<DType> dtype) {
  check_layout(self, SparseLayout::kCoo, "torch.sparse.sum");
  return sum_along(self, dims, false, dtype);
}

void call_norm(const Operator& form, const Call& call) {
  const Operator& dense = *form.functional;
  const Tensor& self = call.input(0).as_tensor();
  check_layout(self, SparseLayout::kCoo, "norm");
  Values arguments = arguments_of(call);
  if (const std::optional<size_t> at = dense.schema.find_argument("dim")) {
    const Dims dims = arguments[*at].is_none() ? Dims() : Dims(Unbox<Ints>::from(arguments[*at]));
    RL_CHECK((dims.empty() || std::popcount(dim_mask(dims, self.dim())) == self.dim()) &&
                 !arguments[*at + 1].as_bool(),
             "the norm of {} must be over every dimension, and keep none", describe(self));
    arguments[*at] = make_int_list({0});
  }
  arguments[0] = flatten(coalesced(Entries(self)).values);
  call.output(0) = dense.call(arguments)[0];
}

/// Elements that are not stored count as minus infinity.
template <bool kTakesLog>
Tensor sparse_softmax(const Tensor& self, int64_t dim, std::optional<DType> dtype) {
  check_layout(self, SparseLayout::kCoo, "torch.sparse.softmax");
  const Entries entries = coalesced(Entries(self));
  const Pattern& pattern = *entries.pattern;
  const Tensor values = prims::convert_element_type(entries.values, dtype.value_or(self.dtype()));
  check_floating(values, "torch.sparse.softmax");
  dim = wrap_dim(dim, self.dim());
  if (dim >= pattern.rank()) {
    return entries.with_values(
        (kTakesLog ? nn::log_softmax : nn::softmax)(values, dim - pattern.rank() + 1, {}));
  }
  const KeyGroups groups(keys_of(*collapsed(pattern, uint64_t{1} << dim, true)));
  const int64_t count = std::ssize(groups.firsts);
  Dims sizes(values.sizes());
  sizes[0] = count;
  const Tensor greatest =
      prims::full(sizes, -std::numeric_limits<double>::infinity(), values.dtype(), values.device());
  const Tensor slots = along_dim(placed_beside(groups.slots, values), 0, values.dim());
  prims::scatter_into(greatest, selectors_along(values.dim(), 0, slots),
                      prims::NegativeIndices::kRefuse, prims::detached(values),
                      prims::Combine::kMax);
  const Tensor shifted = sub(values, rows_at(greatest, groups.slots));
  const Tensor powers = exp(shifted);
  const Tensor totals = summed_into(powers, groups.slots, count);
  return entries.with_values(kTakesLog ? sub(shifted, rows_at(log(totals), groups.slots))
                                       : div(powers, rows_at(totals, groups.slots)));
}

}  // namespace

void declare_reductions(Registry& operators) {
  operators.add(
      "aten::_sparse_sum(Tensor self) -> Tensor",
      [](const Tensor& self) { return sparse_sum(self, {}, {}); }, kTakesSparse);
  operators.add(
      "aten::_sparse_sum.dtype(Tensor self, *, ScalarType dtype) -> Tensor",
      [](const Tensor& self, std::optional<DType> dtype) { return sparse_sum(self, {}, dtype); },
      kTakesSparse);
  operators.add(
      "aten::_sparse_sum.dim(Tensor self, int[1] dim) -> Tensor",
      [](const Tensor& self, Ints dims) { return sparse_sum(self, dims, {}); }, kTakesSparse);
  operators.add(
      "aten::_sparse_sum.dim_dtype(Tensor self, int[1] dim, *, ScalarType dtype) -> Tensor",
      sparse_sum, kTakesSparse);
  operators.add(
      "aten::_sparse_csr_sum.dim_dtype(Tensor self, int[1] dim, bool keepdim=False, *, "
      "ScalarType? dtype=None) -> Tensor",
      sum_along, kTakesSparse);
  for (const std::string_view kind : {"", "log_"}) {
    const auto function = kind.empty() ? sparse_softmax<false> : sparse_softmax<true>;
    operators.add(
        "aten::_sparse_{0}softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor",
        {kind}, function, kTakesSparse);
    operators.add(
        "aten::_sparse_{0}softmax(Tensor self, int dim, bool half_to_float) -> Tensor", {kind},
        [function](const Tensor& self, int64_t dim, bool widens) {
          return function(self, dim, widens ? DType::kFloat32 : self.dtype());
        },
        kTakesSparse);
  }
}

void add_reduction_forms(Registry& forms) {
  forms.add("aten::sum", sum_of_all);
  for (const std::string_view name : {"norm", "frobenius_norm", "linalg_vector_norm"})
    forms.add("aten::{0}.*", {name}, call_norm);
  forms.add("aten::sum.dim_IntList", sum_along);
  forms.add("aten::any", [](const Tensor& self) { return any(coalesced(Entries(self)).values); });
}

}  // namespace rl::ops::sparse
