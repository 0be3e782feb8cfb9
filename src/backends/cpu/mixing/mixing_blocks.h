#pragma once

#include <span>

#include "backends/cpu/mixing/mixing_loops.h"
#include "base/region.h"

// Resizing, pooling and padding are separable. A block, which is a few planes or a slab of one,
// goes through a pass for each axis while it is in cache.
namespace rl::cpu {

/// Between dense tensors [planes, axes..., channels]. A row is one position of the first axis.
struct MixShape {
  int64_t input_row() const;
  int64_t output_row() const;
  int64_t lanes() const;
  /// Whether the last pass can write the result itself.
  bool delivers() const { return dtype != DType::kUInt8 && blend != prims::mixing::Blend::kArgMax; }

  prims::mixing::Blend blend;
  DType dtype;
  int64_t planes;
  int64_t channels;
  SmallVector<prims::MixedAxis, 3> axes;
};

struct MixPass {
  /// As in PassLoops. A pass that is joined leaves its work to the next.
  enum Method : uint8_t { kAcross, kTransposing, kAlong, kJoined, kAcrossRows };

  bool is_of_first_axis() const { return lines_in_row == 0; }

  TapTable table;
  int64_t from;
  int64_t to;
  int64_t inner;
  int64_t lines_in_row;
  /// The elements of a row after it.
  int64_t row;
  /// Whether the first axis has been passed by then, so that rows are outputs.
  bool is_late;
  Method method;
};

/// Outputs of the first axis, and the inputs that they read.
struct MixSlab {
  int64_t begin;
  int64_t end;
  int64_t origin;
  int64_t length;
};

struct MixBlocks {
  SmallVector<MixPass, 3> passes;
  std::span<MixSlab> slabs;
  /// In each block.
  int64_t planes = 1;
  int64_t work = 0;
  /// The elements of each of the two buffers between passes, and of a transposing pass's room.
  int64_t buffer = 0;
  int64_t room = 0;
};

MixBlocks plan_blocks(const MixShape& shape, Region& region);

}  // namespace rl::cpu
