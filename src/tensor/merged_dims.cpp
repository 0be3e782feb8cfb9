#include "tensor/merged_dims.h"

namespace rl {

MergedDims::MergedDims(Ints sizes, Span<Dims> operand_strides, bool keep_order)
    : operands_(operand_strides.size()) {
  const Dims& leading = operand_strides[0];
  SmallVector<size_t, 6> order;
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (sizes[dim] == 1) continue;
    size_t place = order.size();
    while (!keep_order && place > 0 && leading[order[place - 1]] > leading[dim]) --place;
    order.insert_at(place, dim);
  }
  for (const size_t dim : order) {
    bool merges = !sizes_.empty();
    for (size_t i = 0; merges && i < operands_; ++i) {
      merges = operand_strides[i][dim] == stride(sizes_.size() - 1, i) * sizes_.back();
    }
    if (merges) {
      sizes_.back() *= sizes[dim];
      continue;
    }
    sizes_.push_back(sizes[dim]);
    for (const Dims& strides : operand_strides) strides_.push_back(strides[dim]);
  }
  if (sizes_.empty()) {
    sizes_.push_back(1);
    strides_.resize(operands_, 0);
  }
}

int64_t MergedDims::count() const {
  int64_t count = 1;
  for (const int64_t size : sizes_) count *= size;
  return count;
}

void MergedDims::group_innermost(int64_t width) {
  sizes_[0] /= width;
  for (size_t i = 0; i < operands_; ++i) strides_[i] *= width;
}

}  // namespace rl
