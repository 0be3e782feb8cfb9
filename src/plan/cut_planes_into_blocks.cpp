#include <algorithm>

#include "base/checked.h"
#include "plan/planes.h"
#include "plan/schedule.h"

namespace rl::plan {
namespace {

/// How the steps so far have cut a buffer of planes.
struct Cut {
  const Band* band = nullptr;
  int64_t row_bytes = 0;
  bool is_uneven = false;
  int64_t block_pitch = 0;
  int64_t planes = 0;
};

/// So that what one band leaves for another lies in that one's blocks.
void give_bands_one_height(Schedule& schedule) {
  SmallVector<const Band*, 4> lowest;
  const auto lowest_like = [&](const Band& band) {
    return std::find_if(lowest.begin(), lowest.end(),
                        [&](const Band* each) { return each->rows == band.rows; });
  };
  for (const Band& band : schedule.bands) {
    if (!band.has_planes) continue;
    if (const Band** known = lowest_like(band); known == lowest.end()) {
      lowest.push_back(&band);
    } else if (band.block_rows < (*known)->block_rows) {
      *known = &band;
    }
  }
  for (Band& band : schedule.bands) {
    if (!band.has_planes) continue;
    band.block_rows = (*lowest_like(band))->block_rows;
    band.blocks = ceil_div(band.rows, band.block_rows);
  }
}

/// Calls `visit(view, rows, position, band)`, with a null band for a step that is in none.
template <typename Visit>
void for_each_view_of_planes(Graph& graph, const Schedule& schedule, const Visit& visit) {
  auto band = schedule.bands.begin();
  for (uint32_t position = 0; position < schedule.entries.size(); ++position) {
    const Schedule::Entry& entry = schedule.entries[position];
    if (band != schedule.bands.end() && band->end == position) ++band;
    const std::span<View> views = graph.steps[entry.step].views;
    for (size_t i = 0; i < views.size(); ++i) {
      if (views[i].defined() && graph.buffers[views[i].buffer].pitch != 0)
        visit(views[i], entry.rows, i, entry.rows.dims != 0 ? &*band : nullptr);
    }
  }
}

}  // namespace

void cut_planes_into_blocks(Graph& graph, Schedule& schedule) {
  const auto has_planes = [](const Band& band) { return band.has_planes; };
  if (std::none_of(schedule.bands.begin(), schedule.bands.end(), has_planes)) return;
  give_bands_one_height(schedule);
  PooledVector<Cut> cuts(graph.buffers.size());
  for_each_view_of_planes(
      graph, schedule, [&](const View& view, const Rows& rows, size_t i, const Band* band) {
        const Buffer& buffer = graph.buffers[view.buffer];
        const int64_t own = band != nullptr ? own_row_bytes(view, rows, i, buffer.pitch) : 0;
        Cut& cut = cuts[view.buffer];
        cut.is_uneven |= own == 0 || (cut.band != nullptr &&
                                      (cut.band->rows != band->rows || cut.row_bytes != own));
        if (cut.is_uneven) return;
        cut = {band, own, false, band->block_rows * own / int64_t(item_size(view.dtype)),
               plane_count(buffer, view.dtype)};
      });
  for_each_view_of_planes(graph, schedule,
                          [&](View& view, const Rows& rows, size_t i, const Band*) {
                            const Cut& cut = cuts[view.buffer];
                            if (cut.is_uneven) return;
                            Buffer& buffer = graph.buffers[view.buffer];
                            view = with_pitch(view, buffer.pitch, cut.block_pitch, graph.notes);
                            rows.steps[i] *= cut.planes;
                            buffer.bytes = cut.band->blocks * cut.band->block_rows * rows.steps[i];
                          });
}

}  // namespace rl::plan
