#pragma once

#include "backends/cpu/backend.h"
#include "backends/cpu/indexing/ordering_loops.h"
#include "backends/cpu/walk.h"
#include "base/function_ref.h"

namespace rl::cpu {

[[noreturn]] void fail_index(const IndexRun& index, int64_t value);

/// Pairs the positions of a plain tensor with the offsets that indices give them in an indexed one,
/// as runs that lie end to end on both sides.
class IndexedRuns {
 public:
  static constexpr int64_t kMostRuns = 256;

  /// Runs that are evenly spaced in the plain tensor. All but `count` are in bytes.
  struct Batch {
    int64_t first;
    int64_t step;
    const int64_t* offsets;
    int64_t count;
  };

  /// How far the plain tensor and the offset move in bytes, and the index in elements.
  struct Steps {
    bool operator==(const Steps&) const = default;

    int64_t plain;
    int64_t offset;
    int64_t index;
  };
  /// Items of single elements, whose one index is yet to be checked and added to their offsets.
  struct Strand {
    int64_t first;
    int64_t first_offset;
    IndexRun index;
    int64_t items;
    Steps to_next_item;
    int64_t runs_in_item;
    Steps to_next_run;
  };

  /// `inputs` are those of the operation. With `keep_order`, runs that could meet in the indexed
  /// tensor come in order. With `spreads`, a run may be one element of `plain`.
  IndexedRuns(const Tensor& plain, const Tensor& indexed, const op::Addressing& addressing,
              Operands inputs, bool keep_order, bool spreads);

  /// The number of items, each of which is one run or a few.
  int64_t count() const { return walk_.planes() * walk_.rows() * walk_.columns(); }
  /// That of an item, for parallel_for.
  int64_t work() const;
  int64_t width() const { return width_; }

  /// Hands on the runs of these items.
  void for_each(Addresses operands, int64_t begin, int64_t end,
                FunctionRef<void(const Batch&)> move) const;

  /// Whether each run is one element, which one index places.
  bool has_strands() const { return width_ == 1 && indices_.size() == 1; }
  void for_each_strand(Addresses operands, int64_t begin, int64_t end,
                       FunctionRef<void(const Strand&)> move) const;

 private:
  static constexpr size_t kFirstIndex = 2;

  struct Index {
    int64_t dim;
    int64_t size;
    int64_t step;
  };

  /// The strides of the plain tensor, of the indexed one, and of each index. Fills `indices_`.
  SmallVector<Dims, 4> all_strides(const Tensor& plain, const Tensor& indexed,
                                   const op::Addressing& addressing, Operands inputs);
  /// Calls `visit(where each operand starts, count)` for up to `most` items at a time.
  template <typename Visit>
  void walk(int64_t begin, int64_t end, int64_t most, const Visit& visit) const;
  IndexRun index_run(size_t number, Addresses operands, const int64_t* starts) const;

  bool wraps_;
  int64_t item_;
  int64_t width_ = 1;
  SmallVector<Index, 2> indices_;
  Walk walk_;
  /// An innermost dimension too short to make batches of, which is walked around them instead.
  int64_t runs_in_item_ = 1;
  Dims strides_in_item_;
};

}  // namespace rl::cpu
