#include "formats/pickle/saved_sparse.h"

#include "ops/sparse/construction.h"
#include "prims/autograd/tape.h"

namespace rl::formats {
namespace {

using pickle::Item;
using pickle::Kind;

/// `torch.serialization._get_layout(name)`
SparseLayout saved_layout(const Item& item) {
  const std::string_view name = item.as(Kind::kCall).arguments.as_tuple(1)[0].as_text();
  for (const SparseLayout layout : {SparseLayout::kCoo, SparseLayout::kCsr, SparseLayout::kCsc}) {
    if (name == fmt::format("torch.{}", to_string(layout))) return layout;
  }
  fail("tensors of the layout {} are not supported", name);
}

/// A tuple, or `torch.Size` of one.
Dims saved_sizes(const Item& item) {
  const Item& tuple = item.is(Kind::kCall) ? item.node->arguments.as_tuple(1)[0] : item;
  Dims sizes;
  for (const Item& size : tuple.as_tuple()) sizes.push_back(size.as_int());
  return sizes;
}

Tensor saved_part(const Item& item, StorageSource storages) {
  const pickle::Node& call = item.as(Kind::kCall);
  const std::string function = call.callee.as_global();
  // Any other could lead back here without end.
  RL_CHECK(function.starts_with("torch._utils._rebuild_tensor") ||
               function == "torch._utils._rebuild_meta_tensor_no_storage",
           "a part of a sparse tensor is not a plain tensor");
  const Tensor part = rebuild_tensor(function, call.arguments, storages);
  RL_CHECK(part.defined(), "a part of a sparse tensor is not a plain tensor");
  return prims::detached(part);
}

}  // namespace

Tensor rebuild_sparse(Span<Item> arguments, StorageSource storages) {
  // (layout, sizes, requires_grad, parts..., hooks), or (layout, (parts..., sizes[, is_coalesced]))
  const bool is_flat = arguments[0].is(Kind::kInt);
  const SparseLayout layout =
      is_flat ? sparse_layout_from_code(arguments[0].as_int()) : saved_layout(arguments[0]);
  const size_t count = layout == SparseLayout::kCoo ? 2 : 3;
  RL_CHECK(!is_flat || arguments.size() >= 3 + count, "a sparse tensor lacks some of its parts");
  const Span<Item> parts = is_flat ? arguments.drop_front(3) : arguments[1].as_tuple(count + 1);
  const Dims sizes = saved_sizes(is_flat ? arguments[1] : parts[count]);
  const auto part = [&](size_t i) { return saved_part(parts[i], storages); };
  const bool is_coalesced =
      !is_flat && parts.size() > 3 && parts[3].is(Kind::kBool) && parts[3].as_bool();
  Tensor tensor = layout == SparseLayout::kCoo
                      ? ops::sparse::coo_tensor(part(0), part(1), sizes, is_coalesced)
                      : ops::sparse::compressed_tensor(layout, part(0), part(1), part(2), sizes);
  tensor.state().requires_grad = is_flat && arguments[2].as_bool();
  return tensor;
}

}  // namespace rl::formats
