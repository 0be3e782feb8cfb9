// torch_sparse, whose matrices are plain tensors of offsets, columns and values.
#include "base/checked.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/geometric/families.h"
#include "ops/geometric/groups.h"
#include "ops/nn/support.h"
#include "ops/sparse/construction.h"
#include "ops/sparse/entries.h"
#include "ops/sparse/segments.h"
#include "prims/autograd/tape.h"

namespace rl::ops::geometric {
namespace {

void check_long_vector(const Tensor& index, std::string_view what) {
  RL_CHECK(index.dtype() == DType::kInt64 && index.dim() == 1,
           "{} must be a vector of int64, but got {}", what, describe(index));
}

/// Its other arguments only cache what these say.
void call_spmm(const Operator& op, const Call& call) {
  const auto argument = [&](std::string_view name) -> Tensor {
    return Unbox<OptionalTensor>::from(call.input(*op.schema.find_argument(name)));
  };
  const Tensor offsets = argument("rowptr");
  const Tensor columns = argument("col");
  const Tensor weights = argument("value");
  const Tensor dense = argument("mat");
  check_long_vector(offsets, "rowptr");
  check_long_vector(columns, "col");
  nn::check_same_dtype(dense, weights, "value");
  RL_CHECK(dense.dim() >= 2 && (!weights.defined() || weights.sizes() == columns.sizes()),
           "{} needs matrices, and a value for each entry, but got {}", op.schema.name,
           describe(dense));
  const Fold fold = fold_named(op.schema.name);
  const Tensor table = prims::contiguous(dense);
  if (fold <= Fold::kMean && offsets.numel() > 1 && !prims::needs_history({table, weights}) &&
      sparse::has_row_kernel(table, weights, columns)) {
    call.output(0) = fold_rows(fold, table, offsets, columns, weights);
    return;
  }
  const Tensor rows = index_select(table, -2, columns);
  store_folded(op, call,
               fold_segments(fold, weights.defined() ? mul(rows, unsqueeze(weights, 1)) : rows,
                             dense.dim() - 2, offsets));
}

Tensor ind2ptr(const Tensor& lines, int64_t count) {
  check_long_vector(lines, "ind");
  Tensor offsets = new_zeros(lines, {checked_add(count, 1)});
  prims::copy_into(narrow(offsets, 0, 1, count), cumsum(occurrences(lines, count), 0));
  return offsets;
}

/// Sums of zero are left out, and there are values only if a factor has some.
std::tuple<Tensor, Tensor, Tensor> spspmm(const Tensor& left_offsets, const Tensor& left_columns,
                                          const OptionalTensor& left_values,
                                          const Tensor& right_offsets, const Tensor& right_columns,
                                          const OptionalTensor& right_values, int64_t width) {
  const Tensor& model = left_values.defined() ? left_values : right_values;
  const auto matrix = [&](const Tensor& offsets, const Tensor& columns, const Tensor& values,
                          int64_t size) {
    if (!columns.has_data()) throw prims::MissingData("multiply sparse matrices", columns.device());
    const DType dtype = model.defined() ? model.dtype() : kDefaultFloat;
    return sparse::compressed_tensor(SparseLayout::kCsr, offsets, columns,
                                     values.defined()
                                         ? prims::detached(values)
                                         : full(columns.sizes(), 1, dtype, columns.device()),
                                     Ints({offsets.numel() - 1, size}));
  };
  const Values factors{matrix(left_offsets, left_columns, left_values, right_offsets.numel() - 1),
                       matrix(right_offsets, right_columns, right_values, width)};
  const sparse::Entries product(find_operator("aten::mm").call(factors)[0].as_tensor());
  const Tensor kept = flatten(prims::nonzero(ne(product.values, 0)));
  const Tensor rows = index_select(product.indices(0), 0, kept);
  return {ind2ptr(rows, left_offsets.numel() - 1), index_select(product.indices(1), 0, kept),
          model.defined() ? index_select(product.values, 0, kept) : Tensor()};
}

Tensor ptr2ind(const Tensor& offsets, int64_t count) {
  check_long_vector(offsets, "ptr");
  return sparse::owners_of(offsets, count);
}

/// Where the entries of a sorted matrix go once those of diagonal `k` are put among them.
Tensor non_diag_mask(const Tensor& rows, const Tensor& columns, int64_t height, int64_t width,
                     int64_t k) {
  check_long_vector(rows, "row");
  check_long_vector(columns, "col");
  const int64_t length =
      k < 0 ? std::min(checked_add(height, k), width) : std::min(height, checked_add(width, -k));
  const int64_t count = checked_add(rows.numel(), length);
  RL_CHECK(length >= 0, "a matrix of {} by {} has no diagonal {}", height, width, k);
  const auto place = [&](Term row, Term column, Term entry) {
    const Term before = row + std::min<int64_t>(k, 0) + (column > row + k).to(DType::kInt64);
    return select(equal(column, row + k), entry.constant(count),
                  entry + minimum(maximum(before, 0), length));
  };
  const Tensor places = prims::map(place, rows, columns, prims::iota(rows.numel(), rows.device()));
  return gt(narrow(occurrences(places, checked_add(count, 1)), 0, 0, count), 0);
}

}  // namespace

void declare_sparse_matrices(Registry& registry) {
  for (const std::string_view fold : {"sum", "mean"}) {
    registry.add(
        "torch_sparse::spmm_{0}(Tensor? row, Tensor rowptr, Tensor col, Tensor? value, {1}"
        "Tensor? colptr, Tensor? csr2csc, Tensor mat) -> Tensor",
        {fold, fold == "mean" ? "Tensor? rowcount, " : ""}, call_spmm, kReplaceable);
  }
  for (const std::string_view fold : {"min", "max"}) {
    registry.add(
        "torch_sparse::spmm_{0}(Tensor rowptr, Tensor col, Tensor? value, Tensor mat) -> (Tensor, "
        "Tensor)",
        {fold}, call_spmm, kReplaceable);
  }
  registry.add(
      "torch_sparse::spspmm_sum(Tensor rowptrA, Tensor colA, Tensor? valueA, Tensor rowptrB, "
      "Tensor colB, Tensor? valueB, int K) -> (Tensor, Tensor, Tensor?)",
      spspmm, kReplaceable);
  registry.add("torch_sparse::ind2ptr(Tensor ind, int M) -> Tensor", ind2ptr, kReplaceable);
  registry.add("torch_sparse::ptr2ind(Tensor ptr, int E) -> Tensor", ptr2ind, kReplaceable);
  registry.add("torch_sparse::non_diag_mask(Tensor row, Tensor col, int M, int N, int k) -> Tensor",
               non_diag_mask, kReplaceable);
}

}  // namespace rl::ops::geometric
