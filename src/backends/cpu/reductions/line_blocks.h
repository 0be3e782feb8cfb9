#pragma once

#include <algorithm>
#include <array>

#include "backends/cpu/copy.h"
#include "backends/cpu/reductions/reduction_loops.h"
#include "base/checked.h"
#include "base/thread_pool.h"

// How lines are cut into blocks. That follows from their shape alone, and never from the threads.
namespace rl::cpu {

/// Into parts that differ by at most one.
struct EvenCut {
  static EvenCut into(int64_t total, int64_t parts) {
    return {parts, total / parts, total % parts};
  }
  static EvenCut at_most(int64_t total, int64_t most) {
    return total <= most ? EvenCut{1, total, 0} : into(total, ceil_div(total, most));
  }

  int64_t start(int64_t part) const { return part * least + std::min(part, longer); }
  int64_t size(int64_t part) const { return least + (part < longer ? 1 : 0); }

  int64_t parts;
  int64_t least;
  int64_t longer;
};

struct LineBlocks {
  static constexpr int64_t kElements = 32768;

  /// Whole lines of elements of `item` bytes.
  static LineBlocks whole(const LineShape& shape, int64_t item) {
    return {shape, kWidestLineBlock / item, INT64_MAX, kElements};
  }

  LineBlocks(const LineShape& shape, int64_t widest, int64_t longest, int64_t elements)
      : shape(shape),
        across(EvenCut::at_most(shape.inner, widest)),
        along(EvenCut::at_most(shape.length, longest)) {
    if (across.parts == 1 && along.parts == 1)
      rows = std::max<int64_t>(elements / std::max<int64_t>(shape.length * shape.inner, 1), 1);
  }

  int64_t largest() const { return std::min(rows, shape.outer) * along.size(0) * across.size(0); }

  /// Calls `body(block, its first element, its place among [outer, parts along, inner])`.
  template <typename Body>
  void for_each(int64_t element_work, const Body& body) const {
    const int64_t parts = along.parts * across.parts;
    if (parts == 1 && shape.outer <= rows) return body(shape, 0, 0);
    parallel_for(ceil_div(shape.outer, rows) * parts, largest() * element_work,
                 [&](int64_t begin, int64_t end) {
                   for (int64_t index = begin; index < end; ++index) {
                     const int64_t outer = index / parts * rows;
                     const int64_t piece = index % parts / across.parts;
                     const int64_t band = index % across.parts;
                     body({std::min(rows, shape.outer - outer), along.size(piece),
                           across.size(band), shape.outer_stride, shape.length_stride},
                          outer * shape.outer_stride + along.start(piece) * shape.length_stride +
                              across.start(band),
                          (outer * along.parts + piece) * shape.inner + across.start(band));
                   }
                 });
  }

  LineShape shape;
  EvenCut across;
  EvenCut along;
  int64_t rows = 1;
};

/// Copies a block of lines to memory with other strides, or of another dtype.
struct BlockCopy {
  BlockCopy(DType to, DType from)
      : copy(plane_copy(to, from)),
        to_item(static_cast<int64_t>(item_size(to))),
        from_item(static_cast<int64_t>(item_size(from))) {}

  /// `steps` are those of the copy, for outer, length and inner.
  void operator()(std::byte* to, const std::array<int64_t, 3>& steps, std::byte* from,
                  const LineShape& block) const {
    if (block.length_stride == block.inner && steps[1] == block.inner && steps[2] == 1) {
      return copy({to, steps[0], 1}, {from, block.outer_stride, 1}, block.outer,
                  block.length * block.inner);
    }
    for (int64_t i = 0; i < block.outer; ++i) {
      copy({to + i * steps[0] * to_item, steps[1], steps[2]},
           {from + i * block.outer_stride * from_item, block.length_stride, 1}, block.length,
           block.inner);
    }
  }

  PlaneCopy copy;
  int64_t to_item;
  int64_t from_item;
};

/// Of a contiguous tensor.
inline LineShape lines_through(Ints sizes, int64_t dim) {
  int64_t extents[] = {1, 1, 1};
  for (int64_t i = 0; i < static_cast<int64_t>(sizes.size()); ++i)
    extents[i < dim ? 0 : i == dim ? 1 : 2] *= sizes[i];
  return LineShape::dense(extents[0], extents[1], extents[2]);
}

}  // namespace rl::cpu
