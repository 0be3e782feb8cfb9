#include "plan/planes.h"

namespace rl::plan {
namespace {

template <typename Place>
Dims moved_strides(const View& view, const Place& place) {
  Dims strides(view.rank, 0);
  for (size_t dim = 0; dim < view.rank; ++dim) {
    if (view.size_list[dim] != 1) strides[dim] = place(view.stride_list[dim]);
  }
  return strides;
}

template <typename Place>
View moved(const View& view, const Place& place, Region& notes) {
  View result = with_strides(view, moved_strides(view, place), notes);
  result.offset = place(view.offset);
  return result;
}

auto place_in_planes(int64_t width, int64_t pitch) {
  return [=](int64_t element) { return element % width * pitch + element / width; };
}

}  // namespace

bool keeps_to_rows(const View& view, int64_t width) {
  return reach_in_plane(view, 0, width) <= width;
}

Dims strides_in_planes(const View& view, int64_t width, int64_t pitch) {
  return moved_strides(view, place_in_planes(width, pitch));
}

View in_planes(const View& view, int64_t width, int64_t pitch, Region& notes) {
  return moved(view, place_in_planes(width, pitch), notes);
}

View with_pitch(const View& view, int64_t from, int64_t to, Region& notes) {
  return moved(
      view, [=](int64_t element) { return element / from * to + element % from; }, notes);
}

int64_t reach_in_plane(const View& view, uint32_t dims, int64_t pitch) {
  int64_t reach = view.offset % pitch + 1;
  for (size_t dim = dims; dim < view.rank; ++dim)
    reach += (view.size_list[dim] - 1) * (view.stride_list[dim] % pitch);
  return reach;
}

}  // namespace rl::plan
