// Operators that move, choose and join the entries of sparse tensors.
#include <algorithm>
#include <numeric>

#include "base/checked.h"
#include "base/pacer.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/sparse/conversions.h"
#include "ops/sparse/families.h"
#include "prims/memory.h"

namespace rl::ops::sparse {
namespace {

Entries coo_entries(const Tensor& self, std::string_view name) {
  check_layout(self, SparseLayout::kCoo, name);
  return Entries(self);
}

/// For a dense dimension of the whole tensor, that of the values.
int64_t value_dim(const Pattern& pattern, int64_t dim) { return dim - pattern.rank() + 1; }

Entries permuted(const Entries& entries, Ints dims) {
  const Pattern& pattern = *entries.pattern;
  Dims extents;
  Dims value_dims{0};
  SmallVector<Ints, 4> rows;
  for (size_t place = 0; place < dims.size(); ++place) {
    const int64_t dim = wrap_dim(dims[place], std::ssize(dims));
    RL_CHECK((dim < pattern.rank()) == (place < pattern.extents.size()),
             "a sparse and a dense dimension cannot change places");
    if (dim >= pattern.rank()) {
      value_dims.push_back(value_dim(pattern, dim));
      continue;
    }
    extents.push_back(pattern.extents[dim]);
    rows.push_back(pattern.along(dim));
  }
  const Tensor values = permute(entries.values, value_dims);
  const Ints sparse_dims = dims.first(pattern.rank());
  const auto precedes = [&](int64_t a, int64_t b) {
    return wrap_dim(a, std::ssize(dims)) < wrap_dim(b, std::ssize(dims));
  };
  if (std::is_sorted(sparse_dims.begin(), sparse_dims.end(), precedes))
    return {entries.pattern, values};
  Pattern::Form form{.index_dtype = pattern.form.index_dtype};
  if (pattern.is_compressed())
    form.layout = pattern.compressed_dim() == 0 ? SparseLayout::kCsc : SparseLayout::kCsr;
  return {make_pattern(form, extents, rows), values};
}

Tensor permute_sparse(const Tensor& self, Ints dims) {
  RL_CHECK(std::ssize(dims) == self.dim(), "permute needs {} dimensions, but got {}", self.dim(),
           dims.size());
  dim_mask(dims, self.dim());
  return permuted(coo_entries(self, "permute"), dims).tensor();
}

/// As in PyTorch, only a compressed layout shares its values.
Tensor transpose_sparse(const Tensor& self, int64_t dim0, int64_t dim1) {
  Dims dims(self.dim());
  std::iota(dims.begin(), dims.end(), 0);
  std::swap(dims[wrap_dim(dim0, self.dim())], dims[wrap_dim(dim1, self.dim())]);
  const Entries entries = permuted(Entries(self), dims);
  return entries.pattern->is_compressed() ? entries.tensor()
                                          : entries.with_values(prims::clone(entries.values));
}

Tensor transpose_matrix(const Tensor& self) {
  RL_CHECK(self.dim() <= 2, "t() needs at most 2 dimensions, but got {}", describe(self));
  return transpose_sparse(self, 0, -1);
}

Tensor reverse_dims(const Tensor& self) {
  Dims dims;
  for (int64_t dim = self.dim(); dim-- > 0;) dims.push_back(dim);
  return permute_sparse(self, dims);
}

Tensor unsqueeze_sparse(const Tensor& self, int64_t dim) {
  const Entries entries = coo_entries(self, "unsqueeze");
  const Pattern& pattern = *entries.pattern;
  dim = wrap_dim(dim, self.dim() + 1);
  if (dim > pattern.rank())
    return entries.with_values(unsqueeze(entries.values, value_dim(pattern, dim)));
  const Positions zeros(pattern.count());
  SmallVector<Ints, 4> rows = rows_of(pattern);
  Dims extents = pattern.extents;
  rows.insert_at(dim, zeros);
  extents.insert_at(dim, 1);
  return prims::sparse_from(*make_pattern({}, extents, rows), entries.values);
}

/// The entries with these numbers, at `places` along `dim`, whose size becomes `extent`.
Entries moved(const Entries& entries, Ints numbers, int64_t dim, Ints places, int64_t extent,
              bool is_coalesced) {
  const PatternRef chosen = subset(*entries.pattern, numbers, {});
  SmallVector<Ints, 4> rows = rows_of(*chosen);
  Dims extents = chosen->extents;
  rows[dim] = places;
  extents[dim] = extent;
  return {make_pattern({.is_coalesced = is_coalesced}, extents, rows),
          rows_at(entries.values, constant_positions(numbers))};
}

Entries narrowed(const Entries& entries, int64_t dim, int64_t start, int64_t length) {
  const Ints row = entries.pattern->along(dim);
  Positions numbers;
  Positions places;
  for (size_t entry = 0; entry < row.size(); ++entry) {
    if (row[entry] < start || row[entry] - start >= length) continue;
    numbers.push_back(static_cast<int64_t>(entry));
    places.push_back(row[entry] - start);
  }
  return moved(entries, numbers, dim, places, length, entries.pattern->form.is_coalesced);
}

Tensor narrow_sparse(const Tensor& self, int64_t dim, int64_t start, int64_t length) {
  const Entries entries = coo_entries(self, "narrow_copy");
  dim = wrap_dim(dim, self.dim());
  RL_CHECK(start >= 0 && length >= 0 && length <= self.size(dim) - start,
           "{} elements from {} do not lie within dimension {} of {}", length, start, dim,
           describe(self));
  if (dim < entries.pattern->rank()) return narrowed(entries, dim, start, length).tensor();
  return entries.with_values(
      prims::clone(narrow(entries.values, value_dim(*entries.pattern, dim), start, length)));
}

int64_t wrapped_index(int64_t index, const Tensor& self, int64_t dim) {
  const int64_t size = self.size(dim);
  RL_CHECK(index >= -size && index < size,
           "index {} is out of bounds for dimension {} with size {}", index, dim, size);
  return index < 0 ? index + size : index;
}

Tensor select_sparse(const Tensor& self, int64_t dim, int64_t index) {
  const Entries entries(self);
  const Pattern& pattern = *entries.pattern;
  dim = wrap_dim(dim, self.dim());
  index = wrapped_index(index, self, dim);
  if (dim >= pattern.rank())
    return entries.with_values(select(entries.values, value_dim(pattern, dim), index));
  const Entries line = narrowed(entries, dim, index, 1);
  if (pattern.rank() == 1) return sum(line.values, {0}, false, self.dtype());
  SmallVector<Ints, 4> rows = rows_of(*line.pattern);
  Dims extents = pattern.extents;
  rows.erase_at(dim);
  extents.erase_at(dim);
  return prims::sparse_from(*make_pattern({.is_coalesced = pattern.is_compressed()}, extents, rows),
                            line.values);
}

Tensor index_select_sparse(const Tensor& self, int64_t dim, const Tensor& index) {
  const Entries entries = coo_entries(self, "index_select");
  dim = wrap_dim(dim, self.dim());
  if (dim >= entries.pattern->rank())
    return entries.with_values(
        index_select(entries.values, value_dim(*entries.pattern, dim), index));
  const Positions wanted = prims::to_ints(index_along(index, 0, 1, "index_select"));
  const Ints row = entries.pattern->along(dim);
  Positions order(row.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int64_t entry) { return row[entry]; });
  Positions numbers;
  Positions places;
  Pacer pacer;
  for (size_t place = 0; place < wanted.size(); ++place) {
    const int64_t line = wrapped_index(wanted[place], self, dim);
    auto next =
        std::ranges::lower_bound(order, line, {}, [&](int64_t entry) { return row[entry]; });
    for (; next != order.end() && row[*next] == line; ++next) {
      pacer.count();
      numbers.push_back(*next);
      places.push_back(static_cast<int64_t>(place));
    }
  }
  return moved(entries, numbers, dim, places, std::ssize(wanted), false).tensor();
}

/// `values` as the part from `start` of a dimension of `size`, among zeros.
Tensor among_zeros(const Tensor& values, int64_t dim, int64_t start, int64_t size) {
  Dims sizes(values.sizes());
  sizes[dim] = size;
  Tensor wide = new_zeros(values, sizes);
  prims::copy_into(narrow(wide, dim, start, values.size(dim)), values);
  return wide;
}

Dims joined_sizes(Span<Tensor> parts, int64_t dim) {
  Dims sizes(parts[0].sizes());
  int64_t total = 0;
  for (const Tensor& part : parts) {
    check_layout(part, SparseLayout::kCoo, "cat");
    sizes[dim] = part.size(dim);
    RL_CHECK(part.sizes() == Ints(sizes) && pattern_of(part).rank() == pattern_of(parts[0]).rank(),
             "cannot join {} and {} along dimension {}", describe(parts[0]), describe(part), dim);
    total = checked_add(total, part.size(dim));
  }
  sizes[dim] = total;
  return sizes;
}

Tensor cat_sparse(Span<Tensor> parts, int64_t dim) {
  dim = wrap_dim(dim, parts[0].dim());
  const Dims sizes = joined_sizes(parts, dim);
  const int64_t rank = pattern_of(parts[0]).rank();
  std::vector<Positions> coordinates(rank);
  Tensors values;
  int64_t start = 0;
  for (const Tensor& part : parts) {
    const Entries entries(part);
    for (int64_t each = 0; each < rank; ++each) {
      for (const int64_t index : entries.pattern->along(each))
        coordinates[each].push_back(each == dim ? start + index : index);
    }
    values.push_back(dim < rank ? entries.values
                                : among_zeros(entries.values, dim - rank + 1, start, sizes[dim]));
    start += part.size(dim);
  }
  const std::vector<Ints> rows(coordinates.begin(), coordinates.end());
  return prims::sparse_from(*make_pattern({}, Ints(sizes).first(rank), rows), cat(values));
}

Tensor stack_sparse(Span<Tensor> parts, int64_t dim) {
  Tensors raised;
  for (const Tensor& part : parts) raised.push_back(unsqueeze_sparse(part, dim));
  return cat_sparse(raised, dim);
}

}  // namespace

void add_rearranging_forms(Registry& forms) {
  forms.add("aten::permute", permute_sparse);
  for (const std::string_view name : {"transpose.int", "swapaxes", "swapdims"})
    forms.add("aten::{0}", {name}, transpose_sparse);
  forms.add("aten::t", transpose_matrix);
  for (const std::string_view name : {"prim::T", "aten::numpy_T"}) forms.add(name, reverse_dims);

  forms.add("aten::mT", [](const Tensor& self) { return transpose_sparse(self, -2, -1); });
  forms.add("aten::unsqueeze", unsqueeze_sparse);
  forms.add("aten::narrow_copy", narrow_sparse);
  forms.add("aten::select.int", select_sparse);
  forms.add("aten::index_select", index_select_sparse);
  for (const std::string_view name : {"aten::cat", "aten::concat", "aten::concatenate"})
    forms.add(name, cat_sparse);
  forms.add("aten::stack", stack_sparse);
  forms.add("aten::vstack", [](Span<Tensor> parts) {
    return parts[0].dim() == 1 ? stack_sparse(parts, 0) : cat_sparse(parts, 0);
  });
  forms.add("aten::hstack",
            [](Span<Tensor> parts) { return cat_sparse(parts, parts[0].dim() == 1 ? 0 : 1); });
}

}  // namespace rl::ops::sparse
