#include "ops/aten/joining.h"

#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/factories.h"
#include "ops/aten/families.h"
#include "ops/aten/views.h"
#include "prims/memory.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"

// Operators that make one tensor of several.
namespace rl::ops {
namespace {

DType joined_dtype(Span<Tensor> tensors) {
  RL_CHECK(!tensors.empty(), "expected a non-empty list of tensors");
  DType dtype = tensors[0].dtype();
  for (const Tensor& tensor : tensors.drop_front(1)) dtype = promote_types(dtype, tensor.dtype());
  return dtype;
}

/// An empty vector may be joined to tensors of any shape.
bool is_placeholder(const Tensor& tensor) { return tensor.dim() == 1 && tensor.numel() == 0; }

Tensor hstack(Span<Tensor> tensors) {
  return cat(transformed(tensors, atleast_1d), !tensors.empty() && tensors[0].dim() > 1 ? 1 : 0);
}

Tensor vstack(Span<Tensor> tensors) { return cat(transformed(tensors, atleast_2d), 0); }

Tensor column_stack(Span<Tensor> tensors) {
  const auto as_columns = [](const Tensor& t) { return t.dim() > 1 ? t : view(t, {t.numel(), 1}); };
  return cat(transformed(tensors, as_columns), 1);
}

Tensor block_diag(Span<Tensor> tensors) {
  if (tensors.empty()) return zeros({1, 0}, kDefaultFloat, kCpu);
  const Tensors blocks = transformed(tensors, atleast_2d);
  int64_t row = 0;
  int64_t column = 0;
  for (const Tensor& block : blocks) {
    RL_CHECK(block.dim() == 2, "block_diag needs at most 2 dimensions, but got {}",
             describe(block));
    prims::Placement::of({blocks[0], block});
    row = checked_add(row, block.size(0));
    column = checked_add(column, block.size(1));
  }
  Tensor result = zeros({row, column}, joined_dtype(blocks), blocks[0].device());
  row = column = 0;
  for (const Tensor& block : blocks) {
    prims::copy_into(narrow(narrow(result, 0, row, block.size(0)), 1, column, block.size(1)),
                     block);
    row += block.size(0);
    column += block.size(1);
  }
  return result;
}

Tensors meshgrid(Span<Tensor> vectors, std::string_view indexing) {
  RL_CHECK(!vectors.empty(), "meshgrid needs at least one tensor");
  RL_CHECK(indexing == "ij" || indexing == "xy", "indexing must be 'ij' or 'xy', not '{}'",
           indexing);
  const auto rank = static_cast<int64_t>(vectors.size());
  const bool swaps = indexing == "xy" && rank > 1;
  Dims sizes;
  for (const Tensor& vector : vectors) {
    RL_CHECK(vector.dim() <= 1 && vector.dtype() == vectors[0].dtype() &&
                 vector.device() == vectors[0].device(),
             "meshgrid needs vectors of one dtype on one device, but got {} and {}",
             describe(vectors[0]), describe(vector));
    sizes.push_back(vector.numel());
  }
  if (swaps) std::swap(sizes[0], sizes[1]);
  Tensors grids;
  for (int64_t i = 0; i < rank; ++i) {
    grids.push_back(expand(along_dim(vectors[i], swaps && i < 2 ? 1 - i : i, rank), sizes));
  }
  return grids;
}

Tensor cartesian_prod(Span<Tensor> vectors) {
  for (const Tensor& vector : vectors) {
    RL_CHECK(vector.dim() == 1, "cartesian_prod needs vectors, but got {}", describe(vector));
  }
  return vectors.size() == 1 ? vectors[0] : flatten(stack(meshgrid(vectors, "ij"), -1), 0, -2);
}

}  // namespace

Tensor cat(Span<Tensor> tensors, int64_t dim) {
  const DType dtype = joined_dtype(tensors);
  MemoryFormat format = suggested_format(tensors[0]);
  SmallVector<Operand, 8> parts;
  bool converts = false;
  for (const Tensor& tensor : tensors) {
    RL_CHECK(tensor.dim() > 0, "a tensor with no dimensions cannot be concatenated");
    if (format != MemoryFormat::kContiguous && suggested_format(tensor) != format) {
      format = MemoryFormat::kContiguous;
    }
    converts |= tensor.dtype() != dtype;
  }
  const Tensor* const model = std::find_if_not(tensors.begin(), tensors.end(), is_placeholder);
  if (model == tensors.end()) dim = 0;
  // A placeholder takes the others' shape if it has a gradient to get.
  Tensors reshaped;
  if (std::any_of(tensors.begin(), tensors.end(), is_placeholder)) reshaped.reserve(tensors.size());
  for (const Tensor& tensor : tensors) {
    if (!is_placeholder(tensor) ||
        (model == tensors.end() && tensor.device() == tensors[0].device())) {
      parts.push_back(tensor);
    } else if (model != tensors.end() && prims::needs_history({tensor})) {
      Dims sizes(model->sizes());
      sizes[wrap_dim(dim, model->dim())] = 0;
      reshaped.push_back(view(tensor, sizes));
      parts.push_back(reshaped.back());
    }
  }
  if (!converts) return prims::concatenate(parts, dim, format);
  Tensors converted;
  for (const Operand part : parts) converted.push_back(prims::convert_element_type(part, dtype));
  std::copy(converted.begin(), converted.end(), parts.begin());
  return prims::concatenate(parts, dim, format);
}

Tensor stack(Span<Tensor> tensors, int64_t dim) {
  RL_CHECK(!tensors.empty(), "stack expects a non-empty list of tensors");
  const Tensor& first = tensors[0];
  dim = wrap_dim(dim, first.dim() + 1);
  for (const Tensor& tensor : tensors) {
    RL_CHECK(tensor.sizes() == first.sizes(),
             "stack expects tensors of equal size, but got {} and {}", to_string(first.sizes()),
             to_string(tensor.sizes()));
  }
  if (dim < first.dim()) {
    Dims sizes(first.sizes());
    sizes.insert_at(dim, static_cast<int64_t>(tensors.size()));
    return view(cat(tensors, dim), sizes);
  }
  return cat(transformed(tensors, [](const Tensor& t) { return unsqueeze(t, -1); }), dim);
}

void declare_joining(Registry& registry) {
  for (const std::string_view name : {"cat", "concat", "concatenate"}) {
    registry.add("aten::{0}(Tensor[] tensors, int dim=0) -> Tensor", {name}, cat, kOut);
  }
  registry.add("aten::stack(Tensor[] tensors, int dim=0) -> Tensor", stack, kOut);
  registry.add("aten::hstack(Tensor[] tensors) -> Tensor", hstack, kOut);
  registry.add("aten::vstack(Tensor[] tensors) -> Tensor", vstack, kOut);
  registry.add("aten::row_stack(Tensor[] tensors) -> Tensor", vstack, kOut);
  registry.add(
      "aten::dstack(Tensor[] tensors) -> Tensor",
      [](Span<Tensor> tensors) { return cat(transformed(tensors, atleast_3d), 2); }, kOut);
  registry.add("aten::column_stack(Tensor[] tensors) -> Tensor", column_stack, kOut);
  registry.add("aten::block_diag(Tensor[] tensors) -> Tensor", block_diag, kOut);
  registry.add("aten::meshgrid(Tensor(a -> *)[] tensors) -> Tensor(a)[]",
               [](Span<Tensor> vectors) { return meshgrid(vectors, "ij"); });
  registry.add("aten::meshgrid.indexing(Tensor(a -> *)[] tensors, *, str indexing) -> Tensor(a)[]",
               meshgrid);
  registry.add("aten::cartesian_prod(Tensor(a -> *)[] tensors) -> Tensor(a|b)", cartesian_prod);
}

}  // namespace rl::ops
