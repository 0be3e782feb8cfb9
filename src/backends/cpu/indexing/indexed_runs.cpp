#include "backends/cpu/indexing/indexed_runs.h"

#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "base/pacer.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

int64_t first_outside(const IndexRun& index, int64_t count) {
  const int64_t* value = index.values;
  while (--count > 0 && *value >= -index.wrap && *value < index.size) value += index.stride;
  return *value;
}

}  // namespace

void fail_index(const IndexRun& index, int64_t value) {
  fail("index out of range: index {} is out of bounds for dimension {} with size {}", value,
       index.dim, index.size);
}

IndexedRuns::IndexedRuns(const Tensor& plain, const Tensor& indexed,
                         const op::Addressing& addressing, Operands inputs, bool keep_order,
                         bool spreads)
    : wraps_(addressing.negatives == prims::NegativeIndices::kWrap),
      item_(static_cast<int64_t>(item_size(plain.dtype()))),
      walk_(plain.sizes(), all_strides(plain, indexed, addressing, inputs), keep_order),
      strides_in_item_(walk_.operand_count(), 0) {
  constexpr int64_t kFewestColumns = 24;
  bool has_runs = walk_.column_stride(0) == (spreads ? 0 : 1) && walk_.column_stride(1) == 1;
  for (size_t i = 0; i < indices_.size(); ++i)
    has_runs &= walk_.column_stride(kFirstIndex + i) == 0;
  if (has_runs) width_ = walk_.take_columns();

  // Runs in different rows, or in different columns, cannot meet if those move in the tensor.
  const bool may_reorder =
      !keep_order ||
      ((walk_.column_stride(1) != 0 || walk_.row_stride(1) != 0) && is_dense(indexed));
  if (may_reorder && walk_.columns() < std::min(kFewestColumns, walk_.rows())) {
    for (size_t i = 0; i < strides_in_item_.size(); ++i)
      strides_in_item_[i] = walk_.column_stride(i);
    runs_in_item_ = walk_.take_columns();
  }
}

int64_t IndexedRuns::work() const {
  return runs_in_item_ * (kElementWork + width_ * kElementWork / 4);
}

SmallVector<Dims, 4> IndexedRuns::all_strides(const Tensor& plain, const Tensor& indexed,
                                              const op::Addressing& addressing, Operands inputs) {
  SmallVector<Dims, 4> strides{Dims(plain.strides()), Dims(plain.sizes().size(), 0)};
  for (size_t dim = 0; dim < addressing.rank; ++dim) {
    if (addressing.axes[dim] == op::Addressing::kByIndex) {
      indices_.push_back(
          {static_cast<int64_t>(dim), indexed.sizes()[dim], indexed.strides()[dim] * item_});
      strides.push_back(broadcast_strides(inputs[indices_.size()], plain.sizes()));
    } else {
      strides[1][addressing.axes[dim]] += indexed.strides()[dim];
    }
  }
  return strides;
}

template <typename Visit>
void IndexedRuns::walk(int64_t begin, int64_t end, int64_t most, const Visit& visit) const {
  SmallVector<int64_t, 8> plane(walk_.operand_count());
  SmallVector<int64_t, 8> starts(plane.size());
  Pacer pacer;
  int64_t column = begin == 0 ? 0 : begin % walk_.columns();
  for (int64_t line = begin == 0 ? 0 : begin / walk_.columns(); begin < end; ++line, column = 0) {
    const int64_t row = line < walk_.rows() ? line : line % walk_.rows();
    if (line >= walk_.rows()) walk_.locate(line / walk_.rows(), plane.data());
    while (column < walk_.columns() && begin < end) {
      const int64_t count = std::min({most, walk_.columns() - column, end - begin});
      for (size_t i = 0; i < starts.size(); ++i)
        starts[i] = plane[i] + row * walk_.row_stride(i) + column * walk_.column_stride(i);
      visit(starts.data(), count);
      pacer.count(count * runs_in_item_ * width_);
      column += count;
      begin += count;
    }
  }
}

IndexRun IndexedRuns::index_run(size_t number, Addresses operands, const int64_t* starts) const {
  const Index& index = indices_[number];
  return {as<int64_t>(operands[1 + number]) + starts[kFirstIndex + number],
          walk_.column_stride(kFirstIndex + number),
          index.size,
          wraps_ ? index.size : 0,
          index.step,
          index.dim};
}

void IndexedRuns::for_each(Addresses operands, int64_t begin, int64_t end,
                           FunctionRef<void(const Batch&)> move) const {
  const OrderingLoops& loops = *kernels().ordering;
  walk(begin, end, kMostRuns, [&](int64_t* starts, int64_t count) {
    alignas(64) int64_t offsets[kMostRuns];
    for (int64_t run = 0; run < runs_in_item_; ++run) {
      loops.space_offsets(starts[1] * item_, walk_.column_stride(1) * item_, count, offsets);
      for (size_t i = 0; i < indices_.size(); ++i) {
        const IndexRun index = index_run(i, operands, starts);
        if (!loops.add_offsets(index, count, offsets))
          fail_index(index, first_outside(index, count));
      }
      move({starts[0] * item_, walk_.column_stride(0) * item_, offsets, count});
      for (size_t i = 0; i < strides_in_item_.size(); ++i) starts[i] += strides_in_item_[i];
    }
  });
}

void IndexedRuns::for_each_strand(Addresses operands, int64_t begin, int64_t end,
                                  FunctionRef<void(const Strand&)> move) const {
  const Steps to_next_item{walk_.column_stride(0) * item_, walk_.column_stride(1) * item_,
                           walk_.column_stride(kFirstIndex)};
  const Steps to_next_run{strides_in_item_[0] * item_, strides_in_item_[1] * item_,
                          strides_in_item_[kFirstIndex]};
  walk(begin, end, Pacer::kStepsBetweenChecks, [&](const int64_t* starts, int64_t count) {
    move({starts[0] * item_, starts[1] * item_, index_run(0, operands, starts), count, to_next_item,
          runs_in_item_, to_next_run});
  });
}

}  // namespace rl::cpu
