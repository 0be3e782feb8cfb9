#include "plan/view.h"

#include "tensor/relocation.h"

namespace rl::plan {
namespace {

/// Whether the strides are dense with the dimensions in the order of `dim_at`, innermost first.
template <typename DimAt>
bool is_dense_in_order(const View& view, const DimAt& dim_at) {
  int64_t expected = 1;
  for (size_t i = 0; i < view.rank; ++i) {
    const size_t dim = dim_at(i);
    if (view.size_list[dim] != 1 && view.stride_list[dim] != expected) return false;
    expected *= view.size_list[dim];
  }
  return true;
}

}  // namespace

bool lie_alike(const View& a, const View& b) {
  if (a.rank != b.rank) return false;
  for (size_t dim = 0; dim < a.rank; ++dim) {
    if (a.size_list[dim] != b.size_list[dim] ||
        (a.size_list[dim] != 1 && a.stride_list[dim] != b.stride_list[dim])) {
      return false;
    }
  }
  return true;
}

bool is_same(const View& a, const View& b) {
  return a.buffer == b.buffer && a.offset == b.offset && a.dtype == b.dtype && lie_alike(a, b);
}

bool is_contiguous(const View& view) {
  return is_dense_in_order(view, [&](size_t i) { return view.rank - 1 - i; });
}

bool is_channels_last(const View& view) {
  return view.rank >= 3 && is_dense_in_order(view, [&](size_t i) {
           return i == 0 ? 1 : i + 1 == view.rank ? 0 : view.rank - i;
         });
}

bool covers(const View& view, size_t bytes) {
  if (view.offset != 0 || view.numel * item_size(view.dtype) != bytes) return false;
  if (is_contiguous(view)) return true;
  for (int64_t covered = 1; covered < view.numel;) {
    size_t dim = 0;
    while (dim < view.rank && (view.size_list[dim] == 1 || view.stride_list[dim] != covered)) ++dim;
    if (dim == view.rank) return false;
    covered *= view.size_list[dim];
  }
  return true;
}

View broadcast(const View& view, const View& like, Region& region) {
  if (view.sizes() == like.sizes()) return view;
  const std::span strides = region.array<int64_t>(like.rank);
  const size_t added = like.rank - view.rank;
  for (size_t dim = 0; dim < like.rank; ++dim) {
    const bool is_own = dim >= added && view.size_list[dim - added] == like.size_list[dim];
    strides[dim] = is_own ? view.stride_list[dim - added] : 0;
  }
  View result = view;
  result.rank = like.rank;
  result.numel = like.numel;
  result.size_list = like.size_list;
  result.stride_list = strides.data();
  return result;
}

View with_strides(View view, Ints strides, Region& region) {
  view.stride_list = region.copy(strides).data();
  return view;
}

std::optional<View> translate(const View& view, const View& from, const View& to, Region& region) {
  if (view.dtype != from.dtype || view.numel == 0) return std::nullopt;
  if (view.offset == 0 && lie_alike(view, from)) return to;
  const std::optional<Location> location =
      Relocation{from.sizes(), from.strides(), to.strides()}.of(view.sizes(), view.strides(),
                                                                view.offset);
  if (!location) return std::nullopt;
  View result = to;
  result.rank = view.rank;
  result.numel = view.numel;
  result.size_list = view.size_list;
  result.offset += location->offset;
  return with_strides(result, location->strides, region);
}

}  // namespace rl::plan
