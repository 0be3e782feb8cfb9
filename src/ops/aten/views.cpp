#include "ops/aten/views.h"

#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "prims/complex.h"
#include "prims/recorder.h"
#include "prims/signs.h"
#include "tensor/geometry.h"

// Views that reorder dimensions or take part of one.
namespace rl::ops {
namespace {

int64_t existing_dim(const Tensor& self, int64_t dim, std::string_view name) {
  RL_CHECK(self.dim() > 0, "{} cannot be applied to a tensor with no dimensions", name);
  return wrap_dim(dim, self.dim());
}

int64_t offset_at(const Tensor& self, int64_t dim, int64_t position) {
  return checked_add(self.offset(), checked_mul(position, self.strides()[dim]));
}

Tensor t(const Tensor& self) {
  RL_CHECK(self.dim() <= 2, "t() expects at most 2 dimensions, but got {}", self.dim());
  return transpose(self, 0, -1);
}

Tensor reverse_dims(const Tensor& self) {
  Dims order(self.dim());
  for (int64_t dim = 0; dim < self.dim(); ++dim) order[dim] = self.dim() - 1 - dim;
  return permute(self, order);
}

Tensor transpose_matrices(const Tensor& self) {
  RL_CHECK(self.dim() != 1, "a matrix transpose needs matrices, but got {}", describe(self));
  return self.dim() == 0 ? self : transpose(self, -2, -1);
}

Tensor conjugate_transpose(const Tensor& self) {
  return transpose_matrices(prims::conjugate_view(self));
}

Tensor matrix_adjoint(const Tensor& self) {
  RL_CHECK(self.dim() <= 2, "H needs a matrix, but got {}: use mH for batches", describe(self));
  return conjugate_transpose(self);
}

Tensor move_dims(const Tensor& self, Ints sources, Ints destinations) {
  RL_CHECK(sources.size() == destinations.size(),
           "movedim needs as many sources as destinations, but got {} and {}", to_string(sources),
           to_string(destinations));
  const int64_t rank = self.dim();
  const uint64_t moved = dim_mask(sources, rank);
  const uint64_t taken = dim_mask(destinations, rank);
  if (rank == 0) return alias(self);
  Dims order(rank);
  for (size_t i = 0; i < sources.size(); ++i) order[wrap_dim(destinations[i], rank)] = sources[i];
  for (int64_t place = 0, next = 0; place < rank; ++place) {
    if ((taken >> place & 1) != 0) continue;
    while ((moved >> next & 1) != 0) ++next;
    order[place] = next++;
  }
  return permute(self, order);
}

Tensor as_strided(const Tensor& self, Ints sizes, Ints strides, std::optional<int64_t> offset) {
  prims::note_storage_use();
  return prims::view(self, sizes, strides, offset.value_or(self.offset()));
}

Tensor narrow_from_tensor(const Tensor& self, int64_t dim, const Tensor& start, int64_t length) {
  RL_CHECK(start.dim() == 0 && is_integer(start.dtype()),
           "start must be an integer tensor with no dimensions, but is {}", describe(start));
  return narrow(self, dim, prims::item(start).to_int(), length);
}

void declare_reordering(Registry& registry) {
  constexpr Traits kReorders = kChangesMetadata | kKeepsRank;
  registry.add("aten::permute(Tensor(a) self, int[] dims) -> Tensor(a)", permute, kKeepsRank);
  registry.add("aten::permute_copy(Tensor self, int[] dims) -> Tensor", copying_view(permute));
  for (const std::string_view schema :
       {"aten::transpose.int(Tensor(a) self, int dim0, int dim1) -> Tensor(a)",
        "aten::swapdims(Tensor(a) self, int dim0, int dim1) -> Tensor(a)",
        "aten::swapaxes(Tensor(a) self, int axis0, int axis1) -> Tensor(a)"}) {
    registry.add(schema, transpose, kKeepsRank);
  }
  for (const std::string_view schema :
       {"aten::transpose_(Tensor(a!) self, int dim0, int dim1) -> Tensor(a!)",
        "aten::swapdims_(Tensor(a!) self, int dim0, int dim1) -> Tensor(a!)",
        "aten::swapaxes_(Tensor(a!) self, int axis0, int axis1) -> Tensor(a!)"}) {
    registry.add(schema, becoming_view(transpose), kReorders);
  }
  registry.add("aten::transpose_copy.int(Tensor self, int dim0, int dim1) -> Tensor",
               copying_view(transpose));
  registry.add("aten::t(Tensor(a) self) -> Tensor(a)", t, kKeepsRank);
  registry.add("aten::t_(Tensor(a!) self) -> Tensor(a!)", becoming_view(t), kReorders);
  registry.add("aten::t_copy(Tensor self) -> Tensor", copying_view(t));
  registry.add("aten::numpy_T(Tensor(a) self) -> Tensor(a)", reverse_dims, kKeepsRank);
  registry.add("aten::matrix_H(Tensor(a) self) -> Tensor(a)", matrix_adjoint, kKeepsRank);
  registry.add("aten::adjoint(Tensor(a) self) -> Tensor(a)", conjugate_transpose, kKeepsRank);
  registry.add("prim::T(Tensor(a) self) -> Tensor(a)", reverse_dims, kKeepsRank | kProperty);
  registry.add("prim::H(Tensor(a) self) -> Tensor(a)", matrix_adjoint, kKeepsRank | kProperty);
  registry.add("aten::mT(Tensor(a) self) -> Tensor(a)", transpose_matrices, kKeepsRank | kProperty);
  registry.add("aten::mH(Tensor(a) self) -> Tensor(a)", conjugate_transpose,
               kKeepsRank | kProperty);
  for (const std::string_view name : {"movedim", "moveaxis"}) {
    registry.add("aten::{0}.int(Tensor(a) self, int source, int destination) -> Tensor(a)", {name},
                 movedim, kKeepsRank);
    registry.add("aten::{0}.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)",
                 {name}, move_dims, kKeepsRank);
  }
}

#define RL_SLICE "int dim=0, int? start=None, int? end=None, int step=1"
#define RL_DIAGONAL "int offset=0, int dim1=0, int dim2=1"
#define RL_STRIDED "int[] size, int[] stride, int? storage_offset=None"

void declare_parts(Registry& registry) {
  registry.add("aten::slice.Tensor(Tensor(a) self, " RL_SLICE ") -> Tensor(a)", slice, kKeepsRank);
  registry.add("aten::slice_copy.Tensor(Tensor self, " RL_SLICE ") -> Tensor", copying_view(slice));
  registry.add("aten::slice_scatter(Tensor self, Tensor src, " RL_SLICE ") -> Tensor",
               replacing_view(slice), kKeepsRank | kOut);
  registry.add("aten::select.int(Tensor(a) self, int dim, int index) -> Tensor(a)", select);
  registry.add("aten::select_copy.int(Tensor self, int dim, int index) -> Tensor",
               copying_view(select));
  registry.add("aten::select_scatter(Tensor self, Tensor src, int dim, int index) -> Tensor",
               replacing_view(select), kKeepsRank | kOut);
  registry.add("aten::narrow(Tensor(a) self, int dim, int start, int length) -> Tensor(a)", narrow,
               kKeepsRank);
  registry.add(
      "aten::narrow.Tensor(Tensor(a) self, int dim, Tensor start, int length) -> Tensor(a)",
      narrow_from_tensor, kKeepsRank);
  registry.add("aten::narrow_copy(Tensor self, int dim, int start, int length) -> Tensor",
               copying_view(narrow), kKeepsRank | kOut);
  registry.add("aten::diagonal(Tensor(a) self, " RL_DIAGONAL ") -> Tensor(a)", diagonal);
  registry.add("aten::diagonal_copy(Tensor self, " RL_DIAGONAL ") -> Tensor",
               copying_view(diagonal));
  registry.add("aten::diagonal_scatter(Tensor self, Tensor src, " RL_DIAGONAL ") -> Tensor",
               replacing_view(diagonal), kKeepsRank | kOut);
  registry.add("aten::unfold(Tensor(a) self, int dimension, int size, int step) -> Tensor(a)",
               unfold);
  registry.add("aten::unfold_copy(Tensor self, int dimension, int size, int step) -> Tensor",
               copying_view(unfold));
  registry.add("aten::as_strided(Tensor(a) self, " RL_STRIDED ") -> Tensor(a)", as_strided);
  registry.add("aten::as_strided_(Tensor(a!) self, " RL_STRIDED ") -> Tensor(a!)",
               becoming_view(as_strided), kChangesMetadata);
  registry.add("aten::as_strided_copy(Tensor self, " RL_STRIDED ") -> Tensor",
               copying_view(as_strided));
  registry.add("aten::as_strided_scatter(Tensor self, Tensor src, " RL_STRIDED ") -> Tensor",
               replacing_view(as_strided), kKeepsRank);
}

}  // namespace

uint64_t dim_mask(Ints dims, int64_t rank) {
  uint64_t mask = 0;
  for (const int64_t dim : dims) {
    const uint64_t bit = uint64_t{1} << wrap_dim(dim, rank);
    RL_CHECK((mask & bit) == 0, "dimension {} appears more than once in {}", dim, to_string(dims));
    mask |= bit;
  }
  return mask;
}

Tensor alias(const Tensor& source) {
  return prims::view_by(source, [&](const Tensor& self) {
    return prims::view(self, self.sizes(), self.strides(), self.offset());
  });
}

Tensor permute(const Tensor& source, Ints dims) {
  return prims::view_by(source, [&](const Tensor& self) {
    RL_CHECK(dims.size() == self.sizes().size(), "{} is not an order of the dimensions of {}",
             to_string(dims), describe(self));
    dim_mask(dims, self.dim());
    Dims sizes;
    Dims strides;
    for (const int64_t dim : dims) {
      sizes.push_back(self.size(dim));
      strides.push_back(self.stride(dim));
    }
    return prims::view(self, sizes, strides, self.offset());
  });
}

Tensor transpose(const Tensor& source, int64_t dim0, int64_t dim1) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim0 = wrap_dim(dim0, self.dim());
    dim1 = wrap_dim(dim1, self.dim());
    if (dim0 == dim1) return alias(self);
    Dims sizes(self.sizes());
    Dims strides(self.strides());
    std::swap(sizes[dim0], sizes[dim1]);
    std::swap(strides[dim0], strides[dim1]);
    return prims::view(self, sizes, strides, self.offset());
  });
}

Tensor movedim(const Tensor& self, int64_t source, int64_t destination) {
  return move_dims(self, {source}, {destination});
}

Tensor diagonal(const Tensor& source, int64_t offset, int64_t dim1, int64_t dim2) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim1 = wrap_dim(dim1, self.dim());
    dim2 = wrap_dim(dim2, self.dim());
    RL_CHECK(dim1 != dim2, "a diagonal needs two different dimensions, but got {} twice", dim1);
    const int64_t length = offset >= 0 ? std::min(self.size(dim1), self.size(dim2) - offset)
                                       : std::min(self.size(dim1) + offset, self.size(dim2));
    int64_t start = self.offset();
    if (length > 0) start = offset_at(self, offset >= 0 ? dim2 : dim1, std::abs(offset));
    Dims sizes;
    Dims strides;
    for (int64_t dim = 0; dim < self.dim(); ++dim) {
      if (dim == dim1 || dim == dim2) continue;
      sizes.push_back(self.size(dim));
      strides.push_back(self.stride(dim));
    }
    sizes.push_back(std::max<int64_t>(length, 0));
    strides.push_back(checked_add(self.stride(dim1), self.stride(dim2)));
    return prims::view(self, sizes, strides, start);
  });
}

Tensor slice(const Tensor& source, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim = existing_dim(self, dim, "slice");
    RL_CHECK(step > 0, "a tensor's slice step must be positive, but is {}", step);
    Dims sizes(self.sizes());
    const int64_t size = sizes[dim];
    const auto place = [size](int64_t bound, int64_t least) {
      return std::clamp(bound < 0 ? bound + size : bound, least, size);
    };
    const int64_t first = place(start.value_or(0), 0);
    sizes[dim] = place(end.value_or(size), first) - first;
    if (step == 1) return prims::view(self, sizes, self.strides(), offset_at(self, dim, first));
    sizes[dim] = ceil_div(sizes[dim], step);
    Dims strides(self.strides());
    // A step so long that it overflows is never taken.
    if (__builtin_mul_overflow(strides[dim], step, &strides[dim])) strides[dim] = 1;
    return prims::view(self, sizes, strides, offset_at(self, dim, first));
  });
}

Tensor narrow(const Tensor& source, int64_t dim, int64_t start, int64_t length) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim = existing_dim(self, dim, "narrow");
    Dims sizes(self.sizes());
    const int64_t first = start < 0 ? start + sizes[dim] : start;
    RL_CHECK(first >= 0 && length >= 0 && first <= sizes[dim] - length,
             "start {} and length {} are out of range for dimension {} of size {}", start, length,
             dim, sizes[dim]);
    sizes[dim] = length;
    return prims::view(self, sizes, self.strides(), offset_at(self, dim, first));
  });
}

Tensor select(const Tensor& source, int64_t dim, int64_t index) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim = existing_dim(self, dim, "an index");
    Dims sizes(self.sizes());
    const int64_t size = sizes[dim];
    RL_CHECK(index >= -size && index < size, "index {} is out of range for dimension {} of size {}",
             index, dim, size);
    Dims strides(self.strides());
    sizes.erase_at(dim);
    strides.erase_at(dim);
    return prims::view(self, sizes, strides,
                       offset_at(self, dim, index < 0 ? index + size : index));
  });
}

Tensor unfold(const Tensor& source, int64_t dim, int64_t size, int64_t step) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim = wrap_dim(dim, self.dim());
    const int64_t length = self.dim() == 0 ? 1 : self.size(dim);
    RL_CHECK(size >= 0 && size <= length,
             "a window of size {} does not fit dimension {} of size {}", size, dim, length);
    RL_CHECK(step > 0, "the step of unfold must be positive, but is {}", step);
    if (self.dim() == 0) return prims::view(self, {size}, {1}, self.offset());
    Dims sizes(self.sizes());
    Dims strides(self.strides());
    sizes.push_back(size);
    strides.push_back(strides[dim]);
    sizes[dim] = checked_add((length - size) / step, 1);
    strides[dim] = checked_mul(strides[dim], step);
    return prims::view(self, sizes, strides, self.offset());
  });
}

void declare_views(Registry& registry) {
  registry.add("aten::alias(Tensor(a) self) -> Tensor(a)", alias, kKeepsRank);
  registry.add("aten::alias_copy(Tensor self) -> Tensor", copying_view(alias));
  declare_reordering(registry);
  declare_parts(registry);
}

}  // namespace rl::ops
