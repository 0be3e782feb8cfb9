#include "backends/cpu/walk.h"

#include <algorithm>
#include <cstdlib>

namespace rl::cpu {

Walk::Walk(Ints sizes, Span<Dims> operand_strides, bool keep_order)
    : MergedDims(sizes, operand_strides, keep_order) {
  if (sizes_.size() < 2) {
    sizes_.resize(2, 1);
    strides_.resize(2 * operands_, 0);
  }
}

void Walk::tile_for(size_t operand) {
  size_t densest = 0;
  for (size_t dim = 1; dim < sizes_.size(); ++dim) {
    if (stride(dim, operand) != 0 &&
        std::abs(stride(dim, operand)) < std::abs(stride(densest, operand)))
      densest = dim;
  }
  if (densest < 2) return;
  std::swap(sizes_[1], sizes_[densest]);
  for (size_t i = 0; i < operands_; ++i) {
    std::swap(strides_[operands_ + i], strides_[densest * operands_ + i]);
  }
}

int64_t Walk::take_columns() {
  const int64_t taken = columns();
  sizes_.erase_at(0);
  for (size_t i = 0; i < operands_; ++i) strides_.erase_at(0);
  sizes_.resize(std::max<size_t>(sizes_.size(), 2), 1);
  strides_.resize(sizes_.size() * operands_, 0);
  return taken;
}

void Walk::add_single_column() {
  sizes_.insert_at(0, 1);
  for (size_t i = 0; i < operands_; ++i) strides_.insert_at(0, 1);
}

bool Walk::is_still_from(size_t dim, size_t operand) const {
  for (; dim < sizes_.size(); ++dim) {
    if (stride(dim, operand) != 0) return false;
  }
  return true;
}

int64_t Walk::planes() const {
  int64_t count = 1;
  for (size_t dim = 2; dim < sizes_.size(); ++dim) count *= sizes_[dim];
  return count;
}

void Walk::locate(int64_t plane, int64_t* offsets) const {
  for (size_t i = 0; i < operands_; ++i) offsets[i] = 0;
  for (size_t dim = 2; plane != 0; ++dim) {
    const int64_t position = plane % sizes_[dim];
    plane /= sizes_[dim];
    for (size_t i = 0; i < operands_; ++i) offsets[i] += position * stride(dim, i);
  }
}

}  // namespace rl::cpu
