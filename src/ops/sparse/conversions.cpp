#include "ops/sparse/conversions.h"

#include <algorithm>

#include "base/text.h"
#include "ops/aten/devices.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/sparse/construction.h"
#include "ops/sparse/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "values/format_tensor.h"

namespace rl::ops::sparse {
namespace {

/// They address a dense tensor of `rank` by the positions in the values.
Selectors selectors_for(const Pattern& pattern, int64_t rank, const Tensor& model) {
  Selectors selectors;
  const int64_t value_rank = rank - pattern.rank() + 1;
  for (int64_t dim = 0; dim < pattern.rank(); ++dim) {
    selectors.push_back(
        prims::Selector::by(along_dim(placed_beside(pattern.row(dim), model), 0, value_rank)));
  }
  for (int64_t axis = 1; axis < value_rank; ++axis)
    selectors.push_back(prims::Selector::along(axis));
  return selectors;
}

/// For each entry of `pattern`, the number of the one at its place in `sorted`, or else their
/// count.
Positions matches_in(const Pattern& sorted, const Pattern& pattern) {
  const Positions known = keys_of(sorted);
  Positions matches = keys_of(pattern);
  for (int64_t& each : matches) {
    const auto found = std::lower_bound(known.begin(), known.end(), each);
    each = found != known.end() && *found == each ? found - known.begin() : sorted.count();
  }
  return matches;
}

Entries nonzero_entries(const Tensor& dense, int64_t rank) {
  RL_CHECK(rank >= (dense.dim() > 0 ? 1 : 0) && rank <= dense.dim(),
           "{} cannot have {} sparse dimensions", describe(dense), rank);
  Tensor mask = ne(dense, 0);
  while (mask.dim() > rank) mask = any(mask, {-1});
  const Tensor indices = transpose(prims::nonzero(mask), 0, 1);
  const Tensor placeholder = prims::empty({indices.size(1)}, DType::kBool, kMeta);
  const Entries places(coo_tensor(indices, placeholder, mask.sizes(), true));
  return {places.pattern, elements_at(dense, *places.pattern, dense.sizes())};
}

Tensor converted(const Tensor& self, SparseLayout layout, std::optional<int64_t> dense_rank) {
  if (!is_sparse(self))
    return in_layout(
               nonzero_entries(self, self.dim() - std::max<int64_t>(dense_rank.value_or(0), -1)),
               layout)
        .tensor();
  const Pattern& pattern = pattern_of(self);
  RL_CHECK(!dense_rank || *dense_rank == self.dim() - pattern.rank(),
           "the number of sparse dimensions of {} cannot be changed", describe(self));
  return pattern.form.layout == layout ? self : in_layout(Entries(self), layout).tensor();
}

Tensor to_sparse(const Tensor& self, std::optional<int64_t> layout, const Value& block_sizes,
                 std::optional<int64_t> dense_rank) {
  const SparseLayout wanted = sparse_layout_from_code(layout.value_or(1));
  RL_CHECK(block_sizes.is_none(), "a {} tensor has no blocksize", to_string(wanted));
  return converted(self, wanted, dense_rank);
}

Tensor to_sparse_with_rank(const Tensor& self, int64_t rank) {
  return converted(self, SparseLayout::kCoo, self.dim() - std::max<int64_t>(rank, -1));
}

template <SparseLayout kLayout>
Tensor to_compressed(const Tensor& self, std::optional<int64_t> dense_rank) {
  return converted(self, kLayout, dense_rank);
}

Tensor to_dense_as(const Tensor& self, std::optional<DType> dtype) {
  RL_CHECK(!dtype || !is_sparse(self), "to_dense takes no dtype for a sparse tensor");
  return is_sparse(self) ? to_dense(self) : to(self, {}, dtype);
}

Tensor sparse_mask(const Tensor& self, const Tensor& mask) {
  const PatternRef kept = with_long_indices(pattern_of(mask));
  const Pattern& pattern = *kept;
  RL_CHECK(self.sizes() == mask.sizes() &&
               (!is_sparse(self) || pattern_of(self).rank() == pattern.rank()),
           "sparse_mask cannot mask {} with {}", describe(self), describe(mask));
  if (is_sparse(self) && pattern.is_compressed())
    return shared_entries(pattern, Entries(self)).entries.tensor();
  return prims::sparse_from(pattern, is_sparse(self) ? values_at(Entries(self), pattern)
                                                     : elements_at(self, pattern, mask.sizes()));
}

void rebind(const Tensor& self, const Tensor& result) {
  const Ref<prims::Step> history = prims::history_of(result);
  if (history) prims::check_rewritable(self);
  if (self.storage().may_be_frozen()) note_frozen_change();
  TensorState& state = self.state();
  state.storage = result.state().storage;
  state.offset = result.offset();
  state.strides = result.strides();
  state.encoding = result.state().encoding;
  if (history) prims::set_history(self, history);
}

}  // namespace

Tensor to_dense(const Tensor& self) {
  if (!is_sparse(self)) return self;
  const Entries entries(self);
  Tensor dense = new_zeros(entries.values, self.sizes());
  add_entries(dense, entries);
  return dense;
}

std::string printed(const Tensor& sparse) {
  if (!sparse.has_data()) return describe(sparse);
  const Tensor values = prims::read_on_host(stored_values(sparse), "print a tensor");
  Tensor on_host = with_pattern(values, pattern_of(sparse));
  on_host.state().requires_grad = sparse.requires_grad();
  return format_tensor(on_host, sparse.device());
}

Entries in_layout(const Entries& entries, SparseLayout layout) {
  const Pattern::Form old = entries.pattern->form;
  if (old.layout == layout) return entries;
  const Entries source = coalesced(entries);
  const Pattern& pattern = *source.pattern;
  const Pattern::Form form{layout, old.layout == SparseLayout::kCsr,
                           layout == SparseLayout::kCoo ? DType::kInt64 : old.index_dtype};
  const bool is_reordered = layout != SparseLayout::kCoo && pattern.rank() == 2;
  const Tensor order =
      is_reordered ? lines_of(pattern, layout == SparseLayout::kCsc ? 1 : 0).order : Tensor();
  if (!order.defined()) return {with_form(pattern, form), source.values};
  return {subset(pattern, ints_of(order), form), rows_at(source.values, order)};
}

void write_in_place(const Tensor& self, const Tensor& result) {
  RL_CHECK(self.sizes() == result.sizes() && self.dtype() == result.dtype() &&
               (is_sparse(result) || !is_sparse(self)),
           "the result {} cannot be written to {}", describe(result), describe(self));
  if (!is_sparse(self)) return prims::copy_into(self, to_dense(result));
  const bool keeps_pattern = &pattern_of(self) == &pattern_of(result);
  if (!keeps_pattern || prims::needs_history({result})) return rebind(self, result);
  prims::copy_into(stored_values(self), stored_values(result));
}

void add_entries(const Tensor& dense, const Entries& entries) {
  prims::scatter_into(dense, selectors_for(*entries.pattern, dense.dim(), dense),
                      prims::NegativeIndices::kRefuse, entries.values, prims::Combine::kAdd);
}

Tensor elements_at(const Tensor& dense, const Pattern& pattern, Ints sizes) {
  Dims rows(sizes.drop_front(pattern.rank() - 1));
  rows[0] = pattern.count();
  return prims::gather(expand(dense, sizes), selectors_for(pattern, std::ssize(sizes), dense),
                       prims::NegativeIndices::kRefuse, rows, contiguous_strides(rows));
}

SharedEntries shared_entries(const Pattern& pattern, const Entries& source) {
  const Entries sorted = merged(source);
  const Positions matches = matches_in(*sorted.pattern, pattern);
  Positions in_pattern;
  Positions in_source;
  for (size_t entry = 0; entry < matches.size(); ++entry) {
    if (matches[entry] == sorted.pattern->count()) continue;
    in_pattern.push_back(static_cast<int64_t>(entry));
    in_source.push_back(matches[entry]);
  }
  return {{subset(pattern, in_pattern, pattern.form),
           rows_at(sorted.values, constant_positions(in_source))},
          constant_positions(in_pattern)};
}

Tensor values_at(const Entries& source, const Pattern& pattern) {
  const Entries sorted = merged(source);
  Dims one_row(sorted.values.sizes());
  one_row[0] = 1;
  return rows_at(cat({sorted.values, new_zeros(sorted.values, one_row)}),
                 constant_positions(matches_in(*sorted.pattern, pattern)));
}

void declare_conversions(Registry& operators) {
  constexpr Traits kTraits = kTakesSparse | kKeepsRank;
  for (const std::string_view mark : {"", "_"}) {
    operators.add("aten::{0}to_sparse.sparse_dim(Tensor(a) self, int sparse_dim) -> Tensor(a|b)",
                  {mark}, to_sparse_with_rank, kTraits);
    operators.add(
        "aten::{0}to_sparse(Tensor(a) self, *, Layout? layout=None, int[2]? blocksize=None, "
        "int? dense_dim=None) -> Tensor(a|b)",
        {mark}, to_sparse, kTraits);
    constexpr std::string_view kCompressing =
        "aten::{0}to_sparse_{1}(Tensor(a) self, int? dense_dim=None) -> Tensor(a|b)";
    operators.add(kCompressing, {mark, "csr"}, to_compressed<SparseLayout::kCsr>, kTraits);
    operators.add(kCompressing, {mark, "csc"}, to_compressed<SparseLayout::kCsc>, kTraits);
    operators.add(
        "aten::{0}to_dense(Tensor(a) self, ScalarType? dtype=None, {1}bool? masked_grad=None) -> "
        "Tensor(a|b)",
        {mark, mark.empty() ? "*, " : ""}, to_dense_as, kTraits);
  }
  operators.add("aten::sparse_mask(Tensor self, Tensor mask) -> Tensor", sparse_mask, kTraits);
}

}  // namespace rl::ops::sparse
