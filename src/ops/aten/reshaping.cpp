#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/views.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/recorder.h"
#include "tensor/geometry.h"

// Views that give the same elements another shape or type.
namespace rl::ops {
namespace {

/// `sizes` with its -1, if it has one, chosen to make `count` elements.
Dims complete_sizes(Ints sizes, int64_t count) {
  Dims result(sizes);
  int64_t* open = nullptr;
  int64_t known = 1;
  for (int64_t& size : result) {
    if (size == -1 && open == nullptr) {
      open = &size;
    } else {
      RL_CHECK(size >= 0, "shape {} is invalid: only one size may be -1, and no other negative",
               to_string(sizes));
      known = checked_mul(known, size);
    }
  }
  if (open != nullptr) {
    RL_CHECK(known > 0 || count > 0, "the -1 in shape {} is ambiguous for a tensor of 0 elements",
             to_string(sizes));
    *open = known > 0 ? count / known : 0;
    known *= *open;
  }
  RL_CHECK(known == count, "shape {} is invalid for an input of size {}", to_string(sizes), count);
  return result;
}

/// Finds strides that read `self` with `sizes`. Its dimensions fall into runs that step evenly
/// through memory, and the new ones must divide each run exactly.
bool find_strides(const Tensor& self, Ints sizes, Dims& strides) {
  if (self.numel() == 0 || self.dim() == 0) {
    strides = sizes == self.sizes() ? Dims(self.strides()) : contiguous_strides(sizes);
    return true;
  }
  const Ints old_sizes = self.sizes();
  const Ints old_strides = self.strides();
  strides.resize(sizes.size());
  size_t unplaced = sizes.size();
  for (size_t outer = old_sizes.size(); outer > 0;) {
    const int64_t step = old_strides[--outer];
    int64_t run = old_sizes[outer];
    while (outer > 0 &&
           (old_sizes[outer - 1] == 1 || old_strides[outer - 1] == checked_mul(run, step))) {
      run *= old_sizes[--outer];
    }
    int64_t covered = 1;
    while (unplaced > 0 && (covered < run || sizes[unplaced - 1] == 1)) {
      strides[--unplaced] = checked_mul(covered, step);
      covered *= sizes[unplaced];
    }
    if (covered != run) return false;
  }
  return true;
}

/// The same bytes as elements of `dtype`.
Tensor retype(const Tensor& self, DType dtype, Ints sizes, Ints strides, int64_t offset) {
  RL_CHECK(self.signs() == 0 || dtype == self.dtype(),
           "a conjugated or negated view cannot be viewed as another dtype: clone() it first");
  prims::note_storage_use();
  Tensor result(self.state().storage, dtype, sizes, strides, offset);
  result.state().signs = self.signs();
  if ((is_floating(dtype) || is_complex(dtype)) && prims::needs_history({self})) {
    prims::set_history(
        result, prims::make_step(prims::Derivative::missing("a view as another dtype"), {self}));
  }
  return result;
}

Tensor view_dtype(const Tensor& self, DType dtype) {
  RL_CHECK(!is_quantized(dtype), "cannot view a tensor as {}", to_string(dtype));
  const auto from = static_cast<int64_t>(item_size(self.dtype()));
  const auto to = static_cast<int64_t>(item_size(dtype));
  if (from == to) return retype(self, dtype, self.sizes(), self.strides(), self.offset());
  RL_CHECK(self.dim() > 0 && self.stride(-1) == 1,
           "viewing {} as {} needs a last dimension with a stride of 1", describe(self),
           to_string(dtype));
  const auto rescale = [&](int64_t count) {
    const int64_t bytes = checked_mul(count, from);
    RL_CHECK(bytes % to == 0,
             "viewing {} as {} needs a last size, strides and an offset divisible by {}",
             describe(self), to_string(dtype), to / from);
    return bytes / to;
  };
  Dims sizes(self.sizes());
  Dims strides(self.strides());
  sizes.back() = rescale(sizes.back());
  for (size_t dim = 0; dim + 1 < strides.size(); ++dim) strides[dim] = rescale(strides[dim]);
  return retype(self, dtype, sizes, strides, rescale(self.offset()));
}

Tensor whole_storage(const Tensor& self) {
  prims::note_storage_use();
  const auto count = static_cast<int64_t>(self.storage().bytes() / item_size(self.dtype()));
  return prims::view(self, {count}, {1}, 0);
}

Tensor squeeze_masked(const Tensor& source, uint64_t dims) {
  return prims::view_by(source, [&](const Tensor& self) {
    Dims sizes;
    Dims strides;
    for (int64_t dim = 0; dim < self.dim(); ++dim) {
      if (self.sizes()[dim] == 1 && (dims >> dim & 1) != 0) continue;
      sizes.push_back(self.sizes()[dim]);
      strides.push_back(self.strides()[dim]);
    }
    return prims::view(self, sizes, strides, self.offset());
  });
}

Tensor squeeze_all(const Tensor& self) { return squeeze_masked(self, ~uint64_t{0}); }

Tensor expand_to(const Tensor& self, Ints sizes, bool /*implicit*/) { return expand(self, sizes); }

template <UnaryFunction kFunction>
Tensors for_each(Span<Tensor> tensors) {
  return transformed(tensors, kFunction);
}

Tensors broadcast_tensors(Span<Tensor> tensors) {
  Dims sizes;
  for (const Tensor& tensor : tensors) sizes = broadcast_sizes(sizes, tensor.sizes());
  Tensors results;
  for (const Tensor& tensor : tensors) {
    results.push_back(tensor.sizes() == Ints(sizes) ? tensor : expand(tensor, sizes));
  }
  return results;
}

void declare_shapes(Registry& registry) {
  registry.add("aten::view(Tensor(a) self, int[] size) -> Tensor(a)", view);
  registry.add("aten::_unsafe_view(Tensor(a) self, int[] size) -> Tensor(a)", view);
  registry.add("aten::view_as(Tensor(a) self, Tensor other) -> Tensor(a)",
               [](const Tensor& self, const Tensor& other) { return view(self, other.sizes()); });
  registry.add("aten::view_copy(Tensor self, int[] size) -> Tensor", copying_view(reshape));
  registry.add("aten::reshape(Tensor(a) self, int[] shape) -> Tensor(a|b)", reshape);
  registry.add(
      "aten::reshape_as(Tensor(a) self, Tensor other) -> Tensor(a|b)",
      [](const Tensor& self, const Tensor& other) { return reshape(self, other.sizes()); });
  registry.add(
      "aten::flatten.using_ints(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a|b)",
      flatten);
  registry.add("aten::ravel(Tensor(a) self) -> Tensor(a|b)",
               [](const Tensor& self) { return view(prims::contiguous(self), {-1}); });
  registry.add("aten::unflatten.int(Tensor(a) self, int dim, int[] sizes) -> Tensor(a)", unflatten);
  registry.add("aten::expand(Tensor(a) self, int[] size, *, bool implicit=False) -> Tensor(a)",
               expand_to);
  registry.add("aten::expand_copy(Tensor self, int[] size, *, bool implicit=False) -> Tensor",
               copying_view(expand_to));
  registry.add("aten::broadcast_to(Tensor(a) self, int[] size) -> Tensor(a)", expand);
  registry.add("aten::expand_as(Tensor(a) self, Tensor other) -> Tensor(a)",
               [](const Tensor& self, const Tensor& other) { return expand(self, other.sizes()); });
  registry.add("aten::broadcast_tensors(Tensor(a -> *)[] tensors) -> Tensor(a)[]",
               broadcast_tensors);
  registry.add(
      "aten::resize_(Tensor(a!) self, int[] size, *, MemoryFormat? memory_format=None) -> "
      "Tensor(a!)",
      resize_, kChangesMetadata);
  registry.add(
      "aten::resize_as_(Tensor(a!) self, Tensor the_template, *, MemoryFormat? memory_format=None) "
      "-> Tensor(a!)",
      [](const Tensor& self, const Tensor& model, std::optional<MemoryFormat> format) {
        const bool preserves = format == MemoryFormat::kPreserve;
        return resize_(self, model.sizes(), preserves ? suggested_format(model) : format);
      },
      kChangesMetadata);
}

void declare_unit_dims(Registry& registry) {
  registry.add("aten::squeeze(Tensor(a) self) -> Tensor(a)", squeeze_all);
  registry.add("aten::squeeze.dim(Tensor(a) self, int dim) -> Tensor(a)", squeeze);
  registry.add("aten::squeeze.dims(Tensor(a) self, int[] dim) -> Tensor(a)", squeeze_dims);
  registry.add("aten::squeeze_(Tensor(a!) self) -> Tensor(a!)", becoming_view(squeeze_all),
               kChangesMetadata);
  registry.add("aten::squeeze_.dim(Tensor(a!) self, int dim) -> Tensor(a!)", becoming_view(squeeze),
               kChangesMetadata);
  registry.add("aten::squeeze_.dims(Tensor(a!) self, int[] dim) -> Tensor(a!)",
               becoming_view(squeeze_dims), kChangesMetadata);
  registry.add("aten::squeeze_copy(Tensor self) -> Tensor", copying_view(squeeze_all));
  registry.add("aten::squeeze_copy.dim(Tensor self, int dim) -> Tensor", copying_view(squeeze));
  registry.add("aten::squeeze_copy.dims(Tensor self, int[] dim) -> Tensor",
               copying_view(squeeze_dims));
  registry.add("aten::unsqueeze(Tensor(a) self, int dim) -> Tensor(a)", unsqueeze);
  registry.add("aten::unsqueeze_(Tensor(a!) self, int dim) -> Tensor(a!)", becoming_view(unsqueeze),
               kChangesMetadata);
  registry.add("aten::unsqueeze_copy(Tensor self, int dim) -> Tensor", copying_view(unsqueeze));
  registry.add("aten::atleast_1d(Tensor(a) self) -> Tensor(a)", atleast_1d);
  registry.add("aten::atleast_2d(Tensor(a) self) -> Tensor(a)", atleast_2d);
  registry.add("aten::atleast_3d(Tensor(a) self) -> Tensor(a)", atleast_3d);
  registry.add("aten::atleast_1d.Sequence(Tensor(a -> *)[] tensors) -> Tensor(a)[]",
               for_each<atleast_1d>);
  registry.add("aten::atleast_2d.Sequence(Tensor(a -> *)[] tensors) -> Tensor(a)[]",
               for_each<atleast_2d>);
  registry.add("aten::atleast_3d.Sequence(Tensor(a -> *)[] tensors) -> Tensor(a)[]",
               for_each<atleast_3d>);
}

void declare_types(Registry& registry) {
  // Not `aten::view.dtype`: a dtype is an int in TorchScript, where `x.view(6)` asks for a shape.
  registry.add("prims::view_of_dtype(Tensor(a) a, ScalarType dtype) -> Tensor(a)", view_dtype,
               kKeepsRank);
  registry.add("aten::view_as_real(Tensor(a) self) -> Tensor(a)", prims::as_pairs);
  registry.add("aten::view_as_complex(Tensor(a) self) -> Tensor(a)", prims::as_complex);
  registry.add("aten::real(Tensor(a) self) -> Tensor(a)", prims::real_part, kKeepsRank | kProperty);
  registry.add("aten::imag(Tensor(a) self) -> Tensor(a)", prims::imaginary_part,
               kKeepsRank | kProperty);
}

/// Makes `self` another view of the storage of `source`.
Tensor set_(const Tensor& self, const Tensor& source, int64_t offset, Ints sizes, Ints strides) {
  RL_CHECK(self.dtype() == source.dtype() && self.device() == source.device(),
           "set_ cannot give {} the storage of {}", describe(self), describe(source));
  RL_CHECK(!prims::needs_history({self, source}), "the gradient of set_ is not supported");
  RL_CHECK(!self.state().encoding && !source.state().encoding,
           "set_ does not take quantized or nested tensors");
  prims::note_storage_use();
  const Tensor model(source.state().storage, self.dtype(), sizes, strides, offset);
  // The change counts as a write to the storage that is left, and not to the source's.
  self.storage().note_write();
  TensorState& state = self.state();
  state.storage = model.state().storage;
  state.base = nullptr;
  state.signs = source.signs();
  state.sizes = model.state().sizes;
  state.strides = model.state().strides;
  state.offset = model.offset();
  state.numel = model.numel();
  state.is_contiguous = model.is_contiguous();
  return self;
}

Tensor set_like(const Tensor& self, const Tensor& source) {
  return set_(self, source, source.offset(), source.sizes(), source.strides());
}

void declare_rebinding(Registry& registry) {
  registry.add("aten::set_.source_Tensor(Tensor(a!) self, Tensor(a) source) -> Tensor(a!)",
               set_like, kChangesMetadata);
  registry.add(
      "aten::set_.source_Tensor_storage_offset(Tensor(a!) self, Tensor(a) source, int "
      "storage_offset, "
      "int[] size, int[] stride=[]) -> Tensor(a!)",
      [](const Tensor& self, const Tensor& source, int64_t offset, Ints sizes, Ints strides) {
        RL_CHECK(source.is_contiguous(), "set_ with an offset needs a contiguous source");
        return set_(self, source, checked_add(source.offset(), offset), sizes,
                    strides.empty() ? contiguous_strides(sizes) : Dims(strides));
      },
      kChangesMetadata);
  registry.add(
      "aten::set_(Tensor(a!) self) -> Tensor(a!)",
      [](const Tensor& self) {
        return set_like(self, prims::empty({0}, self.dtype(), self.device()));
      },
      kChangesMetadata);
  registry.add("aten::is_set_to(Tensor self, Tensor tensor) -> bool",
               [](const Tensor& a, const Tensor& b) {
                 prims::note_storage_use();
                 return a.shares_storage(b) && a.offset() == b.offset() && a.sizes() == b.sizes() &&
                        a.strides() == b.strides();
               });
}

}  // namespace

Tensor view(const Tensor& source, Ints sizes) {
  return prims::view_by(source, [&](const Tensor& self) {
    const Dims complete = complete_sizes(sizes, self.numel());
    Dims strides;
    RL_CHECK(find_strides(self, complete, strides),
             "view size {} is not compatible with sizes {} and strides {}: use reshape instead",
             to_string(sizes), to_string(self.sizes()), to_string(self.strides()));
    return prims::view(self, complete, strides, self.offset());
  });
}

Tensor reshape(const Tensor& self, Ints sizes) {
  const Dims complete = complete_sizes(sizes, self.numel());
  Dims strides;
  if (self.is_contiguous() || find_strides(self, complete, strides)) return view(self, complete);
  return prims::view(prims::contiguous(self), complete, contiguous_strides(complete), 0);
}

Tensor flatten(const Tensor& self, int64_t start_dim, int64_t end_dim) {
  const int64_t first = wrap_dim(start_dim, self.dim());
  const int64_t last = wrap_dim(end_dim, self.dim());
  RL_CHECK(first <= last, "flatten's start_dim {} comes after its end_dim {}", start_dim, end_dim);
  if (first == last) return atleast_1d(self);
  Dims sizes(self.sizes().first(first));
  sizes.push_back(element_count(self.sizes().first(last + 1).drop_front(first)));
  sizes.append(self.sizes().drop_front(last + 1));
  return reshape(self, sizes);
}

Tensor unflatten(const Tensor& self, int64_t dim, Ints sizes) {
  RL_CHECK(!sizes.empty(), "unflatten needs at least one size");
  const Dims parts = complete_sizes(sizes, self.size(dim));
  dim = wrap_dim(dim, self.dim());
  Dims all(self.sizes().first(dim));
  all.append(parts);
  all.append(self.sizes().drop_front(dim + 1));
  return view(self, all);
}

Tensor squeeze(const Tensor& self, int64_t dim) {
  return squeeze_masked(self, uint64_t{1} << wrap_dim(dim, self.dim()));
}

Tensor squeeze_dims(const Tensor& self, Ints dims) {
  return squeeze_masked(self, dim_mask(dims, self.dim()));
}

Tensor unsqueeze(const Tensor& source, int64_t dim) {
  return prims::view_by(source, [&](const Tensor& self) {
    dim = wrap_dim(dim, self.dim() + 1);
    Dims sizes(self.sizes());
    Dims strides(self.strides());
    strides.insert_at(dim, dim < self.dim() ? checked_mul(sizes[dim], strides[dim]) : 1);
    sizes.insert_at(dim, 1);
    return prims::view(self, sizes, strides, self.offset());
  });
}

Tensor atleast_1d(const Tensor& self) { return self.dim() > 0 ? self : unsqueeze(self, 0); }

Tensor atleast_2d(const Tensor& self) {
  return self.dim() >= 2 ? self : unsqueeze(atleast_1d(self), 0);
}

Tensor atleast_3d(const Tensor& self) {
  return self.dim() >= 3 ? self : unsqueeze(atleast_2d(self), -1);
}

Tensors transformed(Span<Tensor> tensors, UnaryFunction function) {
  Tensors results;
  for (const Tensor& tensor : tensors) results.push_back(function(tensor));
  return results;
}

Tensor along_dim(const Tensor& vector, int64_t dim, int64_t rank) {
  Dims sizes(rank, 1);
  sizes[dim] = vector.numel();
  return view(vector, sizes);
}

Tensor expand(const Tensor& source, Ints sizes) {
  return prims::view_by(source, [&](const Tensor& self) {
    const int64_t added = static_cast<int64_t>(sizes.size()) - self.dim();
    RL_CHECK(added >= 0, "cannot expand shape {} to {}, which has fewer dimensions",
             to_string(self.sizes()), to_string(sizes));
    Dims result(sizes);
    Dims strides(sizes.size(), 0);
    for (auto dim = static_cast<int64_t>(sizes.size()) - 1; dim >= 0; --dim) {
      const bool is_new = dim < added;
      const int64_t own = is_new ? 1 : self.sizes()[dim - added];
      if (sizes[dim] == -1 && !is_new) result[dim] = own;
      RL_CHECK(result[dim] == own || (own == 1 && result[dim] >= 0),
               "cannot expand shape {} to {}: size {} must match size {} at dimension {}",
               to_string(self.sizes()), to_string(sizes), own, sizes[dim], dim);
      if (result[dim] != own || self.dim() == 0) continue;
      strides[dim] =
          is_new ? checked_mul(result[dim + 1], strides[dim + 1]) : self.strides()[dim - added];
    }
    return prims::view(self, result, strides, self.offset());
  });
}

Tensor clone_with_storage(const Tensor& self) {
  if (is_expanded(self)) return prims::clone(self);
  return prims::view(prims::clone(whole_storage(self)), self.sizes(), self.strides(),
                     self.offset());
}

Tensor resize_(const Tensor& self, Ints sizes, std::optional<MemoryFormat> format) {
  if (!format && sizes == self.sizes()) return self;
  const Dims strides = strides_for(sizes, format.value_or(MemoryFormat::kContiguous));
  const int64_t count = element_count(sizes);
  const int64_t needed = checked_add(self.offset(), count);
  const Tensor held = whole_storage(self);
  if (count > 0 && needed > held.numel()) {
    const Tensor larger = prims::full({needed}, 0, self.dtype(), self.device());
    prims::copy_into(narrow(larger, 0, 0, held.numel()), held);
    self.storage().note_write();
    self.state().storage = larger.state().storage;
    self.state().base = nullptr;
    self.state().signs = 0;
  }
  self.set_geometry(sizes, strides, self.offset());
  return self;
}

void declare_reshaping(Registry& registry) {
  declare_shapes(registry);
  declare_unit_dims(registry);
  declare_types(registry);
  declare_rebinding(registry);
}

}  // namespace rl::ops
