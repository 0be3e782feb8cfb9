#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/families.h"
#include "ops/aten/views.h"
#include "ops/host_operand.h"
#include "prims/memory.h"

// Operators that cut a tensor into views.
namespace rl::ops {
namespace {

template <typename Piece>
Tensors pieces(int64_t count, const Piece& piece) {
  Tensors results;
  results.reserve(count);
  for (int64_t i = 0; i < count; ++i) results.push_back(piece(i));
  return results;
}

Tensors split_evenly(const Tensor& self, int64_t sections, int64_t dim) {
  RL_CHECK(sections > 0, "the number of sections must be positive, but is {}", sections);
  const int64_t least = self.size(dim) / sections;
  const int64_t longer = self.size(dim) % sections;
  return pieces(sections, [&](int64_t i) {
    return narrow(self, dim, i * least + std::min(i, longer), i < longer ? least + 1 : least);
  });
}

Tensors split_at(const Tensor& self, Ints cuts, int64_t dim) {
  const auto count = static_cast<int64_t>(cuts.size());
  return pieces(count + 1, [&](int64_t i) {
    return slice(self, dim, i > 0 ? cuts[i - 1] : 0, i < count ? cuts[i] : INT64_MAX);
  });
}

Tensors split_by_tensor(const Tensor& self, const Tensor& cuts, int64_t dim) {
  RL_CHECK(counts_as_on_cpu(cuts), "tensor_split needs its indices on the cpu, but they are on {}",
           to_string(cuts.device()));
  RL_CHECK(cuts.dtype() == DType::kInt64, "tensor_split needs int64 (long) indices, but got {}",
           to_string(cuts.dtype()));
  RL_CHECK(cuts.dim() <= 1, "tensor_split needs indices with at most one dimension, but got {}",
           describe(cuts));
  if (cuts.dim() == 0) return split_evenly(self, prims::item(cuts).to_int(), dim);
  return split_at(self, prims::to_ints(cuts), dim);
}

/// The dimension that vsplit (0), hsplit (1) or dsplit (2) cuts.
int64_t named_axis(const Tensor& self, int64_t axis) {
  const int64_t least = axis == 1 ? 1 : std::max<int64_t>(axis + 1, 2);
  RL_CHECK(self.dim() >= least, "this split needs at least {} dimensions, but got {}", least,
           describe(self));
  return std::min(axis, self.dim() - 1);
}

template <int64_t kAxis>
Tensors split_axis_evenly(const Tensor& self, int64_t sections) {
  const int64_t dim = named_axis(self, kAxis);
  RL_CHECK(sections > 0 && self.size(dim) % sections == 0,
           "dimension {} of size {} is not divisible into {} sections", dim, self.size(dim),
           sections);
  return split_evenly(self, sections, dim);
}

template <int64_t kAxis>
Tensors split_axis_at(const Tensor& self, Ints cuts) {
  return split_at(self, cuts, named_axis(self, kAxis));
}

Tensors copies(Tensors views) {
  for (Tensor& each : views) each = prims::clone(each, MemoryFormat::kContiguous);
  return views;
}

}  // namespace

Tensors split(const Tensor& self, int64_t split_size, int64_t dim) {
  const int64_t size = self.size(dim);
  RL_CHECK(split_size > 0 || (split_size == 0 && size == 0),
           "split_size must be positive, but is {}", split_size);
  return pieces(size == 0 ? 1 : ceil_div(size, split_size), [&](int64_t i) {
    return narrow(self, dim, i * split_size, std::min(split_size, size - i * split_size));
  });
}

Tensors split_with_sizes(const Tensor& self, Ints split_sizes, int64_t dim) {
  int64_t total = 0;
  for (const int64_t size : split_sizes) total = checked_add(total, size);
  RL_CHECK(total == self.size(dim), "split sizes {} must sum to {}, the size of dimension {}",
           to_string(split_sizes), self.size(dim), dim);
  int64_t start = 0;
  return pieces(static_cast<int64_t>(split_sizes.size()), [&](int64_t i) {
    Tensor piece = narrow(self, dim, start, split_sizes[i]);
    start += split_sizes[i];
    return piece;
  });
}

Tensors chunk(const Tensor& self, int64_t chunks, int64_t dim) {
  RL_CHECK(chunks > 0, "the number of chunks must be positive, but is {}", chunks);
  if (self.size(dim) == 0) return split_evenly(self, chunks, dim);
  return split(self, ceil_div(self.size(dim), chunks), dim);
}

Tensors unbind(const Tensor& self, int64_t dim) {
  return pieces(self.size(dim), [&](int64_t i) { return select(self, dim, i); });
}

void declare_splitting(Registry& registry) {
  constexpr std::string_view kPieces = "aten::{0}(Tensor(a -> *) self, {1}) -> Tensor(a)[]";
  registry.add(kPieces, {"split.Tensor", "int split_size, int dim=0"}, split);
  registry.add(kPieces, {"split.sizes", "int[] split_size, int dim=0"}, split_with_sizes);
  registry.add(kPieces, {"split", "int[] split_sizes, int dim=0"}, split_with_sizes);
  registry.add(kPieces, {"split_with_sizes", "int[] split_sizes, int dim=0"}, split_with_sizes);
  registry.add(kPieces, {"chunk", "int chunks, int dim=0"}, chunk);
  registry.add(kPieces, {"unsafe_split.Tensor", "int split_size, int dim=0"}, split);
  registry.add(kPieces, {"unsafe_split_with_sizes", "int[] split_sizes, int dim=0"},
               split_with_sizes);
  registry.add(kPieces, {"unsafe_chunk", "int chunks, int dim=0"}, chunk);
  registry.add(kPieces, {"unbind.int", "int dim=0"}, unbind);
  registry.add(kPieces, {"tensor_split.sections", "int sections, int dim=0"}, split_evenly);
  registry.add(kPieces, {"tensor_split.indices", "int[] indices, int dim=0"}, split_at);
  registry.add(
      kPieces,
      {"tensor_split.tensor_indices_or_sections", "Tensor tensor_indices_or_sections, int dim=0"},
      split_by_tensor);
  registry.add(kPieces, {"vsplit.int", "int sections"}, split_axis_evenly<0>);
  registry.add(kPieces, {"vsplit.array", "int[] indices"}, split_axis_at<0>);
  registry.add(kPieces, {"hsplit.int", "int sections"}, split_axis_evenly<1>);
  registry.add(kPieces, {"hsplit.array", "int[] indices"}, split_axis_at<1>);
  registry.add(kPieces, {"dsplit.int", "int sections"}, split_axis_evenly<2>);
  registry.add(kPieces, {"dsplit.array", "int[] indices"}, split_axis_at<2>);
  registry.add("aten::unbind_copy.int(Tensor self, int dim=0) -> Tensor[]",
               [](const Tensor& self, int64_t dim) { return copies(unbind(self, dim)); });
  registry.add("aten::split_with_sizes_copy(Tensor self, int[] split_sizes, int dim=0) -> Tensor[]",
               [](const Tensor& self, Ints sizes, int64_t dim) {
                 return copies(split_with_sizes(self, sizes, dim));
               });
}

}  // namespace rl::ops
