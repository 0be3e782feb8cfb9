#include "tensor/pattern.h"

#include <algorithm>
#include <numeric>

#include "base/checked.h"
#include "base/limits.h"
#include "tensor/geometry.h"

namespace rl {
namespace {

Tensor new_indices(Ints sizes, DType dtype) {
  Ref<Storage> storage = Storage::on_host(checked_mul(element_count(sizes), item_size(dtype)));
  storage->mark_constant();
  return {std::move(storage), dtype, sizes, contiguous_strides(sizes)};
}

Tensor indices_as(const Tensor& indices, DType dtype) {
  if (dtype == DType::kInt64) return indices;
  Tensor narrow = new_indices(indices.sizes(), dtype);
  std::copy_n(indices.data<int64_t>(), indices.numel(), narrow.data<int32_t>());
  return narrow;
}

Tensor values_on(Ref<Storage> storage, DType dtype, Ints sizes, Ints strides, int64_t offset,
                 const Pattern& pattern) {
  Dims rows(sizes.drop_front(pattern.rank() - 1));
  rows[0] = pattern.count();
  return {std::move(storage), dtype, rows, strides.last(rows.size()), offset};
}

Pattern::Form settled_form(Pattern::Form form, int64_t count) {
  form.is_coalesced |= count < 2 || form.layout != SparseLayout::kCoo;
  return form;
}

}  // namespace

bool detail::has_pattern(const Tensor& tensor) {
  return dynamic_cast<const Pattern*>(tensor.state().encoding.get()) != nullptr;
}

void check_not_sparse(const Tensor& tensor, std::string_view user) {
  RL_CHECK(!is_sparse(tensor), "{} does not take a sparse tensor ({}): call to_dense() first", user,
           describe(tensor));
}

SparseLayout sparse_layout_from_code(int64_t code) {
  RL_CHECK(code != 5 && code != 6, "the layouts sparse_bsr and sparse_bsc are not supported");
  RL_CHECK(code == 1 || code == 2 || code == 4, "{} is not the number of a sparse layout", code);
  return static_cast<SparseLayout>(code);
}

std::string_view to_string(SparseLayout layout) {
  if (layout == SparseLayout::kCoo) return "sparse_coo";
  return layout == SparseLayout::kCsr ? "sparse_csr" : "sparse_csc";
}

Pattern::Pattern(Form form, Ints extents, Tensor coordinates)
    : form(settled_form(form, coordinates.size(1))),
      extents(extents),
      coordinates(std::move(coordinates)) {
  RL_CHECK(!extents.empty(), "a sparse tensor with no sparse dimension is not supported");
  RL_CHECK(!is_compressed() || extents.size() == 2,
           "a {} tensor needs two sparse dimensions, not {}: batches are not supported",
           to_string(form.layout), extents.size());
  // Each entry has a number in row-major order.
  element_count(extents);
  for (int64_t dim = 0; dim < rank(); ++dim) {
    const int64_t extent = extents[dim];
    for (const int64_t index : along(dim)) {
      RL_CHECK(index >= 0 && index < extent,
               "sparse index {} is out of bounds for dimension {} with size {}", index, dim,
               extent);
    }
  }
  ++detail::live_patterns;
}

Pattern::~Pattern() { --detail::live_patterns; }

Ints Pattern::along(int64_t dim) const {
  return {coordinates.data<int64_t>() + dim * count(), static_cast<size_t>(count())};
}

Tensor Pattern::row(int64_t dim) const {
  return {coordinates.state().storage, DType::kInt64, {count()}, {1}, dim * count()};
}

Tensor Pattern::offsets(int64_t dim) const {
  Tensor result = new_positions({checked_add(extents[dim], 1)});
  auto* const before = result.data<int64_t>();
  std::fill_n(before, result.numel(), 0);
  for (const int64_t index : along(dim)) ++before[index + 1];
  std::partial_sum(before, before + result.numel(), before);
  return result;
}

IndexTensors Pattern::index_tensors() const {
  if (!is_compressed()) return {coordinates};
  return {indices_as(offsets(compressed_dim()), form.index_dtype),
          indices_as(row(1 - compressed_dim()), form.index_dtype)};
}

Tensor new_positions(Ints sizes) { return new_indices(sizes, DType::kInt64); }

const Pattern& pattern_of(const Tensor& sparse) {
  RL_CHECK(is_sparse(sparse), "expected a sparse tensor, but got the dense {}", describe(sparse));
  return static_cast<const Pattern&>(*sparse.state().encoding);
}

Tensor stored_values(const Tensor& sparse) {
  return values_on(sparse.state().storage, sparse.dtype(), sparse.sizes(), sparse.strides(),
                   sparse.offset(), pattern_of(sparse));
}

Tensor with_pattern(const Tensor& values, const Pattern& pattern) {
  RL_CHECK(values.dim() > 0 && values.size(0) == pattern.count(),
           "a sparse tensor with {} entries cannot have the values {}", pattern.count(),
           describe(values));
  RL_CHECK(!values.state().encoding && values.signs() == 0,
           "the values of a sparse tensor must be plain numbers");
  Dims sizes = pattern.extents;
  sizes.append(values.sizes().drop_front(1));
  RL_CHECK(sizes.size() <= kMaxRank, "a tensor of rank {} is past the limit of {} dimensions",
           sizes.size(), kMaxRank);
  Tensor sparse = values.on_storage(values.state().storage, values.dtype());
  TensorState& state = sparse.state();
  state.numel = element_count(sizes);
  state.sizes = sizes;
  while (state.strides.size() < sizes.size()) state.strides.insert_at(0, 0);
  state.is_contiguous = false;
  state.encoding = Ref<const RefCounted>(&pattern);
  return sparse;
}

Tensor sparse_on(Ref<Storage> storage, DType dtype, Ints sizes, Ints strides, int64_t offset,
                 const Pattern& pattern) {
  return with_pattern(values_on(std::move(storage), dtype, sizes, strides, offset, pattern),
                      pattern);
}

}  // namespace rl
