#pragma once

#include "plan/graph.h"

namespace rl::plan {

/// How a step falls into independent rows.
struct Rows {
  /// So many leading dimensions count them.
  uint32_t dims = 0;
  /// For each view, the bytes from one row to the next, or kWhole if every row needs all of it.
  std::span<int64_t> steps;

  static constexpr int64_t kWhole = -1;
};

/// Steps that run together on a block of rows at a time, so that what passes between them stays in
/// the cache. A temporary that only they use is one block long.
struct Band {
  /// Positions in the schedule.
  uint32_t begin;
  uint32_t end;
  int64_t rows;
  int64_t block_rows;
  int64_t blocks;
  /// Its rows are images, each of which is enough work for all the threads.
  bool is_of_images;
  bool has_planes;

  int64_t last_block_rows() const { return rows - (blocks - 1) * block_rows; }
};

/// The order in which the steps run.
struct Schedule {
  struct Entry {
    uint32_t step;
    /// Only in a band.
    Rows rows = {};
  };

  PooledVector<Entry> entries;
  PooledVector<Band> bands;
};

Schedule schedule(Graph& graph);

/// Where only bands use a buffer of planes, gives each block planes of its own, end to end. A view
/// of it then holds only within a block.
void cut_planes_into_blocks(Graph& graph, Schedule& schedule);

/// The step between rows if the view keeps within each row's own bytes, and else zero. `pitch` is
/// its buffer's.
int64_t own_row_bytes(const View& view, const Rows& rows, size_t position, int64_t pitch);

/// The view of a step in a band, for a block of `count` rows.
View block_of(const View& view, const Rows& rows, size_t position, int64_t count, Region& notes);

}  // namespace rl::plan
