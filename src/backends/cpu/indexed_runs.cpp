#include "backends/cpu/indexed_runs.h"

#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/ordering_loops.h"
#include "base/pacer.h"
#include "tensor/geometry.h"

namespace rl::cpu {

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
      indices_.push_back({dim, indexed.sizes()[dim], indexed.strides()[dim] * item_});
      strides.push_back(broadcast_strides(inputs[indices_.size()], plain.sizes()));
    } else {
      strides[1][addressing.axes[dim]] += indexed.strides()[dim];
    }
  }
  return strides;
}

void IndexedRuns::for_each(Addresses operands, int64_t begin, int64_t end,
                           FunctionRef<void(const Batch&)> move) const {
  SmallVector<int64_t, 8> plane(walk_.operand_count());
  SmallVector<int64_t, 8> starts(plane.size());
  alignas(64) int64_t offsets[kMostRuns];
  Pacer pacer;
  int64_t column = begin == 0 ? 0 : begin % walk_.columns();
  for (int64_t line = begin == 0 ? 0 : begin / walk_.columns(); begin < end; ++line, column = 0) {
    const int64_t row = line < walk_.rows() ? line : line % walk_.rows();
    walk_.locate(line < walk_.rows() ? 0 : line / walk_.rows(), plane.data());
    while (column < walk_.columns() && begin < end) {
      const int64_t count = std::min({kMostRuns, walk_.columns() - column, end - begin});
      for (int64_t run = 0; run < runs_in_item_; ++run) {
        for (size_t i = 0; i < starts.size(); ++i) {
          starts[i] = plane[i] + row * walk_.row_stride(i) + column * walk_.column_stride(i) +
                      run * strides_in_item_[i];
        }
        find_offsets(operands, starts.data(), count, offsets);
        move({starts[0] * item_, walk_.column_stride(0) * item_, offsets, count});
        pacer.count(count * width_);
      }
      column += count;
      begin += count;
    }
  }
}

void IndexedRuns::find_offsets(Addresses operands, const int64_t* starts, int64_t count,
                               int64_t* offsets) const {
  const OrderingLoops& loops = *kernels().ordering;
  loops.space_offsets(starts[1] * item_, walk_.column_stride(1) * item_, count, offsets);
  for (size_t i = 0; i < indices_.size(); ++i) {
    const Index& index = indices_[i];
    const IndexRun run{as<int64_t>(operands[1 + i]) + starts[kFirstIndex + i],
                       walk_.column_stride(kFirstIndex + i), index.size, wraps_ ? index.size : 0,
                       index.step};
    if (loops.add_offsets(run, count, offsets)) [[likely]] {
      continue;
    }
    const auto is_inside = [&](int64_t value) { return value >= -run.wrap && value < run.size; };
    int64_t bad = 0;
    while (bad + 1 < count && is_inside(run.values[bad * run.stride])) ++bad;
    fail("index out of range: index {} is out of bounds for dimension {} with size {}",
         run.values[bad * run.stride], index.dim, index.size);
  }
}

}  // namespace rl::cpu
