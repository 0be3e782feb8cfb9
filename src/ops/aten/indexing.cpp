#include "ops/aten/indexing.h"

#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "tensor/geometry.h"

// Reading by index, and NumPy's advanced indexing.
namespace rl::ops {
namespace {

using prims::NegativeIndices;
using prims::Selector;

bool is_mask(const Tensor& index) {
  return index.defined() && (index.dtype() == DType::kBool || index.dtype() == DType::kUInt8);
}

/// Indices on the CPU may address a tensor on any device.
Tensor beside(const Tensor& self, const Tensor& index) {
  return index.device().is_cpu() ? prims::device_put(index, self.device()) : index;
}

void check_mask(const Tensor& self, size_t first_dim, const Tensor& mask) {
  const Ints rest = self.sizes().drop_front(first_dim);
  RL_CHECK(mask.sizes().size() <= rest.size() && mask.sizes() == rest.first(mask.dim()),
           "a mask of shape {} does not match the indexed shape {} from dimension {}",
           to_string(mask.sizes()), to_string(self.sizes()), first_dim);
}

/// An advanced index, worked out for one tensor.
struct Subscript {
  Subscript(const Tensor& self, Span<OptionalTensor> indices) : source(self) {
    Tensors each = one_for_each_dim(indices);
    Dims shared;
    int64_t runs = 0;
    size_t first = 0;
    for (size_t dim = each.size(); dim-- > 0;) {
      if (!each[dim].defined()) continue;
      shared = broadcast_sizes(shared, each[dim].sizes());
      first = dim;
      runs += dim == 0 || !each[dim - 1].defined() ? 1 : 0;
    }
    // Indices that lie apart put their shared shape in front.
    const size_t place = runs > 1 ? 0 : first;
    for (size_t dim = 0; dim < each.size(); ++dim) {
      if (dim == place) {
        sizes.append(shared);
        source_strides.resize(sizes.size(), 0);
      }
      selectors.push_back({each[dim], static_cast<int64_t>(sizes.size())});
      if (each[dim].defined()) continue;
      sizes.push_back(source.sizes()[dim]);
      source_strides.push_back(source.strides()[dim]);
    }
    for (Selector& selector : selectors) {
      if (!selector.index.defined()) continue;
      Dims padded(selector.index.sizes());
      padded.resize(padded.size() + sizes.size() - place - shared.size(), 1);
      selector.index = view(selector.index, padded);
    }
  }

  /// The order in memory follows the source's, and then the indices'.
  Dims result_strides() const {
    if (element_count(sizes) == 0) return contiguous_strides(sizes);
    RL_CHECK(source.numel() > 0, "every index is out of range for {}", describe(source));
    const Tensor spread = prims::view(source, sizes, source_strides, source.offset());
    SmallVector<Operand, 8> operands{spread};
    for (const Selector& selector : selectors) {
      if (selector.index.defined()) operands.push_back(selector.index);
    }
    return elementwise_strides(sizes, operands);
  }

  /// The indexed tensor, with a new dimension for each mask that has none.
  Tensor source;
  Selectors selectors;
  Dims sizes;
  Dims source_strides;

 private:
  Tensors one_for_each_dim(Span<OptionalTensor> indices) {
    Tensors each;
    for (const Tensor& index : indices) {
      const auto dim = static_cast<int64_t>(each.size());
      if (is_mask(index)) {
        if (index.dim() == 0) source = unsqueeze(source, dim);
        if (index.dim() > 0) check_mask(source, dim, index);
        // One flat position is cheaper to find and to follow than several coordinates.
        const bool merges = index.dim() > 1 && &index == &indices.back() && source.is_contiguous();
        if (merges) source = flatten(source, dim, dim + index.dim() - 1);
        for (const Tensor& part : nonzero_coordinates(merges ? flatten(index) : index))
          each.push_back(beside(source, part));
        continue;
      }
      RL_CHECK(dim < source.dim(), "too many indices for {}", describe(source));
      each.push_back(index.defined() ? beside(source, checked_index(index, "indexing")) : index);
    }
    each.resize(source.dim());
    return each;
  }
};

/// Puts one value wherever a lone mask says, which needs no coordinates. False for other indices.
bool put_by_mask(const Tensor& self, Span<OptionalTensor> indices, const Tensor& value) {
  const auto is_given = [](const Tensor& index) { return index.defined(); };
  const auto* mask = std::find_if(indices.begin(), indices.end(), is_given);
  const size_t dim = mask - indices.begin();
  if (std::count_if(indices.begin(), indices.end(), is_given) != 1 ||
      mask->dtype() != DType::kBool || indices.size() > self.sizes().size() ||
      mask->shares_storage(self)) {
    return false;
  }
  check_mask(self, dim, *mask);
  Dims sizes(mask->sizes());
  sizes.resize(self.dim() - dim, 1);
  masked_fill_(self, beside(self, view(*mask, sizes)), view(value, {}));
  return true;
}

Tensor nonzero(const Tensor& self) {
  const Tensor found = prims::nonzero(prims::convert_element_type(self, DType::kBool));
  // PyTorch keeps each column together.
  return prims::copy(found, DType::kInt64, {1, std::max<int64_t>(found.size(0), 1)});
}

Tensor masked_select(const Tensor& self, const Tensor& mask) {
  RL_CHECK(mask.dtype() == DType::kBool, "masked_select needs a bool mask, but got {}",
           to_string(mask.dtype()));
  const Dims sizes = broadcast_sizes(self.sizes(), mask.sizes());
  return index(expand(self, sizes), {expand(mask, sizes)});
}

Tensor take(const Tensor& self, const Tensor& positions) {
  return prims::gather(flatten(self), {Selector::by(checked_index(positions, "take"))},
                       NegativeIndices::kWrap, positions.sizes(),
                       contiguous_strides(positions.sizes()));
}

Tensor take_along_dim(const Tensor& self, const Tensor& indices, std::optional<int64_t> given_dim) {
  if (!given_dim) return take(self, flatten(indices));
  RL_CHECK(self.dim() == indices.dim(), "take_along_dim needs equal ranks, but got {} and {}",
           describe(self), describe(indices));
  const int64_t dim = wrap_dim(*given_dim, self.dim());
  if (self.dim() == 0) return take(self, indices);
  Dims source_sizes(self.sizes());
  source_sizes[dim] = 1;
  const Dims sizes = broadcast_sizes(source_sizes, indices.sizes());
  source_sizes = sizes;
  source_sizes[dim] = self.size(dim);
  return prims::gather(expand(self, source_sizes),
                       selectors_along(self.dim(), dim, checked_index(indices, "take_along_dim")),
                       NegativeIndices::kWrap, sizes, contiguous_strides(sizes));
}

/// Each position of `repeats`, as many times as it says.
Tensor repeated_positions(const Tensor& repeats, std::optional<int64_t> output_size) {
  const Tensor counts = flatten(index_along(repeats, 0, 1, "repeat_interleave"));
  if (counts.has_data() || !output_size) {
    RL_CHECK(!prims::item(any(lt(counts, 0))).to_bool(), "repeats must not be negative");
    const double total = prims::item(sum(counts, {}, false, DType::kFloat64)).to_double();
    RL_CHECK(!output_size || static_cast<double>(*output_size) == total,
             "output_size is {}, but the repeats sum to {}", *output_size, total);
    output_size = Scalar(total).to_int();
  }
  // Each position is the number of runs that have ended by then.
  const Tensor ends = occurrences(cumsum(counts, 0), checked_add(*output_size, 1));
  return cumsum(narrow(ends, 0, 0, *output_size), 0);
}

Tensor repeat_evenly(const Tensor& self, int64_t repeats, std::optional<int64_t> given_dim,
                     std::optional<int64_t> output_size) {
  RL_CHECK(repeats >= 0, "repeats must not be negative, but is {}", repeats);
  const Tensor source = given_dim ? self : flatten(self);
  const int64_t dim = wrap_dim(given_dim.value_or(0), source.dim());
  const Tensor spaced = unsqueeze(source, dim + 1);
  Dims sizes(spaced.sizes());
  sizes[dim + 1] = repeats;
  Tensor result =
      flatten(prims::clone(expand(spaced, sizes), MemoryFormat::kContiguous), dim, dim + 1);
  RL_CHECK(!output_size || *output_size == result.size(dim),
           "output_size is {}, but the repeats sum to {}", *output_size, result.size(dim));
  return result;
}

Tensor repeat_interleave(const Tensor& self, const Tensor& repeats,
                         std::optional<int64_t> given_dim, std::optional<int64_t> output_size) {
  const Tensor source = given_dim ? self : flatten(self);
  const int64_t dim = given_dim.value_or(0);
  const Tensor positions = repeated_positions(expand(repeats, {source.size(dim)}), output_size);
  return index_select(source, dim, beside(source, positions));
}

void declare_subscripts(Registry& registry) {
  registry.add("aten::index.Tensor(Tensor self, Tensor?[] indices) -> Tensor", index, kOut);
  registry.add("aten::index.Tensor_hacked_twin(Tensor self, Tensor[] indices) -> Tensor", index,
               kOut);
  for (const auto& [overload, indices] :
       {std::pair("", "Tensor?[]"), std::pair(".hacked_twin", "Tensor[]")}) {
    registry.add(
        "aten::index_put_{0}(Tensor(a!) self, {1} indices, Tensor values, bool accumulate=False) "
        "-> Tensor(a!)",
        {overload, indices}, index_put_, kKeepsRank);
    registry.add(
        "aten::index_put{0}(Tensor self, {1} indices, Tensor values, bool accumulate=False) "
        "-> Tensor",
        {overload, indices}, on_copy<MemoryFormat::kPreserve>(index_put_), kKeepsRank);
  }
}

}  // namespace

Tensor index(const Tensor& self, Span<OptionalTensor> indices) {
  const Subscript subscript(self, indices);
  return prims::gather(subscript.source, subscript.selectors, NegativeIndices::kWrap,
                       subscript.sizes, subscript.result_strides());
}

Tensor index_put_(const Tensor& self, Span<OptionalTensor> indices, const Tensor& values,
                  bool accumulate) {
  if (!accumulate && values.numel() == 1 && put_by_mask(self, indices, values)) return self;
  // How many elements such a mask picks is unknown, and there are none to write.
  const auto is_blank_mask = [](const Tensor& index) {
    return is_mask(index) && !index.has_data();
  };
  if (!self.has_data() && std::any_of(indices.begin(), indices.end(), is_blank_mask)) return self;
  if (is_expanded(self)) {
    // Several of its elements are one in memory, so it is written by their addresses.
    const int64_t extent = storage_extent(self.sizes(), self.strides());
    const Tensor addresses =
        prims::view(prims::iota(extent, self.device()), self.sizes(), self.strides(), 0);
    index_put_(prims::view(self, {extent}, {1}, self.offset()),
               {OptionalTensor(index(addresses, indices))}, values, accumulate);
    return self;
  }
  const Subscript subscript(self, indices);
  Tensor given = values.numel() == 1 ? beside(self, values) : values;
  while (given.sizes().size() > subscript.sizes.size() && given.size(0) == 1) {
    given = select(given, 0, 0);
  }
  RL_CHECK(is_broadcastable_to(given.sizes(), subscript.sizes),
           "shape mismatch: values of shape {} cannot be broadcast to the indexed shape {}",
           to_string(values.sizes()), to_string(subscript.sizes));
  write_selected(subscript.source, subscript.selectors, NegativeIndices::kWrap,
                 expand(given, subscript.sizes),
                 accumulate ? prims::Combine::kAdd : prims::Combine::kReplace);
  return self;
}

Tensor index_select(const Tensor& self, int64_t dim, const Tensor& index) {
  dim = wrap_dim(dim, self.dim());
  if (self.dim() == 0) return view(index_select(atleast_1d(self), 0, index), {});
  Dims sizes(self.sizes());
  sizes[dim] = index.numel();
  const Tensor positions = index.dim() == 0 ? beside(self, index) : index;
  return prims::gather(
      self,
      selectors_along(self.dim(), dim, index_along(positions, dim, self.dim(), "index_select")),
      NegativeIndices::kRefuse, sizes, contiguous_strides(sizes));
}

Tensor gather(const Tensor& self, int64_t dim, const Tensor& index) {
  dim = wrap_dim(dim, self.dim());
  if (index.numel() == 0) return prims::nothing_from({self}, index.sizes(), self.dtype());
  const Tensor source = atleast_1d(self);
  if (index.dim() == 0) return view(gather(source, dim, atleast_1d(index)), {});
  RL_CHECK(index.dim() == source.dim(),
           "gather needs an index with as many dimensions as the input, but got {} and {}",
           describe(index), describe(self));
  return prims::gather(source, selectors_along(source.dim(), dim, checked_index(index, "gather")),
                       NegativeIndices::kRefuse, index.sizes(), contiguous_strides(index.sizes()));
}

Tensors nonzero_coordinates(const Tensor& self) {
  return unbind(prims::nonzero(atleast_1d(prims::convert_element_type(self, DType::kBool))), 1);
}

void declare_indexing(Registry& registry) {
  declare_subscripts(registry);
  registry.add("aten::index_select(Tensor self, int dim, Tensor index) -> Tensor", index_select,
               kKeepsRank | kOut);
  registry.add(
      "aten::gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor",
      [](const Tensor& self, int64_t dim, const Tensor& positions, bool) {
        return gather(self, dim, positions);
      },
      kOut);
  registry.add("aten::take(Tensor self, Tensor index) -> Tensor", take, kOut);
  registry.add("aten::take_along_dim(Tensor self, Tensor indices, int? dim=None) -> Tensor",
               take_along_dim, kOut);
  registry.add("aten::masked_select(Tensor self, Tensor mask) -> Tensor", masked_select, kOut);
  registry.add("aten::nonzero(Tensor self) -> Tensor", nonzero, kOut);
  registry.add("aten::argwhere(Tensor self) -> Tensor", nonzero);
  const auto columns = [](const Tensor& self) { return unbind(nonzero(atleast_1d(self)), 1); };
  registry.add("aten::nonzero_numpy(Tensor self) -> Tensor[]", columns);
  registry.add("aten::where(Tensor condition) -> Tensor[]", columns);
  registry.add("aten::repeat_interleave.Tensor(Tensor repeats, *, int? output_size=None) -> Tensor",
               repeated_positions);
  registry.add(
      "aten::repeat_interleave.self_Tensor(Tensor self, Tensor repeats, int? dim=None, *, "
      "int? output_size=None) -> Tensor",
      repeat_interleave);
  registry.add(
      "aten::repeat_interleave.self_int(Tensor self, int repeats, int? dim=None, *, "
      "int? output_size=None) -> Tensor",
      repeat_evenly);
}

}  // namespace rl::ops
