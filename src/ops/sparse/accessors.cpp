// What a program can ask of a sparse tensor.
#include "ops/sparse/entries.h"
#include "ops/sparse/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/recorder.h"
#include "tensor/shared_indices.h"

namespace rl::ops::sparse {
namespace {

using enum SparseLayout;

/// One that was built from indices without data has no entries, and that is not to be believed.
const Pattern& known_pattern(const Tensor& self) {
  const Pattern& pattern = pattern_of(self);
  if (!self.has_data() && pattern.count() == 0)
    throw prims::MissingData("count the entries of a sparse tensor", self.device());
  return pattern;
}

void check_coalesced(const Tensor& self, std::string_view what) {
  RL_CHECK(pattern_of(self).form.is_coalesced,
           "cannot get the {} of an uncoalesced tensor: call coalesce() first", what);
}

/// Never the pattern's own memory, which must not change.
template <SparseLayout kLayout, size_t kWhich>
Tensor index_tensor(const Tensor& self) {
  check_layout(self, kLayout, "getting these indices");
  const Pattern& pattern = known_pattern(self);
  // A replay would give memory that the sparse tensor does not know of.
  prims::interrupt_recording();
  IndexTensors indices = shared_indices(self);
  if (indices.empty()) {
    for (const Tensor& own : pattern.index_tensors())
      indices.push_back(prims::clone(placed_beside(own, self)));
    indices = share_indices(self, indices);
  }
  return prims::detached(indices[kWhich]);
}

Tensor checked_indices(const Tensor& self) {
  check_coalesced(self, "indices");
  return index_tensor<kCoo, 0>(self);
}

Tensor checked_values(const Tensor& self) {
  check_coalesced(self, "values");
  known_pattern(self);
  return prims::values_of(self);
}

Tensor raw_values(const Tensor& self) {
  check_layout(self, kCoo, "_values");
  known_pattern(self);
  return stored_values(self);
}

Tensor coalesce(const Tensor& self) {
  check_layout(self, kCoo, "coalesce");
  return pattern_of(self).form.is_coalesced ? self : merged(Entries(self)).tensor();
}

Tensor mark_coalesced(const Tensor& self, bool is_coalesced) {
  check_layout(self, kCoo, "_coalesced_");
  const IndexTensors indices = shared_indices(self);
  self.state().encoding = with_form(pattern_of(self), {.is_coalesced = is_coalesced});
  if (!indices.empty()) share_indices(self, indices);
  return self;
}

int64_t layout_code(const Tensor& self) {
  return is_sparse(self) ? static_cast<int64_t>(pattern_of(self).form.layout) : 0;
}
template <SparseLayout kLayout>
bool has_layout(const Tensor& self) {
  return layout_code(self) == static_cast<int64_t>(kLayout);
}
int64_t sparse_dim(const Tensor& self) { return is_sparse(self) ? pattern_of(self).rank() : 0; }
int64_t dense_dim(const Tensor& self) { return self.dim() - sparse_dim(self); }

using Accessor = Tensor (*)(const Tensor&);
constexpr std::pair<std::string_view, Accessor> kIndexAccessors[] = {
    {"indices", checked_indices},
    {"_indices", index_tensor<kCoo, 0>},
    {"crow_indices", index_tensor<kCsr, 0>},
    {"col_indices", index_tensor<kCsr, 1>},
    {"ccol_indices", index_tensor<kCsc, 0>},
    {"row_indices", index_tensor<kCsc, 1>}};

}  // namespace

void declare_accessors(Registry& operators) {
  constexpr Traits kLayoutProperty = kReadsShapeOnly | kProperty | kTakesSparse;
  operators.add("prim::layout(Tensor a) -> Layout", layout_code, kLayoutProperty);
  operators.add("prim::is_sparse(Tensor a) -> bool", has_layout<kCoo>, kLayoutProperty);
  operators.add("prim::is_sparse_csr(Tensor a) -> bool", has_layout<kCsr>, kLayoutProperty);
  for (const std::string_view name : {"sparse_dim", "_dimI"})
    operators.add("aten::{0}(Tensor self) -> int", {name}, sparse_dim, kTakesSparse);
  for (const std::string_view name : {"dense_dim", "_dimV"})
    operators.add("aten::{0}(Tensor self) -> int", {name}, dense_dim, kTakesSparse);
  operators.add(
      "aten::_nnz(Tensor self) -> int",
      [](const Tensor& self) { return known_pattern(self).count(); }, kTakesSparse);
  operators.add(
      "aten::is_coalesced(Tensor self) -> bool",
      [](const Tensor& self) {
        check_layout(self, kCoo, "is_coalesced");
        return pattern_of(self).form.is_coalesced;
      },
      kTakesSparse);
  for (const auto& [name, accessor] : kIndexAccessors)
    operators.add("aten::{0}(Tensor(a) self) -> Tensor(a)", {name}, accessor, kTakesSparse);
  operators.add("aten::values(Tensor(a) self) -> Tensor(a)", checked_values, kTakesSparse);
  operators.add("aten::_values(Tensor(a) self) -> Tensor(a)", raw_values, kTakesSparse);
  for (const std::string_view name : {"coalesce", "_coalesce"})
    operators.add("aten::{0}(Tensor(a) self) -> Tensor(a|b)", {name}, coalesce, kTakesSparse);
  operators.add("aten::_coalesced_(Tensor(a!) self, bool coalesced) -> Tensor(a!)", mark_coalesced,
                kTakesSparse | kChangesMetadata);
}

}  // namespace rl::ops::sparse
