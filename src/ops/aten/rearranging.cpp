#include <algorithm>

#include "base/checked.h"
#include "base/limits.h"
#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/families.h"
#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "prims/indexing.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Operators that copy one tensor into a new arrangement.
namespace rl::ops {
namespace {

Tensor tile(const Tensor& self, Ints repeats) {
  if (repeats.size() >= self.sizes().size()) return repeat(self, repeats);
  Dims padded(self.dim() - repeats.size(), 1);
  padded.append(repeats);
  return repeat(self, padded);
}

Tensor roll(const Tensor& self, Ints shifts, Ints dims) {
  if (dims.empty() && shifts.size() == 1) {
    return view(roll(reshape(self, {self.numel()}), shifts, {0}), self.sizes());
  }
  RL_CHECK(!shifts.empty() && shifts.size() == dims.size(),
           "roll needs one shift for each dimension, but got {} and {}", to_string(shifts),
           to_string(dims));
  if (self.numel() == 0) return prims::clone(self);
  Tensor result = self;
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t size = self.size(dims[i]);
    const int64_t rest = shifts[i] % size;
    const int64_t cut = rest > 0 ? size - rest : -rest;
    result = cat({slice(result, dims[i], cut, size), slice(result, dims[i], 0, cut)}, dims[i]);
  }
  return result;
}

Tensor rot90(const Tensor& self, int64_t turns, Ints dims) {
  RL_CHECK(dims.size() == 2 && self.dim() >= 2, "cannot rotate {} in the dimensions {}",
           describe(self), to_string(dims));
  dim_mask(dims, self.dim());
  switch (turns & 3) {
    case 1: return transpose(flip(self, {dims[1]}), dims[0], dims[1]);
    case 2: return flip(self, dims);
    case 3: return transpose(flip(self, {dims[0]}), dims[0], dims[1]);
    default: return prims::clone(self, MemoryFormat::kContiguous);
  }
}

template <int64_t kDim>
Tensor flip_dim(const Tensor& self) {
  RL_CHECK(self.dim() > kDim, "{} has no dimension {} to flip", describe(self), kDim);
  return flip(self, {kDim});
}

Tensor triangle(const Tensor& self, int64_t offset, bool upper) {
  RL_CHECK(self.dim() >= 2, "a triangle needs at least 2 dimensions, but got {}", describe(self));
  const Tensor edges = add(unsqueeze(prims::iota(self.size(-2), self.device()), 1),
                           std::clamp(offset, -self.size(-2), self.size(-1)));
  const Tensor columns = prims::iota(self.size(-1), self.device());
  // Apart, so that a batch shares it.
  const Tensor inside = upper ? ge(columns, edges) : le(columns, edges);
  const auto formula = [](Term x, Term keeps) {
    return select(keeps, x, x.constant(0)).to(x.dtype());
  };
  return prims::contiguous(prims::map(formula, self, inside));
}

Tensor diag_embed(const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2) {
  const int64_t side = checked_add(self.size(-1), offset < 0 ? checked_mul(offset, -1) : offset);
  dim1 = wrap_dim(dim1, self.dim() + 1);
  dim2 = wrap_dim(dim2, self.dim() + 1);
  RL_CHECK(dim1 != dim2, "diag_embed needs two different dimensions, but got {} twice", dim1);
  Dims sizes(self.sizes().drop_back(1));
  sizes.insert_at(std::min(dim1, dim2), side);
  sizes.insert_at(std::max(dim1, dim2), side);
  Tensor result = new_zeros(self, sizes);
  prims::copy_into(diagonal(result, offset, dim1, dim2), self);
  return result;
}

Tensor diag(const Tensor& self, int64_t offset) {
  if (self.dim() == 1) return diag_embed(self, offset, 0, 1);
  RL_CHECK(self.dim() == 2, "diag needs a vector or a matrix, but got {}", describe(self));
  return prims::clone(diagonal(self, offset), MemoryFormat::kContiguous);
}

Tensor gather_flipped(const Tensor& self, uint64_t flipped) {
  SmallVector<prims::Selector, 6> selectors;
  for (int64_t dim = 0; dim < self.dim(); ++dim) {
    if ((flipped >> dim & 1) == 0) {
      selectors.push_back(prims::Selector::along(dim));
      continue;
    }
    const Tensor reversed = sub(self.size(dim) - 1, prims::iota(self.size(dim), self.device()));
    selectors.push_back(prims::Selector::by(along_dim(reversed, dim, self.dim())));
  }
  return prims::gather(self, selectors, prims::NegativeIndices::kRefuse, self.sizes(),
                       strides_like(self));
}

constexpr int64_t kFlippedRun = 256;

/// An index as long as the tensor would cost more than the copy, so `dim` is cut into runs.
Tensor flip_in_runs(const Tensor& self, uint64_t flipped, int64_t dim) {
  const int64_t size = self.size(dim);
  const int64_t rest = size % kFlippedRun;
  const uint64_t before = flipped & ((uint64_t{2} << dim) - 1);
  const Tensor runs = unflatten(narrow(self, dim, rest, size - rest), dim, {-1, kFlippedRun});
  Tensor most = flatten(gather_flipped(runs, before | flipped >> dim << (dim + 1)), dim, dim + 1);
  const Dims strides = strides_like(self);
  if (rest == 0 && most.strides() == Ints(strides)) return most;
  Tensor result = prims::empty_strided(self.sizes(), strides, self.dtype(), self.device());
  prims::copy_into(narrow(result, dim, 0, size - rest), most);
  prims::copy_into(narrow(result, dim, size - rest, rest),
                   gather_flipped(narrow(self, dim, 0, rest), flipped));
  return result;
}

}  // namespace

Tensor repeat(const Tensor& given, Ints repeats) {
  const Tensor self = prims::without_repeats(given);
  RL_CHECK(repeats.size() >= self.sizes().size(), "repeats {} are fewer than the dimensions of {}",
           to_string(repeats), describe(self));
  const size_t added = repeats.size() - self.dim();
  // Each dimension is read as two: one that repeats, and the tensor's own.
  Dims sizes;
  Dims split_sizes;
  Dims split_strides;
  const auto read = [&](int64_t size, int64_t stride) {
    if (size == 1) return;
    split_sizes.push_back(size);
    split_strides.push_back(stride);
  };
  for (size_t dim = 0; dim < repeats.size(); ++dim) {
    RL_CHECK(repeats[dim] >= 0, "repeats must not be negative: {}", to_string(repeats));
    sizes.push_back(checked_mul(repeats[dim], dim < added ? 1 : self.sizes()[dim - added]));
    read(repeats[dim], 0);
    if (dim >= added) read(self.sizes()[dim - added], self.strides()[dim - added]);
  }
  if (element_count(sizes) == 0) return prims::nothing_from({self}, sizes, self.dtype());
  Tensor result = prims::empty(sizes, self.dtype(), self.device());
  prims::copy_into(view(result, split_sizes),
                   prims::view(self, split_sizes, split_strides, self.offset()));
  return result;
}

Tensor flip(const Tensor& self, Ints dims) {
  const uint64_t flipped = dim_mask(dims, self.dim());
  if (self.device() != kCpu || self.numel() < 32 * kFlippedRun || self.dim() == kMaxRank ||
      is_quantized(self.dtype()))
    return gather_flipped(self, flipped);
  for (int64_t dim = 0; dim < self.dim(); ++dim) {
    if ((flipped >> dim & 1) != 0 && self.numel() / self.size(dim) < 16)
      return flip_in_runs(self, flipped, dim);
  }
  return gather_flipped(self, flipped);
}

Tensor tril(const Tensor& self, int64_t diagonal) { return triangle(self, diagonal, false); }
Tensor triu(const Tensor& self, int64_t diagonal) { return triangle(self, diagonal, true); }

void declare_rearranging(Registry& registry) {
  registry.add("aten::repeat(Tensor self, int[] repeats) -> Tensor", repeat, kOut);
  registry.add("aten::tile(Tensor self, int[] dims) -> Tensor", tile);
  registry.add("aten::flip(Tensor self, int[] dims) -> Tensor", flip,
               kKeepsRank | kOut | kContiguousOut);
  registry.add("aten::flipud(Tensor self) -> Tensor", flip_dim<0>, kKeepsRank);
  registry.add("aten::fliplr(Tensor self) -> Tensor", flip_dim<1>, kKeepsRank);
  registry.add("aten::roll(Tensor self, int[1] shifts, int[1] dims=[]) -> Tensor", roll,
               kKeepsRank | kOut | kContiguousOut);
  registry.add("aten::rot90(Tensor self, int k=1, int[] dims=[0, 1]) -> Tensor", rot90,
               kKeepsRank | kOut | kContiguousOut);
  registry.add("aten::tril(Tensor self, int diagonal=0) -> Tensor", tril,
               kKeepsRank | kInPlace | kOut);
  registry.add("aten::triu(Tensor self, int diagonal=0) -> Tensor", triu,
               kKeepsRank | kInPlace | kOut);
  registry.add("aten::diag_embed(Tensor self, int offset=0, int dim1=-2, int dim2=-1) -> Tensor",
               diag_embed, kOut);
  registry.add("aten::diag(Tensor self, int diagonal=0) -> Tensor", diag, kOut);
  registry.add("aten::diagflat(Tensor self, int offset=0) -> Tensor",
               [](const Tensor& self, int64_t offset) { return diag(flatten(self), offset); });
}

}  // namespace rl::ops
