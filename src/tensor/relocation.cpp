#include "tensor/relocation.h"

namespace rl {
namespace {

/// Neighbouring dimensions that count as one on both sides.
struct RelocatedAxis {
  int64_t size;
  int64_t from_stride;
  int64_t to_stride;
  /// The highest position that the view reaches.
  int64_t reach = 0;
};

using RelocatedAxes = SmallVector<RelocatedAxis, 6>;

/// Innermost first. Nothing if elements may overlap.
std::optional<RelocatedAxes> axes_of(const Relocation& move) {
  RelocatedAxes all;
  for (size_t dim = move.sizes.size(); dim-- > 0;) {
    if (move.sizes[dim] == 1) continue;
    size_t place = all.size();
    while (place > 0 && all[place - 1].from_stride > move.from_strides[dim]) --place;
    all.insert_at(place, {move.sizes[dim], move.from_strides[dim], move.to_strides[dim]});
  }
  RelocatedAxes merged;
  int64_t extent = 0;
  for (const RelocatedAxis& axis : all) {
    if (axis.size == 0 || axis.from_stride <= extent) return std::nullopt;
    extent += axis.from_stride * (axis.size - 1);
    RelocatedAxis* const inner = merged.empty() ? nullptr : &merged.back();
    if (inner != nullptr && axis.from_stride == inner->from_stride * inner->size &&
        axis.to_stride == inner->to_stride * inner->size) {
      inner->size *= axis.size;
    } else {
      merged.push_back(axis);
    }
  }
  return merged;
}

}  // namespace

std::optional<Location> Relocation::of(Ints view_sizes, Ints view_strides, int64_t offset) const {
  std::optional<RelocatedAxes> axes = axes_of(*this);
  if (!axes || offset < 0) return std::nullopt;
  Location result{Dims(view_sizes.size(), 0)};
  for (size_t i = axes->size(); offset != 0 && i-- > 0;) {
    RelocatedAxis& axis = (*axes)[i];
    axis.reach = offset / axis.from_stride;
    if (axis.reach >= axis.size) return std::nullopt;
    offset -= axis.reach * axis.from_stride;
    result.offset += axis.reach * axis.to_stride;
  }
  if (offset != 0) return std::nullopt;
  for (size_t dim = 0; dim < view_sizes.size(); ++dim) {
    const int64_t stride = view_strides[dim];
    if (view_sizes[dim] == 0) return std::nullopt;
    if (view_sizes[dim] == 1 || stride == 0) continue;
    size_t outer = axes->size();
    while (outer > 0 && (*axes)[outer - 1].from_stride > stride) --outer;
    if (outer == 0) return std::nullopt;
    RelocatedAxis& axis = (*axes)[outer - 1];
    const int64_t steps = stride == axis.from_stride ? 1 : stride / axis.from_stride;
    axis.reach += steps * (view_sizes[dim] - 1);
    if (steps * axis.from_stride != stride || axis.reach >= axis.size) return std::nullopt;
    result.strides[dim] = steps * axis.to_stride;
  }
  return result;
}

}  // namespace rl
