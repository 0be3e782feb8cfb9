#pragma once

#include "ops/boxing.h"

// Operators whose result shares the memory of `self`. A negative dimension counts from the end.
namespace rl::ops {

/// One bit for each of `dims`. Throws if one is out of range or comes twice.
uint64_t dim_mask(Ints dims, int64_t rank);
Tensors transformed(Span<Tensor> tensors, Tensor (*function)(const Tensor&));

/// These three return `self` itself when it has enough dimensions.
Tensor atleast_1d(const Tensor& self);
Tensor atleast_2d(const Tensor& self);
Tensor atleast_3d(const Tensor& self);
/// A vector as the dimension `dim` of `rank`, to broadcast against the others.
Tensor along_dim(const Tensor& vector, int64_t dim, int64_t rank);
/// A copy with the strides and offset of `self`, unless those repeat elements.
Tensor clone_with_storage(const Tensor& self);
/// Gives `self` new contiguous sizes, and a larger storage if it needs one.
Tensor resize_(const Tensor& self, Ints sizes, std::optional<MemoryFormat> format = {});

/// Another tensor with the same elements.
Tensor alias(const Tensor& self);
/// One of `sizes` may be -1. Throws if no strides can give that shape.
Tensor view(const Tensor& self, Ints sizes);
/// A view where there is one, and a contiguous copy otherwise.
Tensor reshape(const Tensor& self, Ints sizes);
Tensor flatten(const Tensor& self, int64_t start_dim = 0, int64_t end_dim = -1);
Tensor unflatten(const Tensor& self, int64_t dim, Ints sizes);
Tensor squeeze(const Tensor& self, int64_t dim);
Tensor squeeze_dims(const Tensor& self, Ints dims);
Tensor unsqueeze(const Tensor& self, int64_t dim);
/// A size of -1 keeps the dimension's own.
Tensor expand(const Tensor& self, Ints sizes);

Tensor permute(const Tensor& self, Ints dims);
Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1);
Tensor movedim(const Tensor& self, int64_t source, int64_t destination);
Tensor diagonal(const Tensor& self, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1);

/// With Python's rules for the bounds.
Tensor slice(const Tensor& self, int64_t dim, std::optional<int64_t> start,
             std::optional<int64_t> end, int64_t step = 1);
Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length);
Tensor select(const Tensor& self, int64_t dim, int64_t index);
/// `dim` counts the windows, and a new last dimension runs through each.
Tensor unfold(const Tensor& self, int64_t dim, int64_t size, int64_t step);

Tensors split(const Tensor& self, int64_t split_size, int64_t dim = 0);
Tensors split_with_sizes(const Tensor& self, Ints split_sizes, int64_t dim = 0);
Tensors chunk(const Tensor& self, int64_t chunks, int64_t dim = 0);
Tensors unbind(const Tensor& self, int64_t dim = 0);

}  // namespace rl::ops
