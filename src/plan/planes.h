#pragma once

#include "plan/graph.h"

// A buffer in planes holds rows of some width, with a plane for each place in a row. So the same
// place of neighbouring rows fills the lanes of a vector.
namespace rl::plan {

/// One for a buffer that is not in planes.
inline int64_t plane_count(const Buffer& buffer, DType dtype) {
  return buffer.pitch == 0 ? 1 : int64_t(buffer.bytes / item_size(dtype)) / buffer.pitch;
}

/// Whether the view's steps within a row of this width never reach into the next row.
bool keeps_to_rows(const View& view, int64_t width);

/// For such a view: its strides where the rows lie in planes, `pitch` elements apart.
Dims strides_in_planes(const View& view, int64_t width, int64_t pitch);
View in_planes(const View& view, int64_t width, int64_t pitch, Region& notes);

/// For a view of planes: the same of planes that are `to` elements apart instead of `from`.
View with_pitch(const View& view, int64_t from, int64_t to, Region& notes);

/// For a view of planes: the elements up to the last that it reaches in a plane, if it stays at the
/// start of its first `dims` dimensions.
int64_t reach_in_plane(const View& view, uint32_t dims, int64_t pitch);

}  // namespace rl::plan
